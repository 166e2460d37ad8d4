"""Certifying a probability threshold for an error budget, by fixed-sequence testing (as in Learn then Test).

Thresholds are tested from strict to lenient, each by an exact binomial test, and testing stops at the first that
fails. A bad threshold is then accepted only if the first bad one in the sequence passes, so trying many costs no
confidence. That holds only if the sequence is fixed before any outcome is seen: `_sequence` is given none.
"""

from collections.abc import Sequence
from math import ceil, log, log1p

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, bdtrc, bdtrik, betaincinv

from aggregation.learning.model import Budget
from aggregation.wording import amount, percent

_RISK = 0.1
_MAX_GROWTH = 50
_WANTED_POWER = 0.8
_PLAINLY_OVER = 0.01
_ADVICE = "More labels are unlikely to help; a larger budget or better judges would."


def certify(outcomes: Sequence[tuple[float | None, bool]], max_error: float, *, share: float = 1.0) -> Budget:
    """`outcomes` holds each label's probability (None if it is never cleared) and whether its verdict was right.

    `share` is the part of new labels that would join them, which says how many more to ask for.
    """
    ranked = sorted(((chance, right) for chance, right in outcomes if chance is not None), reverse=True)
    chances = np.array([chance for chance, _ in ranked])
    errors = np.cumsum([not right for _, right in ranked], dtype=np.intp)
    cleared = 0
    for size in _sequence(chances, max_error):
        if bdtr(errors[size - 1], size, max_error) > _RISK:
            break
        cleared = size
    if not cleared:
        reason, more = _shortfall(chances, errors, len(outcomes), max_error)
        wanted = None if more is None else _roughly(more / share)
        return Budget(max_error=max_error, labels=len(outcomes), reason=reason, labels_wanted=wanted)
    wrong = int(errors[cleared - 1])
    return Budget(
        max_error=max_error,
        threshold=float(chances[cleared - 1]),
        labels=len(outcomes),
        cleared=cleared,
        errors=wrong,
        bound=round(float(betaincinv(wrong + 1, cleared - wrong, 1 - _RISK)), 6),
    )


def _allowed(sizes: NDArray[np.intp], max_error: float) -> NDArray[np.intp]:
    """The most errors with which so many cleared labels pass the test: -1 where even none is too many."""
    errors = np.minimum(np.ceil(bdtrik(_RISK, sizes, max_error)), sizes).astype(np.intp)
    return np.asarray(errors - (bdtr(errors, sizes, max_error) > _RISK))


def _chance_to_pass(
    allowed: NDArray[np.intp], sizes: NDArray[np.intp], rates: NDArray[np.float64]
) -> NDArray[np.float64]:
    return np.where(allowed < 0, 0.0, bdtr(np.maximum(allowed, 0), sizes, np.clip(rates, 0, 1)))


def _cuts(chances: NDArray[np.float64]) -> NDArray[np.intp]:
    """How many labels each possible threshold clears. Equal probabilities cannot be parted."""
    return np.flatnonzero(np.diff(chances, append=-1.0)) + 1


def _sequence(chances: NDArray[np.float64], max_error: float) -> list[int]:
    """The numbers of labels to clear, in the order of testing.

    A step is taken only where the test allows one more error, since it is at its most powerful there. The start is
    the step that the model's own probabilities say is likeliest to pass: at the very first, one error ends it all.
    """
    sizes = _cuts(chances)
    allowed = _allowed(sizes, max_error)
    steps = np.diff(allowed, prepend=-1) > 0
    if not steps.any():
        return []
    steps[-1] = True
    sizes, allowed = sizes[steps], allowed[steps]
    power = _chance_to_pass(allowed, sizes, np.cumsum(1 - chances)[sizes - 1] / sizes)
    return [int(size) for size in sizes[np.round(power, 3).argmax() :]]


def _shortfall(
    chances: NDArray[np.float64], errors: NDArray[np.intp], labels: int, max_error: float
) -> tuple[str, float | None]:
    """Why nothing is cleared, and how many more certifying labels would probably change that."""
    least = ceil(min(log(_RISK) / log1p(-max_error), 1e9))
    budget = percent(max_error)
    growth = _growth(chances, errors, max_error)
    if len(chances) < least:
        reason = (
            f"Too few labels: showing an error of at most {budget} takes {least:,} held-out random labels "
            f"{'that could be cleared, ' * (len(chances) < labels)}"
            f"even if none is wrong, and there {'is' if len(chances) == 1 else 'are'} {len(chances):,}."
        )
        return reason, max(2 * least - len(chances), labels * ((growth or 1) - 1))
    sizes = _cuts(chances)
    sizes = sizes[sizes >= least]
    best = int(sizes[np.argmin(errors[sizes - 1] / sizes)])
    found = f"{errors[best - 1]:,} of the {amount(best, 'surest held-out verdict')} were wrong"
    # The growth can rest on a handful of labels at the very top, which so many errors just below them belie.
    if growth is None or bdtrc(errors[best - 1] - 1, best, max_error) < _PLAINLY_OVER:
        expected = percent(float(np.mean(1 - chances[:best])))
        doubt = f", which is likely luck: the model expects {expected}" * bool(
            errors[best - 1] <= best * max_error
        )
        return f"The judges are too weak for a budget of {budget}: at best, {found}{doubt}. {_ADVICE}", None
    reason = f"Too few labels to be 90% sure of an error of at most {budget}: at best, {found}."
    return reason, labels * (growth - 1)


def _growth(chances: NDArray[np.float64], errors: NDArray[np.intp], max_error: float) -> float | None:
    """By what factor the labels must grow for some threshold to be likely to pass, if any will do."""
    sizes = _cuts(chances)
    sizes = sizes[:: len(sizes) // 200 + 1]
    # Halfway between what was seen and what the model expects, since the best of many rates flatters.
    rates = (errors[sizes - 1] + np.cumsum(1 - chances)[sizes - 1]) / 2 / sizes
    for factor in np.geomspace(1.5, _MAX_GROWTH, 20):
        grown = (sizes * factor).astype(np.intp)
        if np.any(_chance_to_pass(_allowed(grown, max_error), grown, rates) >= _WANTED_POWER):
            return float(factor)
    return None


def _roughly(count: float) -> int:
    """Rounded up to two significant digits."""
    unit = 10 ** max(len(str(ceil(count))) - 2, 0)
    return int(ceil(count / unit) * unit)
