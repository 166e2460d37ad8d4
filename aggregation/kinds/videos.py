"""Videos: each frame votes AI_GENERATED, AUTHENTIC or UNCERTAIN.

Four generated frames against one authentic are AI_GENERATED, with the mean confidence of all five.
Ties go to AI_GENERATED, then AUTHENTIC, because a missed fake costs more than a false alarm.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import fsum
from typing import Any, cast

from pydantic import Field

from aggregation.cases import NO_EDITS, Case, Edits, Frame
from aggregation.errors import InvalidInput
from aggregation.explanations.videos import explain_video
from aggregation.flags import Flag
from aggregation.kinds.columns import CHANCE, CHANCE_OF_REAL, LABEL_SYNONYMS, REAL_SCORE, Columns
from aggregation.kinds.spec import KindSpec, Side
from aggregation.kinds.video_segments import find_segments
from aggregation.labels import VIDEO_LABELS as LABELS
from aggregation.labels import Verdict, frame_label
from aggregation.learning.prediction import predict
from aggregation.learning.reliability import weigh_votes
from aggregation.learning.signals import Signal, read_vote, relative
from aggregation.parsing.case import JudgmentInput
from aggregation.parsing.fields import Count, Fraction, Seconds, Text, TextOrNumber, Texts
from aggregation.parsing.scores import LabelOrder, advice_if_numbered
from aggregation.policy import BAYESIAN, LEARNED, RELIABILITY, Policy
from aggregation.result import Exclusion, Reason, Result
from aggregation.text import quote
from aggregation.voting.assembly import assemble_labelled
from aggregation.voting.bayesian import posterior, verdict_prior
from aggregation.voting.exclusions import Objection, count_reasons, set_aside, sift, too_unsure
from aggregation.voting.mismatches import warn_of_mismatches
from aggregation.voting.ruling import (
    ESTIMATORS,
    NO_PICK,
    Pick,
    Ruling,
    Strategies,
    can_decide,
    consensus,
    plurality,
)
from aggregation.voting.tally import Tally, reaches, tally_votes
from aggregation.voting.weights import confidence_or_one, source_factors
from aggregation.wording import excerpt

AI_GENERATED, AUTHENTIC, UNCERTAIN = LABELS
STRATEGIES = Strategies[Callable[[Tally], Pick]]()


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


@STRATEGIES.add("mean_confidence", "Each frame has one vote. A tie goes to AI-generated.")
def majority_vote(tally: Tally) -> Pick:
    return plurality(tally)._replace(confidence=tally.mean_confidence())


@STRATEGIES.add("weight_share", "Each frame votes with its confidence, and the heaviest side wins.")
def weighted_vote(tally: Tally) -> Pick:
    return plurality(tally)


@STRATEGIES.add(
    "mean_confidence", "One generated frame is enough. It misses least, and raises most false alarms."
)
def any_positive(tally: Tally) -> Pick:
    if tally.count(AI_GENERATED):
        return Pick(AI_GENERATED, tally.mean_confidence(AI_GENERATED), tally.shares[AI_GENERATED])
    pick = plurality(tally)
    return pick._replace(confidence=tally.mean_confidence(pick.label))


@STRATEGIES.add("mean_confidence", "All frames must agree. Any dissent makes the video uncertain.")
def unanimous(tally: Tally) -> Pick:
    return consensus(tally)


def count_frames(case: Case, policy: Policy, edits: Edits) -> tuple[list[Frame], list[Exclusion]]:
    frames = cast(Sequence[Frame], case.judgments)
    minimum = policy.min_confidence or 0.0
    objections = [
        objection or _objection(frame, minimum)
        for frame, objection in zip(frames, set_aside(frames, policy, edits), strict=True)
    ]
    return sift(frames, objections)


def aggregate_video(case: Case, policy: Policy, edits: Edits) -> Result:
    frames = cast(Sequence[Frame], case.judgments)
    counted, excluded = count_frames(case, policy, edits)
    factors = source_factors(counted, policy)
    ruling = _rule(counted, factors, policy)
    segments = find_segments(counted, policy.min_segment_frames)
    hidden = segments if ruling.label != AI_GENERATED else []
    explanation = explain_video(ruling, policy, count_reasons(excluded), factors, hidden)
    result = assemble_labelled(
        case, policy, ruling, excluded=excluded, explanation=explanation, hidden_segment=bool(hidden)
    )
    result["indicators"] = _merged(frame.indicators for frame in frames)
    result["recommendations"] = _merged(frame.recommendations for frame in frames)
    result["segments"] = segments
    return warn_of_mismatches(result, frames, edits)


def _objection(frame: Frame, minimum: float) -> Objection | None:
    if frame.error or frame.label is None:
        cause = excerpt(frame.error, 200) or "no label"
        return Objection(Reason.DETECTOR_ERROR, f"The detector failed: {cause}")
    return too_unsure(confidence_or_one(frame.confidence), minimum)


def _rule(counted: Sequence[Frame], factors: list[float] | None, policy: Policy) -> Ruling:
    name = cast(str, policy.strategy)
    votes = [(cast(str, frame.label), confidence_or_one(frame.confidence)) for frame in counted]
    basis = ESTIMATORS.get(name) or STRATEGIES[name].basis
    tally = tally_votes(LABELS, votes, factors, weighted=name in STRATEGIES and STRATEGIES[name].weighted)
    if not can_decide(tally, policy):
        pick = NO_PICK
    elif name == LEARNED:
        pick = predict(policy, video_signals(counted, factors), tally)
    elif name == RELIABILITY:
        pick = weigh_votes(policy, ((frame, str(frame.label)) for frame in counted), factors, tally)
    elif name == BAYESIAN:
        weights = tally_votes(LABELS, votes, factors, weighted=True).weights
        pick = posterior(tally, weights, verdict_prior(policy, LABELS))
    else:
        pick = STRATEGIES[name].choose(tally)
    # A learned verdict may rightly rest on one detector among many, and its probability is for that verdict.
    clear = name == LEARNED or reaches(pick.share, policy.uncertain_below or 0.0)
    label = pick.label if pick.label and clear else UNCERTAIN
    conflict = tally.in_conflict(AI_GENERATED, AUTHENTIC, policy.conflict_threshold)
    return Ruling(name, basis, tally, pick, label, conflict)


def _merged(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(entry for entries in lists for entry in entries))


def video_signals(frames: Sequence[Frame], factors: Sequence[float] | None) -> Iterator[Signal]:
    """Each detector is averaged over its own frames, so that how many it was given tells nothing."""
    counts = Counter(frame.source for frame in frames)
    weights = dict(zip((frame.source for frame in frames), relative(factors, len(frames)), strict=True))
    whole = fsum(weights.values())
    for option in LABELS:
        yield Signal(option, {"base": 1.0})
    for frame in frames:
        say = weights[frame.source] / whole / counts[frame.source]
        for option, score in _frame_scores(frame).items():
            yield Signal(option, read_vote(say, frame.label == option, score), frame.key, frame.source)


def _frame_scores(frame: Frame) -> dict[str, float]:
    label, sure = cast(Verdict, frame.label), confidence_or_one(frame.confidence)
    if label == UNCERTAIN:
        return {AI_GENERATED: (1 - sure) / 2, AUTHENTIC: (1 - sure) / 2, UNCERTAIN: sure}
    score = frame.score if frame.score is not None else sure if label == AI_GENERATED else 1 - sure
    return {AI_GENERATED: score, AUTHENTIC: 1 - score, UNCERTAIN: 0.0}


def _lesson(case: Case, policy: Policy) -> tuple[Iterable[Signal], list[str]] | None:
    frames, _ = count_frames(case, policy, NO_EDITS)
    return (video_signals(frames, source_factors(frames, policy)), [case.gold or ""]) if frames else None


def _sides(case: Case, policy: Policy) -> list[Side]:
    frames = cast(Sequence[Frame], case.judgments)
    votes = ((each.source, None if each.error or each.label == UNCERTAIN else each.label) for each in frames)
    return [Side(source, vote, vote == case.gold) for source, vote in votes]


_GENERATED = "(?:(?:deep)?fake|ai|aigenerated|synthetic)"
COLUMNS = Columns(
    of_case="id video media_url gold",
    of_judgment=f"index time label confidence score {REAL_SCORE} source indicators recommendations reasoning "
    "image_url error key",
    of_row="index time image_url",
    synonyms=LABEL_SYNONYMS
    | {
        "id": "video id, clip id",
        "video": "video title, video name, title, clip",
        "media_url": "video url",
        "index": "frame, frame index, frame number, frame no, frame idx",
        "time": "timestamp, seconds, time s, time sec, time seconds, frame time",
        "score": "ai score, fake score, ai probability, fake probability, p fake",
        "source": "detector",
        "indicators": "indicator",
        "recommendations": "recommendation",
        "reasoning": "reason, explanation",
        "image_url": "frame url, image",
    },
    voting=("label", "score"),
    two_faced="label",
    other_votes=("score",),
    vote_patterns={f"{CHANCE}{_GENERATED}|{_GENERATED}{CHANCE}": "score", CHANCE_OF_REAL: None},
    doubtful=dict.fromkeys(("probability", "prob"), "score"),
    chances={"score": "generated", REAL_SCORE: "real"},
    numberings=(("real", "fake"), ("fake", "real")),
    unused_options={"targets", "label_order", "date_order", "lists"},
)
SPEC = KindSpec(
    list_name="frames",
    noun="frame",
    shape=FrameInput,
    columns=COLUMNS,
    labels=LABELS,
    strategies=STRATEGIES.meanings(),
    aggregate=aggregate_video,
    sides=_sides,
    readings=("base", "presence", "vote", "score", "log_odds"),
    lesson=_lesson,
    settings=("min_confidence", "min_segment_frames", "uncertain_below"),
    flags=(Flag.SYNTHETIC_SEGMENT,),
    result_parts=("indicators", "recommendations", "segments"),
    pools_sources=True,
)
