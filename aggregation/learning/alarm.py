"""Whether the labels that came after a threshold was certified contradict its budget.

The judges may drift at any label, so a bet that the error is over the budget starts at each one. While the budget
holds, each bet's likelihood ratio is a supermartingale. The stakes of all bets, past and future, add up to 1, so by
Ville's inequality their winnings ever reach 20 with a chance of at most 1 in 20, however long the desk runs and
however often it asks. Leaving out the oldest bets only lowers the winnings, so the newest labels are enough.
"""

from collections.abc import Iterable
from math import e, log
from typing import NamedTuple

import numpy as np

_ODDS = 20
_RATES = 20


class Stretch(NamedTuple):
    """The run of labels that speaks most against the budget, by its cleared cases."""

    cleared: int
    errors: int


def contradiction(max_error: float, outcomes: Iterable[bool | None], *, earlier: int = 0) -> Stretch | None:
    """`outcomes` says, oldest first, whether each label's verdict was right, or None if it was not cleared.

    `earlier` is how many labels came before these.
    """
    rates = np.geomspace(max_error, 1, _RATES + 2)[1:-1]
    gains = {False: rates / max_error, True: (1 - rates) / (1 - max_error)}
    winnings, seen, is_broken = np.zeros(_RATES), [], False
    for place, is_right in enumerate(outcomes, earlier):
        winnings += _stakes_from(place) - _stakes_from(place + 1)
        if is_right is not None:
            seen.append(is_right)
            if not is_broken:
                winnings *= gains[is_right]
                is_broken = bool(winnings.mean() >= _ODDS)
    return _worst(seen, max_error) if is_broken else None


def _stakes_from(place: int) -> float:
    """It falls so slowly that a drift after a million labels takes only a few more errors to show."""
    return 1 / log(place + e)


def _worst(rights: list[bool], max_error: float) -> Stretch:
    """The stretch with the most errors beyond what the budget allows."""
    wrong = np.cumsum([0, *(not right for right in rights)])
    excess = wrong - max_error * np.arange(len(wrong))
    end = int(np.argmax(excess - np.minimum.accumulate(excess)))
    start = int(np.argmin(excess[: end + 1]))
    return Stretch(end - start, int(wrong[end] - wrong[start]))
