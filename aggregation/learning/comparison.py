"""The shape of a comparison between two runs, A and B. It holds plain JSON values only."""

from typing import Literal

from typing_extensions import TypedDict

from aggregation.result import KindName


class RunScore(TypedDict):
    """One run on the shared cases. The accuracy is of those with a label, and null if none has one."""

    correct: int
    accuracy: float | None
    interval: list[float] | None
    needs_review: int
    # Its cases that the other run lacks.
    unshared: int


class Flip(TypedDict):
    """A case whose verdict differs. `fixed` is wrong in A and right in B, and `broken` is the reverse."""

    id: str
    a: str | None
    b: str | None
    gold: str | None
    outcome: Literal["broken", "fixed", "both_wrong", "both_right", "unlabelled"]


class RunComparison(TypedDict):
    """`difference` is B's accuracy less A's, and `interval` is its paired interval, at 95%."""

    kind: KindName
    cases: int
    labelled: int
    a: RunScore
    b: RunScore
    difference: float | None
    interval: list[float] | None
    # B is `better` or `worse` only if the interval leaves out 0.
    finding: Literal["better", "worse", "unclear", "unlabelled"]
    fixed: int
    broken: int
    flipped: list[Flip]
    notes: list[str]
