"""The three kinds of judgment as they are sent, and the values that they become."""

from abc import ABC, abstractmethod
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SkipValidation

from aggregation.cases import Candidate, Evidence, Frame, Judgment
from aggregation.errors import InvalidInput
from aggregation.labels import NLILabel, Verdict, frame_label
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.parsing.fields import (
    Count,
    Fraction,
    Moment,
    Name,
    Number,
    Seconds,
    Text,
    TextOrNumber,
    Texts,
)
from aggregation.parsing.scores import LabelOrder, advice_if_numbered, read_label, read_scores, top_score
from aggregation.text import quote

NEEDS_A_LABEL = "is required: evidence needs a label or scores"


class JudgmentInput(BaseModel, ABC):
    key: Name | None = Field(None, description="Names the judgment within its case. Its position by default.")
    source: Name | None = Field(None, description="The detector, model or publisher.")
    metadata: SkipValidation[dict[str, Any] | None] = Field(
        None, description="Unknown fields are added here."
    )

    @abstractmethod
    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Judgment: ...


class EvidenceInput(JudgmentInput):
    """A passage judged against the claim. It needs a `label` or `scores`, or in a project with a judge, `text`."""

    label: TextOrNumber | None = Field(
        None, description="entailment, contradiction or neutral, by any usual name."
    )
    confidence: Fraction | None = None
    scores: SkipValidation[dict[str, Any] | list[Any] | None] = Field(
        None, description="Scores by label name."
    )
    text: Text | None = None
    url: Text | None = None
    published_at: Moment = None

    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Evidence:
        scores = None if self.scores is None else read_scores(self.scores, order) or None
        label: NLILabel | None
        confidence: float | None
        if self.label:
            label = read_label(self.label, order)
            confidence = scores.get(label) if scores and self.confidence is None else self.confidence
        elif scores:
            label, confidence = top_score(scores)
        elif self.confidence is None and self.text and self.text.strip():
            label = confidence = None
        else:
            raise InvalidInput.at("label", NEEDS_A_LABEL)
        return Evidence(
            label=label,
            confidence=confidence,
            scores=scores,
            text=self.text or "",
            url=self.url or "",
            published_at=self.published_at,
            key=key,
            source=self.source or _host(self.url),
            metadata=metadata,
        )


class FrameInput(JudgmentInput):
    """One detector's view of one frame. It needs a `label`, a `score` or an `error`."""

    label: TextOrNumber | None = Field(
        None, description="AI_GENERATED, AUTHENTIC or UNCERTAIN, by any usual name."
    )
    confidence: Fraction | None = None
    score: Fraction | None = Field(None, description="The chance that the frame is generated.")
    index: Count | None = None
    time: Seconds | None = Field(None, description="Seconds from the start.")
    indicators: Texts | None = None
    recommendations: Texts | None = None
    reasoning: Text | None = None
    image_url: Text | None = None
    error: Text | None = Field(None, description="Why the detector failed. Such a frame does not vote.")

    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Frame:
        label, confidence = self._vote()
        return Frame(
            label=label,
            confidence=confidence if self.confidence is None else self.confidence,
            score=self.score,
            index=self.index,
            time=self.time,
            indicators=self.indicators or (),
            recommendations=self.recommendations or (),
            reasoning=self.reasoning or "",
            image_url=self.image_url or "",
            error=self.error or "",
            key=key,
            source=self.source or "",
            metadata=metadata,
        )

    def _vote(self) -> tuple[Verdict | None, float | None]:
        if self.label:
            if label := frame_label(self.label):
                return label, None
            message = f"should be AI_GENERATED, AUTHENTIC or UNCERTAIN, not {quote(self.label)}"
            raise InvalidInput.at("label", message + advice_if_numbered(self.label))
        if self.score is not None:
            generated = self.score >= 0.5
            return (
                (Verdict.AI_GENERATED, self.score)
                if generated
                else (Verdict.AUTHENTIC, round(1 - self.score, 12))
            )
        if self.error:
            return None, None
        raise InvalidInput.at("label", "is required: a frame needs a label, a score or an error")


class CandidateInput(JudgmentInput):
    """One model's completion."""

    text: Text | None = None
    answer: TextOrNumber | None = Field(None, description="Used as it is, instead of reading `text`.")
    score: Number | None = Field(None, description="A score from 0 to 1, or a raw reward.")
    tokens: Count | None = None
    created_at: Moment = None
    finish_reason: Name | None = None

    def to_value(self, key: str, metadata: dict[str, Any], order: LabelOrder | None) -> Candidate:
        return Candidate(
            text=self.text or "",
            answer=self.answer or None,
            score=self.score,
            tokens=self.tokens,
            created_at=self.created_at,
            finish_reason=self.finish_reason or "",
            key=key,
            source=self.source or "",
            metadata=metadata,
        )


def _host(url: str | None) -> str:
    try:
        return (urlsplit(url).hostname or "")[:MAX_NAME_LENGTH] if url else ""
    except ValueError:
        return ""
