"""Combining the analyses of a video's frames into one."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from aggregation.cases import Case, Frame
from aggregation.engine import aggregate_case
from aggregation.labels import Kind, Verdict, frame_label
from aggregation.policy import Policy
from aggregation.typed_api.checks import checked_confidence, checked_label

_POLICY = Policy().for_kind(Kind.VIDEO)


@dataclass
class AnalysisResult:
    """The verdict on one frame, or on a whole video."""

    verdict: Verdict
    confidence: float
    reasoning: str = ""
    indicators: list[str] = field(default_factory=list)
    recommendations: list[str] = field(default_factory=list)


def aggregate_results(results: Iterable[AnalysisResult]) -> AnalysisResult:
    """The frames' majority verdict with their mean confidence. Raises ValueError for none, or a bad one."""
    frames = tuple(_frame(index, result) for index, result in enumerate(results))
    if not frames:
        raise ValueError("Analysis results list cannot be empty")
    video = aggregate_case(Case(id="", kind=Kind.VIDEO, judgments=frames), _POLICY)
    return AnalysisResult(
        verdict=Verdict(video["verdict"] or Verdict.UNCERTAIN),
        confidence=video["confidence"] or 0.0,
        reasoning=video["explanation"],
        indicators=video["indicators"],
        recommendations=video["recommendations"],
    )


def _frame(index: int, result: object) -> Frame:
    if not isinstance(result, AnalysisResult):
        raise ValueError(f"Result at index {index} is not an AnalysisResult")
    return Frame(
        label=checked_label(index, "verdict", result.verdict, frame_label),
        confidence=checked_confidence(index, result.confidence),
        index=index,
        indicators=_texts(result.indicators),
        recommendations=_texts(result.recommendations),
        key=str(index),
    )


def _texts(texts: Iterable[str] | None) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts or ())
