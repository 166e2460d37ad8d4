"""Whether the sources that agreement favours are only a bloc.

If sources err independently, how far two of them agree beyond chance is the product of their skills. Suppose that this
fails, and holds again once one group's pairs are set aside, each of which agrees more than it should. Then that group
shares something of which no outsider knows. It may be the truth or a common mistake: agreement cannot say which.
"""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from aggregation.learning.agreement import MIN_SHARED, Pairs
from aggregation.learning.design import Vector

_LARGEST = 12
_ROUNDS = 100
# How many standard deviations are put down to luck.
_LUCK = 3


def leading_bloc(pairs: Pairs, ranked: Sequence[int]) -> list[int]:
    """The first few of these sources, if they are a bloc and no majority. `ranked` has the most trusted first."""
    among = np.ix_(ranked, ranked)
    shared = np.maximum(pairs.shared[among], 1)
    agreed, chance = pairs.agreed[among] / shared, pairs.chance[among] / shared
    variance = np.maximum(np.maximum(agreed * (1 - agreed), chance * (1 - chance)), 1 / shared)
    precision = shared / variance * (shared >= MIN_SHARED) * (1 - np.eye(len(ranked)))
    excess, outside = agreed - chance, precision.copy()
    if not _fits(_residuals(excess, precision), precision):
        for size in range(2, min(len(ranked) // 2, _LARGEST) + 1):
            outside[:size, :size] = 0
            left = _residuals(excess, outside)
            within = (left * np.sqrt(precision))[np.triu_indices(size, 1)]
            if _fits(left, outside) and within.min() > _LUCK:
                return list(ranked[:size])
    return []


def _residuals(excess: Vector, precision: Vector) -> Vector:
    """What the closest product of skills leaves unexplained."""
    skills = np.full(len(excess), 0.3)
    for _ in range(_ROUNDS):
        skills = (skills + (precision * excess) @ skills / (precision @ skills**2 + 1e-9)) / 2
    return np.asarray(excess - np.outer(skills, skills))


def _fits(residuals: Vector, precision: Vector) -> bool:
    """A chi-square test."""
    freedom = max(np.count_nonzero(precision) / 2 - len(residuals), 1)
    return float((precision * residuals**2).sum()) / 2 <= freedom + _LUCK * sqrt(2 * freedom)
