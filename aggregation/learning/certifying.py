"""Trying two models against an error budget, and keeping the one that clears more.

The taught model can be tested only on the held-out half of the random labels, and the plain vote on all of them. The
two tests share the chance of a wrong certificate, so choosing between them afterwards costs no confidence.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from math import inf
from typing import NamedTuple

from aggregation.engine import aggregate_case
from aggregation.learning.allowance import RISK, Allowance
from aggregation.learning.budget import Outcome, certify, fewest_labels
from aggregation.learning.examples import HELD_OUT_SHARE, Example, is_held_out
from aggregation.learning.model import Budget, Model
from aggregation.learning.plain_vote import fit_plain_vote
from aggregation.policy import Policy

_PART_OF_THE_VOTE = 0.5


class _Entrant(NamedTuple):
    model: Model
    outcomes: list[Outcome]
    # Its parts of the risk, and of the random labels.
    part: float
    share: float


def with_budget(
    taught: Model, examples: Sequence[Example], policy: Policy, max_error: float, allowance: Allowance | None
) -> tuple[Model, Allowance | None]:
    """The model to offer, and the allowance after its test. `taught` has not seen the held-out examples."""
    random = [each for each in examples if each.is_random]
    entrants = _entrants(taught, examples, random, policy)
    risk = next_risk = RISK
    if allowance is not None:
        digest = sha256(repr([each.outcomes for each in entrants]).encode()).hexdigest()
        after = allowance.after_test(len(random), max_error, digest)
        risk = after.risk
        # A test that too few labels doom, whatever they say, takes no chance.
        if any(len(each.outcomes) >= fewest_labels(max_error, risk * each.part) for each in entrants):
            allowance = after
        next_risk = allowance.after_test(max(2 * len(random), fewest_labels(max_error, risk)), max_error).risk
    budgets = [
        certify(
            each.outcomes,
            max_error,
            risk=risk * each.part,
            next_risk=next_risk * each.part,
            share=each.share,
            has_seen=each.model.calibration is not None,
        )
        for each in entrants
    ]
    entrant, budget = max(zip(entrants, budgets, strict=True), key=lambda pair: _merit(pair[1]))
    budget = budget.model_copy(update={"conditions": policy.clearing_conditions(taught.kind)})
    # While nothing is cleared, the taught model gives the better verdicts.
    model = taught if budget.threshold is None else entrant.model
    return model.model_copy(update={"budget": budget}), allowance


def _entrants(
    taught: Model, examples: Sequence[Example], random: Sequence[Example], policy: Policy
) -> list[_Entrant]:
    held_out = _outcomes((each for each in random if is_held_out(each.case.id)), policy, taught)
    if policy.costs(taught.kind):
        # With costs the probabilities choose the verdicts, so the labels that set them cannot test them.
        return [_Entrant(taught, held_out, 1.0, HELD_OUT_SHARE)]
    vote = fit_plain_vote(examples, policy)
    return [
        _Entrant(taught, held_out, 1 - _PART_OF_THE_VOTE, HELD_OUT_SHARE),
        _Entrant(vote, _outcomes(random, policy, vote), _PART_OF_THE_VOTE, 1.0),
    ]


def _merit(budget: Budget) -> tuple[float, float]:
    """The share that it clears and, failing that, how soon it might."""
    return budget.cleared / max(budget.labels, 1), -(budget.labels_wanted or inf)


def _outcomes(examples: Iterable[Example], policy: Policy, model: Model) -> list[Outcome]:
    """A case that is always reviewed is never cleared, so its being right must not speak for those that are."""
    policy, withheld = policy.model_copy(update={"model": model}), set(policy.always_review)
    return [
        Outcome(
            None if withheld.intersection(result["flags"]) else result["probability"],
            result["correct"],
            result.get("expected_cost"),
        )
        for result in (aggregate_case(each.case, policy) for each in examples)
    ]
