"""A case and its judgments, as frozen values. `aggregation.parsing` builds them from JSON."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, TypeAlias

from aggregation.frozen import maker_of
from aggregation.labels import Kind, NLILabel, Verdict

AnswerType: TypeAlias = Literal["auto", "number", "choice", "math", "text"]


@dataclass(frozen=True, slots=True)
class Evidence:
    """A passage judged against a claim. Parsing fills in `label` and `confidence` from `scores`."""

    # None only until a judge has read it.
    label: NLILabel | None
    confidence: float | None = None
    scores: dict[str, float] | None = None
    text: str = ""
    url: str = ""
    published_at: datetime | None = None
    key: str = ""
    source: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Frame:
    """One detector's view of one frame. Parsing fills in `label` and `confidence` from `score`."""

    label: Verdict | None = None
    confidence: float | None = None
    score: float | None = None
    index: int | None = None
    time: float | None = None
    indicators: tuple[str, ...] = ()
    recommendations: tuple[str, ...] = ()
    reasoning: str = ""
    image_url: str = ""
    error: str = ""
    key: str = ""
    source: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Candidate:
    """One model's completion for a question. A given `answer` is used instead of reading `text`."""

    text: str = ""
    answer: str | None = None
    score: float | None = None
    tokens: int | None = None
    created_at: datetime | None = None
    finish_reason: str = ""
    key: str = ""
    source: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Vote:
    """One judge's label for an item. A blank one is an abstention. Parsing fills it in from `scores`."""

    label: str = ""
    confidence: float | None = None
    scores: dict[str, float] | None = None
    reasoning: str = ""
    error: str = ""
    key: str = ""
    source: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)


Judgment: TypeAlias = Evidence | Frame | Candidate | Vote


@dataclass(frozen=True, slots=True)
class Case:
    """What a sender posted. None stands for a field that was not sent."""

    id: str
    kind: Kind
    judgments: tuple[Judgment, ...]
    text: str | None = None
    gold: str | None = None
    metadata: dict[str, Any] | None = None
    media_url: str | None = None
    answer_type: AnswerType | None = None
    fields: dict[str, str] | None = None

    @property
    def unjudged_evidence(self) -> list[Evidence]:
        return [each for each in self.judgments if isinstance(each, Evidence) and each.label is None]

    @property
    def is_unjudged(self) -> bool:
        """Whether a judge has to fill it in before it can be aggregated."""
        return not self.judgments or bool(self.unjudged_evidence)


make_case = maker_of(Case)


@dataclass(frozen=True, slots=True)
class Edits:
    """What analysts changed about how a stored case is counted."""

    # A judgment's key, to the analyst's reason for leaving it out.
    left_out: dict[str, str] = field(default_factory=dict)
    # An answer, to the answer that it is counted as.
    merged: dict[str, str] = field(default_factory=dict)


NO_EDITS = Edits()
