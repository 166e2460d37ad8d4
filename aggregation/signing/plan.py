"""What to review next, and about how much is left. A bad guess here costs reviews, and never the bound."""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from aggregation.signing.bound import Sample, sample_of
from aggregation.signing.progress import Finding, Progress, Role

STARTERS = 15
# The next few cases share one decision on what they are for.
AT_A_TIME = 5

_RECENT = 60
# Teaching goes on while its cases are wrong this many times as often as the rest may be.
_TEACHING_PAYS = 4
_GROWTH = 1.1
_DOUBTFUL_AHEAD = np.array([0, 20, 60, 180, 540, 1620])
_STAKES = np.array([0.05, 0.1, 0.17, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.93])
_PIECES = 8
# Before there is a sample, the rest's error as a share of what is allowed. It weighs as much as two errors do.
_HOPE, _FEAR, _WEIGHT = 0.3, 0.7, 2


def starters_wanted(progress: Progress) -> int:
    return max(STARTERS - progress.labelled - sum(step.role == Role.STARTER for step in progress.steps), 0)


def is_due_a_fit(labels: int, fitted_on: int) -> bool:
    return labels >= max(fitted_on * _GROWTH, fitted_on + AT_A_TIME)


def has_learned_enough(progress: Progress) -> bool:
    """When its most doubtful cases are seldom wrong. Its own probabilities would not do: hard cases taught it."""
    found = progress.found_by(Role.TEACHING)
    window = min(max(progress.cases // 12, _RECENT // 3), _RECENT)
    if len(found) < window:
        return False
    rest_may_have = progress.allowed / max(progress.uncalled, 1)
    return sum(found[-window:]) / window <= _TEACHING_PAYS * rest_may_have


def next_use(progress: Progress) -> tuple[Role, float]:
    """A role and a stake. Doubtful cases mend errors faster, and sampled ones prove how few are left."""
    costs = _costs(progress, _HOPE, (0.2, 0.5, 0.8))
    mean = costs.mean(axis=0)
    more, stake = np.unravel_index(mean.argmin(), mean.shape)
    # With nothing to gain from a sample, doubtful cases at least mend the most.
    if more or costs.min() == costs.max():
        return Role.DOUBTFUL, 0.0
    return Role.SAMPLE, float(_STAKES[stake])


def reviews_to_go(progress: Progress) -> tuple[int, int]:
    """A likely range."""
    fewest, most = sorted(
        _costs(progress, guess, [luck]).min() for guess, luck in ((_HOPE, 0.2), (_FEAR, 0.85))
    )
    return max(int(fewest), 1), max(int(most), 1)


def _costs(progress: Progress, guess: float, quantiles: Sequence[float]) -> NDArray[np.float64]:
    """The reviews to go, by the rest's error rate, the number of doubtful cases to come, and the stake."""
    sample = sample_of(progress)
    doubtful = progress.found_by(Role.TEACHING, Role.DOUBTFUL)
    yield_now = (sum(doubtful[-_RECENT:]) + 0.5) / (len(doubtful[-_RECENT:]) + 5)
    at_worst = max(sample.rest + sample.uncovered - progress.allowed, 0)
    ahead = _DOUBTFUL_AHEAD[at_worst >= _DOUBTFUL_AHEAD]
    lasting = max(len(doubtful), 100)
    costs = np.zeros((len(quantiles), len(ahead), len(_STAKES)))
    for row, rate in enumerate(_likely_rates(progress, sample, guess, quantiles)):
        extra = max(yield_now - rate, 0) * lasting * (1 - np.exp(-ahead / lasting))
        mended = rate * ahead + np.minimum(extra, rate * (sample.rest - ahead) / 2)
        for column, (more, errors) in enumerate(zip(ahead, mended, strict=True)):
            needed = _sample_needed(progress, sample, more, errors, rate * sample.rest - errors)
            costs[row, column] = np.minimum(more + needed, at_worst)
    return costs


def _likely_rates(
    progress: Progress, sample: Sample, guess: float, quantiles: Sequence[float]
) -> NDArray[np.float64]:
    guess *= min((progress.allowed + 1) / max(sample.rest, 1), 1)
    # An early draw was from a pool that has since been mended.
    since = sample.found - sample.wrong
    errors = max(sample.wrong.sum() - (since / sample.pools).sum(), 0)
    draws = (sample.rest / sample.pools).sum()
    right = max(draws - errors, 0) + _WEIGHT * (1 - guess) / guess
    return np.asarray(betaincinv(errors + _WEIGHT, right, quantiles))


def _sample_needed(
    progress: Progress, sample: Sample, doubtful: int, mended: float, left: float
) -> NDArray[np.float64]:
    """At each stake, how many more sampled cases it takes if `left` errors remain and turn up evenly."""
    pool, too_many = sample.rest - doubtful, progress.allowed - sample.uncovered + 1
    if pool <= max(too_many, 1):
        return np.zeros(len(_STAKES))
    rate, sizes = left / pool, np.geomspace(1, pool - max(too_many, 1), 120)
    # Errors that are yet to be found make the past bets better, and about in proportion.
    ends = [
        np.log1p(
            sample.stakes
            * (np.clip((too_many + mended + later + sample.found) / sample.pools, 0, 1) - sample.wrong)
        ).sum()
        for later in (0, rate * sizes[-1])
    ]
    drawn = sizes[:, None] * (np.arange(_PIECES) + 0.5) / _PIECES
    chances = np.clip((too_many + rate * (sizes[:, None] - drawn)) / (pool - drawn), 0, 1)
    stakes = _STAKES[:, None, None]
    gains = (1 - rate) * np.log1p(stakes * chances) + rate * np.log1p(stakes * (chances - 1))
    wealth = np.interp(sizes, (0, sizes[-1]), ends) + sizes * gains.mean(axis=2)
    is_enough = wealth >= -log(progress.risk)
    return np.where(is_enough.any(axis=1), sizes[is_enough.argmax(axis=1)], pool)


def cannot_be_signed(progress: Progress) -> bool:
    return progress.count(Finding.UNDECIDABLE) > progress.allowed
