"""Fitting a conditional logit whose weights are drawn towards the plain vote."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, diags_array

from aggregation.learning.design import Column, Design, Vector

# Before any label, only the vote has a weight. This one makes a few judgments that agree about 85% sure.
PLAIN_VOTE = {"vote": 3.0}
# The prior's standard deviations that are tried: for shared weights, and for a source's own.
_SHARED_SPREADS = (0.3, 1.0, 3.0)
_SOURCE_SPREADS = (0.0, 1.0, 3.0, 10.0)
_FOLDS = 5
# With fewer cases, cross-validation is mostly noise, and the tightest prior is used.
_MIN_CASES = 20
# More cases would not change the choice enough to be worth their time.
_MAX_CASES = 2_000


def fit_weights(design: Design, columns: Sequence[Column]) -> Vector:
    """The likeliest weights, under the prior that predicts best in cross-validation."""
    mean = np.array([PLAIN_VOTE.get(name, 0.0) if source is None else 0.0 for source, name in columns])
    shared = np.array([source is None for source, _ in columns])
    own_spreads = _SOURCE_SPREADS[:1] if shared.all() else _SOURCE_SPREADS
    spreads = [np.where(shared, *pair) for pair in product(_SHARED_SPREADS, own_spreads)]
    count = int(design.cases[-1]) + 1
    if count < _MIN_CASES:
        return _solve(design, mean, spreads[0], mean)
    numbers = np.arange(min(count, _MAX_CASES))
    sample = design.only(np.arange(count) < _MAX_CASES)
    losses = np.zeros(len(spreads))
    for fold in range(_FOLDS):
        taught, tested = sample.only(numbers % _FOLDS != fold), sample.only(numbers % _FOLDS == fold)
        weights = mean
        for place, spread in enumerate(spreads):
            weights = _solve(taught, mean, spread, weights)
            losses[place] -= np.dot(tested.truth, _log_chances(tested, tested.matrix @ weights))
    return _solve(design, mean, spreads[int(losses.round(3).argmin())], mean)


def _log_chances(design: Design, raw: object) -> Vector:
    logits = np.asarray(raw, dtype=np.float64)
    starts = np.flatnonzero(np.diff(design.cases, prepend=-1))
    return logits - np.logaddexp.reduceat(logits, starts)[design.cases]


def _solve(design: Design, mean: Vector, spread: Vector, start: Vector) -> Vector:
    """Works in standard deviations from the prior's mean. The problem is convex, so `start` only saves time."""
    free = np.flatnonzero(spread)
    matrix = design.matrix[:, free] @ diags_array(spread[free])
    transposed = matrix.T.tocsr()
    offset = design.matrix @ mean
    rows = np.arange(len(design.cases))

    def loss(steps: Vector) -> tuple[float, Vector]:
        log_chances = _log_chances(design, offset + matrix @ steps)
        slope = transposed @ (np.exp(log_chances) - design.truth) + steps
        return float(steps @ steps / 2 - (design.truth * log_chances).sum()), slope

    def curvature(steps: Vector) -> Vector:
        chances = np.exp(_log_chances(design, offset + matrix @ steps))
        expected = csr_array((chances, (design.cases, rows))) @ matrix
        spread_out = transposed @ (diags_array(chances) @ matrix) - expected.T @ expected
        return np.asarray(spread_out.toarray() + np.eye(len(free)))

    first = (start - mean)[free] / spread[free]
    found = minimize(loss, first, jac=True, hess=curvature, method="Newton-CG", options={"xtol": 1e-7})
    weights = mean.copy()
    weights[free] += found.x * spread[free]
    return weights
