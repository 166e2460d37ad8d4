"""Certifying a probability threshold for an error budget, by fixed-sequence testing (as in Learn then Test).

Thresholds are tested from strict to lenient, each by an exact binomial test, and testing stops at the first that
fails. A bad threshold is then accepted only if the first bad one in the sequence passes, so trying many costs no
confidence. That holds only if the sequence is fixed before any outcome is seen: `_sequence` is given none.
"""

from collections.abc import Sequence
from math import ceil, log, log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, bdtrc, bdtrik, betaincinv

from aggregation.learning.allowance import RISK
from aggregation.learning.design import Vector
from aggregation.learning.model import Budget
from aggregation.wording import amount, percent

_MAX_GROWTH = 50
_WANTED_POWER = 0.8
_PLAINLY_OVER = 0.01
# Where probabilities are no guide, the surest half of the cases is hoped to have a third of the budget's error.
_HOPED_SHARE, _HOPED_ERROR = 0.5, 1 / 3
_ADVICE = "More labels are unlikely to help; a larger budget or better judges would."


class Outcome(NamedTuple):
    """A label's probability (None if it is never cleared), whether its verdict was right, and its expected cost."""

    chance: float | None
    right: bool
    cost: float | None = None


class _Ranking(NamedTuple):
    """The labels, surest first, at each place where a threshold can part them."""

    sizes: NDArray[np.intp]
    errors: NDArray[np.intp]
    # The errors that the probabilities expect.
    expected: Vector


def certify(
    outcomes: Sequence[Outcome],
    max_error: float,
    *,
    risk: float = RISK,
    next_risk: float | None = None,
    share: float = 1.0,
    has_seen: bool = False,
) -> Budget:
    """A threshold that is bad with a chance of at most `risk`. With costs, the cheapest cases are cleared first.

    `has_seen` says that these labels set the probabilities, though not their order. `share` is the part of new labels
    that would join them, and `next_risk` what their test would get, which say how many more to ask for.
    """
    ranked = sorted(
        (-chance if cost is None else cost, chance, right, cost)
        for chance, right, cost in outcomes
        if chance is not None
    )
    places, chances, rights = (np.array([each[part] for each in ranked], float) for part in range(3))
    sizes = np.flatnonzero(np.diff(places, append=np.inf)) + 1
    ranking = _Ranking(sizes, np.cumsum(rights == 0)[sizes - 1], np.cumsum(1 - chances)[sizes - 1])
    cleared = wrong = 0
    for step in _sequence(sizes, None if has_seen else ranking.expected, max_error, risk):
        if bdtr(ranking.errors[step], sizes[step], max_error) > risk:
            break
        cleared, wrong = int(sizes[step]), int(ranking.errors[step])
    if not cleared:
        reason, more = _shortfall(ranking, len(outcomes), max_error, risk, next_risk or risk)
        least, likely, most = (None if each is None else _roughly(each / share) for each in more)
        return Budget(
            max_error=max_error,
            labels=len(outcomes),
            reason=reason,
            labels_wanted=likely,
            labels_wanted_range=(least, most) if least and likely else None,
        )
    return Budget(
        max_error=max_error,
        threshold=float(chances[:cleared].min()),
        max_cost=ranked[cleared - 1][3],
        labels=len(outcomes),
        cleared=cleared,
        errors=wrong,
        bound=round(float(betaincinv(wrong + 1, cleared - wrong, 1 - risk)), 6),
    )


def fewest_labels(max_error: float, risk: float) -> int:
    """With fewer, the test fails even if none is wrong."""
    return ceil(min(log(risk) / log1p(-max_error), 1e9))


def _allowed(sizes: NDArray[np.intp], max_error: float, risk: float) -> NDArray[np.intp]:
    """The most errors with which so many cleared labels pass the test: -1 where even none is too many."""
    errors = np.minimum(np.ceil(bdtrik(risk, sizes, max_error)), sizes).astype(np.intp)
    return np.asarray(errors - (bdtr(errors, sizes, max_error) > risk))


def _chance_to_pass(allowed: NDArray[np.intp], sizes: NDArray[np.intp], rates: Vector | float) -> Vector:
    return np.where(allowed < 0, 0.0, bdtr(np.maximum(allowed, 0), sizes, np.clip(rates, 0, 1)))


def _sequence(sizes: NDArray[np.intp], expected: Vector | None, max_error: float, risk: float) -> list[int]:
    """The places in `sizes` to test, in order.

    A step is taken only where the test allows one more error, since it is at its most powerful there. At the very
    first, one error ends it all. So the start is the step that the model's own probabilities say is likeliest to
    pass or, without them, the first at which a low error would probably pass, or else that which clears half.
    """
    allowed = _allowed(sizes, max_error, risk)
    is_step = np.diff(allowed, prepend=-1) > 0
    if not is_step.any():
        return []
    is_step[-1] = True
    steps = np.flatnonzero(is_step)
    sizes, allowed = sizes[steps], allowed[steps]
    if expected is None:
        power = _chance_to_pass(allowed, sizes, max_error * _HOPED_ERROR)
        merit = np.logical_or(power >= _WANTED_POWER, sizes >= sizes[-1] * _HOPED_SHARE).astype(float)
    else:
        merit = np.round(_chance_to_pass(allowed, sizes, expected[steps] / sizes), 3)
    return [int(step) for step in steps[merit.argmax() :]]


def _shortfall(
    ranking: _Ranking, labels: int, max_error: float, risk: float, next_risk: float
) -> tuple[str, Sequence[float | None]]:
    """Why nothing is cleared, and how many more labels would change that with good, middling and bad luck."""
    sizes, errors, expected = ranking
    least, budget, clearable = fewest_labels(max_error, risk), percent(max_error), int(sizes.max(initial=0))
    growths = [_growth(ranking, max_error, next_risk, luck) for luck in (-1, 0, 1)]
    more = [None if growth is None else labels * (growth - 1) for growth in growths]
    if clearable < least:
        reason = (
            f"Too few labels: showing an error of at most {budget} takes {least:,} random labels "
            f"{'that could be cleared, ' * (clearable < labels)}"
            f"even if none is wrong, and there {'is' if clearable == 1 else 'are'} {clearable:,}."
        )
        flawless = max(fewest_labels(max_error, next_risk), least) - clearable
        likely = max(flawless + least, more[1] or 0)
        return reason, (flawless, likely, more[2] and max(likely, more[2]))
    best = int(np.argmin(np.where(sizes >= least, errors / sizes, np.inf)))
    size, wrong = int(sizes[best]), int(errors[best])
    found = f"{wrong:,} of the {amount(size, 'surest verdict')} were wrong"
    # The growth can rest on a handful of labels at the very top, which so many errors just below them belie.
    if more[1] is None or bdtrc(wrong - 1, size, max_error) < _PLAINLY_OVER:
        doubt = f", which is likely luck: the model expects {percent(float(expected[best] / size))}"
        doubt *= wrong <= size * max_error
        return f"The judges are too weak for a budget of {budget}: at best, {found}{doubt}. {_ADVICE}", [
            None
        ] * 3
    return f"Too few labels to be 90% sure of an error of at most {budget}: at best, {found}.", more


def _growth(ranking: _Ranking, max_error: float, risk: float, luck: int) -> float | None:
    """By what factor the labels must grow for some threshold to be likely to pass, if any will do.

    `luck` is how many standard errors the true rates are above those that are estimated.
    """
    sizes, errors, expected = (each[:: len(each) // 200 + 1] for each in ranking)
    # Halfway between what was seen and what the model expects, since the best of many rates flatters.
    rates = (errors + expected) / 2 / sizes
    rates = rates + luck * np.sqrt(rates * (1 - rates) / sizes)
    for factor in np.geomspace(1.5, _MAX_GROWTH, 20):
        grown = (sizes * factor).astype(np.intp)
        if np.any(_chance_to_pass(_allowed(grown, max_error, risk), grown, rates) >= _WANTED_POWER):
            return float(factor)
    return None


def _roughly(count: float) -> int:
    """Rounded up to two significant digits."""
    unit = 10 ** max(len(str(ceil(count))) - 2, 0)
    return int(ceil(count / unit) * unit)
