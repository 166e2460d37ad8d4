"""The shape of a result. It holds plain JSON values only, so it is stored and sent as it is."""

from enum import StrEnum
from typing import Annotated, Any, Literal, NotRequired, TypeAlias

from pydantic import WithJsonSchema
from typing_extensions import TypedDict

from aggregation.cases import AnswerType
from aggregation.flags import REVIEW_REASONS, Flag
from aggregation.labels import Kind


class Reason(StrEnum):
    """Why a judgment was left out."""

    ANALYST = "analyst"
    SOURCE_WEIGHT = "source_weight"
    LOW_CONFIDENCE = "low_confidence"
    NEUTRAL = "neutral"
    DETECTOR_ERROR = "detector_error"
    CUT_OFF = "cut_off"
    NO_ANSWER = "no_answer"
    NO_SCORE = "no_score"
    UNKNOWN_LABEL = "unknown_label"
    ABSTAINED = "abstained"
    JUDGE_ERROR = "judge_error"


def _one_of(names: type[StrEnum]) -> Any:
    return WithJsonSchema({"type": "string", "enum": [name.value for name in names]})


KindName: TypeAlias = Annotated[str, _one_of(Kind)]
FlagName: TypeAlias = Annotated[str, _one_of(Flag)]
ReasonName: TypeAlias = Annotated[str, _one_of(Reason)]
ReviewReasonName: TypeAlias = Annotated[str, WithJsonSchema({"type": "string", "enum": [*REVIEW_REASONS]})]
Basis: TypeAlias = Literal[
    "weight_share", "vote_share", "mean_confidence", "score", "member_weight", "probability", "posterior_mean"
]
Failure: TypeAlias = Literal["no_answers", "no_scores"]


class Share(TypedDict):
    """The counted judgments behind one verdict or answer. Only an answer lists its candidates' `keys`.

    `written` is there when they wrote a fraction that `label` spells otherwise: 3/8 for 0.375.
    """

    label: str
    count: int
    share: float
    keys: NotRequired[list[str]]
    written: NotRequired[str]


class Exclusion(TypedDict):
    """A judgment that was not counted, and why."""

    key: str
    reason: ReasonName
    detail: str


class Segment(TypedDict):
    """A run of AI_GENERATED frames from one source. `frames` is its length."""

    source: str
    frames: int
    start_key: str
    end_key: str
    start_index: int | None
    end_index: int | None
    start_time: float | None
    end_time: float | None


class Member(TypedDict):
    """What one strategy of an ensemble picked, or why it could not."""

    strategy: str
    weight: float
    answer: str | None
    error: str | None


class Influence(TypedDict):
    """What one judgment, one source (no `key`) or the base rate (no `source` either) did for the verdict.

    `effect` is in log-odds, for the verdict against the runner-up.
    """

    source: str | None
    key: str | None
    effect: float
    detail: str


class Result(TypedDict):
    """A case's verdict, with how it was reached and whether a person should look at it."""

    id: str
    kind: KindName
    verdict: str | None
    strategy: str
    fallback_from: NotRequired[str]
    confidence: float | None
    confidence_basis: Basis
    agreement: float
    probability: float | None
    has_conflict: bool
    flags: list[FlagName]
    needs_review: bool
    review_reasons: list[ReviewReasonName]
    breakdown: list[Share]
    counted: int
    excluded: list[Exclusion]
    explanation: str
    error: Failure | None
    # With gold
    correct: NotRequired[bool]
    # Claims and videos, if there are any: the keys of judgments whose label contradicts their own scores
    mismatched: NotRequired[list[str]]
    # Under `learned`
    influences: NotRequired[list[Influence]]
    # Under `learned` with `error_costs`: each other label's probability times its cost, added up
    expected_cost: NotRequired[float]
    # Under `bayesian`: the 90% credible interval around the confidence
    interval: NotRequired[list[float]]
    # Videos
    indicators: NotRequired[list[str]]
    recommendations: NotRequired[list[str]]
    segments: NotRequired[list[Segment]]
    # Questions
    winner: NotRequired[str | None]
    answer_type: NotRequired[AnswerType]
    members: NotRequired[list[Member]]
