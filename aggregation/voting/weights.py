"""The factors by which a policy multiplies votes. None stands for "all are 1", the usual and quick case."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from math import exp

from aggregation.cases import Evidence, Judgment
from aggregation.policy import Policy

_DAY = timedelta(days=1)


def confidence_or_one(confidence: float | None) -> float:
    return 1.0 if confidence is None else confidence


def source_factors(judgments: Iterable[Judgment], policy: Policy) -> list[float] | None:
    weights = policy.source_weights
    return [weights.get(judgment.source, 1.0) for judgment in judgments] if weights else None


def evidence_factors(
    counted: Sequence[Evidence], present: Iterable[Evidence], policy: Policy
) -> list[float] | None:
    """Source weights times the loss by age. Undated evidence is as old as the oldest of `present`."""
    sources = source_factors(counted, policy)
    if policy.half_life_days is None or not counted:
        return sources
    oldest = min((item.published_at for item in present if item.published_at), default=None)
    if oldest is None:
        return sources
    dates = [item.published_at or oldest for item in counted]
    # Counting back from any date gives the same shares. From this one, not every factor can underflow.
    newest = max(dates)
    ages = [0.5 ** ((newest - date) / _DAY / policy.half_life_days) for date in dates]
    return ages if sources is None else [age * source for age, source in zip(ages, sources, strict=True)]


def logistic(reward: float) -> float:
    """A raw reward as a weight between 0 and 1. Each side has the form that cannot overflow."""
    if reward >= 0:
        return 1 / (1 + exp(-reward))
    return exp(reward) / (1 + exp(reward))
