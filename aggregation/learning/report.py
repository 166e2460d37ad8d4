"""The shape of an evaluation. It holds plain JSON values only."""

from typing import NotRequired

from typing_extensions import TypedDict

from aggregation.learning.panel_report import PanelReport
from aggregation.result import KindName


class Score(TypedDict):
    """How often verdicts were right. `interval` is exact, at 95%. Questions have no macro-F1."""

    cases: int
    correct: int
    accuracy: float
    interval: list[float]
    macro_f1: float | None


class Baseline(Score):
    """Always giving the commonest label."""

    label: str


class Bin(TypedDict):
    """A tenth of the cases, by confidence."""

    cases: int
    confidence: float
    accuracy: float


class Load(TypedDict):
    """The share of cases that a person reviews, and the error among the rest (null if none is left)."""

    reviewed: float
    error: float | None


class Mistakes(TypedDict):
    """Of the `cases` whose truth is this label, `misses` got another verdict. `false_alarms` got it wrongly."""

    label: str
    cases: int
    misses: int
    false_alarms: int
    # Those of them that no person would see.
    cleared_misses: int
    cleared_false_alarms: int


class Cost(TypedDict):
    """The mean cost of a case under the policy's `error_costs`: of all verdicts, and once reviewed ones are right."""

    verdicts: float
    after_review: float


class Day(TypedDict):
    """The cases as one day's work under `reviews_per_day`. The rest are the cleared and the deferred together."""

    reviews: int
    audits: int
    deferred: int
    # By the model's probabilities, and by the gold. Null without a model, or if no case is left.
    expected_error: float | None
    error: float | None


class StrategyScore(Score):
    """One strategy against the truth."""

    strategy: str
    calibration_error: float | None
    # As the policy's flags, or its model, send cases to review.
    review: Load
    # By truth, then by verdict. For questions: by whether any candidate was right, then by whether the verdict was.
    confusion: dict[str, dict[str, int]]
    reliability: list[Bin]
    # Reviewing the least confident first.
    review_curve: list[Load]
    # Where verdicts are labels.
    mistakes: NotRequired[list[Mistakes]]
    # If the policy has `error_costs`, and if it has `reviews_per_day`.
    cost: NotRequired[Cost]
    day: NotRequired[Day]


class SourceScore(TypedDict):
    """A source's own verdicts. In `decided` of its `cases` it took a side, and the accuracy is of those."""

    source: str
    cases: int
    decided: int
    correct: int
    accuracy: float | None
    interval: list[float]


class CandidateCount(TypedDict):
    """A majority vote among so many candidates, drawn at random, the best scored of them, and any of them.

    The intervals are at 95%. `best_of_n` is null unless every case has scores.
    """

    candidates: int
    cases: int
    accuracy: float
    interval: list[float]
    best_of_n: float | None
    best_of_n_interval: list[float] | None
    any_right: float
    any_right_interval: list[float]


class Outvoted(TypedDict):
    """A question that a candidate got right, and the verdict wrong."""

    id: str
    gold: str
    gold_votes: int
    verdict: str | None
    verdict_votes: int


class Report(TypedDict):
    """Every strategy against the truth. `outvoted` is for the `strategy` in force, and lists at most 100."""

    kind: KindName
    cases: int
    strategy: str
    max_error: float | None
    baseline: Baseline
    strategies: list[StrategyScore]
    sources: list[SourceScore]
    by_candidates: list[CandidateCount]
    outvoted_count: int
    outvoted: list[Outvoted]
    notes: list[str]


class Evaluation(Report):
    """With the judges' own figures. Without gold it has only those, beside `kind`, 0 `cases` and no `strategies`."""

    panel: PanelReport
