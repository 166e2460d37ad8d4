"""The plain vote as a model. No label changes its verdicts or their order, so every random label can certify it."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from aggregation.engine import aggregate_case
from aggregation.learning.design import Vector
from aggregation.learning.examples import Example
from aggregation.learning.model import Calibration, Model
from aggregation.learning.softmax import PLAIN_VOTE
from aggregation.policy import Policy

# More would not move two numbers.
_MAX_LABELS = 2_000
_AS_IT_IS = np.array([1.0, 0.0])
_SPREAD = 2.0
_SLOPES = (0.1, 5.0)


def fit_plain_vote(examples: Sequence[Example], policy: Policy) -> Model:
    """The labels only turn the vote's lead into a probability, by a curve that always rises (Platt scaling)."""
    from scipy.optimize import minimize  # Slow to load, and only an error budget needs it.

    model = Model(format=1, kind=examples[0].case.kind, labels=0, weights=PLAIN_VOTE)
    voting = policy.model_copy(update={"model": model})
    results = (aggregate_case(each.case, voting) for each in examples[:_MAX_LABELS])
    known = [result for result in results if result["probability"] is not None]
    leads = logit(np.clip(np.array([result["probability"] for result in known], float), 1e-9, 1 - 1e-9))
    signs = np.array([1.0 if result["correct"] else -1.0 for result in known])

    def loss(curve: Vector) -> float:
        misfit = np.logaddexp(0, -signs * (curve[0] * leads + curve[1])).sum()
        return float(misfit + np.square((curve - _AS_IT_IS) / _SPREAD).sum() / 2)

    slope, shift = minimize(loss, _AS_IT_IS, bounds=[_SLOPES, (-20.0, 20.0)]).x.round(4).tolist()
    return model.model_copy(
        update={"labels": len(known), "calibration": Calibration(slope=slope, shift=shift)}
    )
