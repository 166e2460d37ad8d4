"""An upper bound on the wrong verdicts that are left, which holds however often it is looked at.

To test "R errors are left", bet against it on each sampled case. If it is true, the chance of drawing an error is
known exactly, the bet is fair, and by Ville's inequality the wealth ever reaches 1 / risk with at most that risk.
The wealth grows with R, so every larger number falls with R. (Waudby-Smith and Ramdas, 2020 and 2024.)
"""

from bisect import bisect_left
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aggregation.signing.progress import Finding, Progress, Role


class Sample(NamedTuple):
    """The sampled cases up to the first that still waits, since passing over it would be a way to dodge it."""

    # For each: whether it counts as wrong, how many cases it was drawn from, and the errors since found among those.
    wrong: NDArray[np.bool_]
    pools: NDArray[np.intp]
    found: NDArray[np.intp]
    stakes: NDArray[np.float64]
    # The undecided cases that the sample speaks for, and those that it does not, which all count as wrong.
    rest: int
    uncovered: int


def sample_of(progress: Progress) -> Sample:
    steps, turns = progress.steps, []
    for turn, (role, finding, _) in enumerate(steps):
        if role == Role.SAMPLE:
            if finding == Finding.OPEN:
                break
            turns.append(turn)
    is_open, is_wrong, is_right = (
        np.fromiter([step.finding is each for step in steps], np.bool_, len(steps))
        for each in (Finding.OPEN, Finding.WRONG, Finding.RIGHT)
    )
    places = np.array(turns, dtype=np.intp)
    passed_over = int(is_open[: turns[-1] if turns else 0].sum())
    return Sample(
        wrong=~is_right[places],
        pools=progress.uncalled + len(steps) - places,
        found=np.cumsum(is_wrong[::-1], dtype=np.intp)[::-1][places],
        stakes=np.array([steps[turn].stake for turn in turns]),
        rest=progress.uncalled + int(is_open.sum()) - passed_over,
        uncovered=passed_over + progress.count(Finding.UNDECIDABLE),
    )


def most_wrong(progress: Progress) -> int:
    """At most so many of the batch's final verdicts are wrong, but for the risk."""
    sample = sample_of(progress)
    return sample.uncovered + bisect_left(
        range(1, sample.rest + 1), True, key=lambda errors: _is_refuted(errors, sample, progress.risk)
    )


def is_within_the_limit(progress: Progress) -> bool:
    """Whether `most_wrong` is at most what is allowed, by one test."""
    sample = sample_of(progress)
    room = progress.allowed - sample.uncovered
    return room >= sample.rest or (room >= 0 and _is_refuted(room + 1, sample, progress.risk))


def _is_refuted(errors: int, sample: Sample, risk: float) -> bool:
    chances = (errors + sample.found) / sample.pools
    gains = np.log1p(sample.stakes * (chances - sample.wrong))
    return bool(gains.cumsum().max(initial=0) >= -log(risk))
