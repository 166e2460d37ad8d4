"""Sharing the one-in-ten chance of a wrong certificate among all the fits of a desk.

Refits are tested on much the same labels, so a desk that tried at 90% each time would in the end pass by luck. Each
test therefore takes a part of what is left of the chance. The parts never add up to more than the whole, so the
chance that any test ever certifies a bad threshold is at most that, whichever fit a lead adopts. A part depends only
on how many labels there are and were, and never on what they say.
"""

from typing import NamedTuple, Self

RISK = 0.1

_LARGEST_PART = 0.7
# A test has a fair chance once its labels would hold so many errors at the budget's rate. Earlier ones take less.
_ERRORS_FOR_A_FAIR_TEST = 12
# The least part is one in this number plus the tests so far, so that what is left falls only slowly.
_LEAST_PART_OF = 10


class Allowance(NamedTuple):
    """What is `left` after so many `tests`. The last had `risk` and so many `labels`, and `digest` stands for them."""

    left: float = RISK
    tests: int = 0
    labels: int = 0
    risk: float = 0.0
    digest: str = ""

    def after_test(self, labels: int, max_error: float, digest: str = "") -> Self:
        """Repeating the very same test tells nothing new, and so it costs nothing."""
        if digest and digest == self.digest:
            return self
        news = max(labels - self.labels, 0) / max(labels, 1)
        fairness = min(labels * max_error / _ERRORS_FOR_A_FAIR_TEST, 1)
        risk = self.left * max(_LARGEST_PART * news * fairness, 1 / (_LEAST_PART_OF + self.tests))
        return type(self)(self.left - risk, self.tests + 1, labels, risk, digest)
