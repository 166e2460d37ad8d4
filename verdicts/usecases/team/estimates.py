"""Figures from a few observations, each with a 95% interval. scipy is loaded only when one is wanted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from aggregation.learning.metrics import interval

_TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    """`value` and its interval are None where the `count` observations cannot give them."""

    count: int
    value: float | None = None
    low: float | None = None
    high: float | None = None


def median_of(values: Sequence[float]) -> Estimate:
    """The interval runs between two of the values, and so assumes nothing of their spread. It needs six."""
    from scipy.special import bdtr

    if not (ranked := sorted(values)):
        return Estimate(0)
    size = len(ranked)
    outside = int((bdtr(range(size // 2 + 1), size, 0.5) <= _TAIL).sum())
    ends = (ranked[outside - 1], ranked[-outside]) if outside else (None, None)
    return Estimate(size, round(median(ranked), 2), *ends)


def share_of(marks: Sequence[bool]) -> Estimate:
    right, size = sum(marks), len(marks)
    return Estimate(size, round(right / size, 6), *interval(right, size)) if size else Estimate(0)


def kappa_of(pairs: Sequence[tuple[str, str]]) -> Estimate:
    """Cohen's. It has no value if both sides only ever gave one and the same label.

    The interval is the exact one of the share that agree, put on kappa's scale. The usual formula would give a few
    pairs that all agree an interval of no width.
    """
    size, agreed = len(pairs), sum(mine == theirs for mine, theirs in pairs)
    others = Counter(theirs for _, theirs in pairs)
    by_chance = sum(others[mine] for mine, _ in pairs)
    if by_chance == size**2:
        return Estimate(size)
    chance = by_chance / size**2
    shares = (agreed / size, *interval(agreed, size))
    return Estimate(size, *(round(max((share - chance) / (1 - chance), -1.0), 6) for share in shares))
