"""The shape of the figures about a panel's judges. It holds plain JSON values only."""

from typing import Literal

from typing_extensions import TypedDict

from aggregation.result import KindName


class Lean(TypedDict):
    """The label that a judge overuses most: the share of cases in which it gives it, and in which it is right."""

    label: str
    given: float
    true: float


class JudgeScore(TypedDict):
    """A source's own verdicts. From `labelled` on, the figures are of the labelled cases in which it took a side."""

    source: str
    # The policy gives it a weight of 0.
    is_dropped: bool
    cases: int
    decided: int
    # How often another judge in the same case says the same.
    agreement: float | None
    labelled: int
    correct: int
    accuracy: float | None
    interval: list[float] | None
    kappa: float | None
    lean: Lean | None
    # By truth, then by the judge's label, without the zeros. Questions have neither this nor a lean.
    confusion: dict[str, dict[str, int]] | None
    # The accuracy of a plain vote among the other judges, on all labelled cases.
    accuracy_without: float | None


class NearCopies(TypedDict):
    """Judges that nearly always say the same. `agreement` is the mean over their pairs."""

    sources: list[str]
    agreement: float


class Rival(TypedDict):
    """The whole panel under a strategy. `difference` is the subset's accuracy less this one, with a 95% interval."""

    strategy: str
    accuracy: float
    difference: float
    interval: list[float]
    # The subset is `as_good` if the interval rules out a loss of more than two points.
    finding: Literal["better", "as_good", "unclear", "worse"]


class Subset(TypedDict):
    """The fewest judges whose plain vote did as well as any on some labels, and how it did on the others."""

    sources: list[str]
    picked_on: int
    tested_on: int
    accuracy: float
    interval: list[float]
    against: list[Rival]


class PanelReport(TypedDict):
    """The judges, most accurate first. `unlisted` more sources are too rare to list, but count in the other figures."""

    kind: KindName
    cases: int
    labelled: int
    summary: list[str]
    judges: list[JudgeScore]
    unlisted: int
    # Krippendorff's, among the judges that are counted. On a scale it is the ordinal one.
    alpha: float | None
    near_copies: list[NearCopies]
    # Of a plain vote among the judges that are counted.
    accuracy: float | None
    subset: Subset | None
    notes: list[str]
