"""Videos: each frame votes AI_GENERATED, AUTHENTIC or UNCERTAIN.

Four generated frames against one authentic are AI_GENERATED, with the mean confidence of all five.
Ties go to AI_GENERATED, then AUTHENTIC, because a missed fake costs more than a false alarm.
"""

from collections.abc import Iterable, Sequence
from typing import cast

from aggregation.cases import Case, Edits, Frame
from aggregation.explanations import explain_video
from aggregation.kinds.mismatches import warn_of_mismatches
from aggregation.kinds.segments import find_segments
from aggregation.labels import VERDICTS, Kind
from aggregation.learning.model import Model
from aggregation.learning.prediction import predict
from aggregation.learning.signals import video_signals
from aggregation.policy import BAYESIAN, LEARNED, Policy
from aggregation.result import Exclusion, Reason, Result
from aggregation.voting.assembly import assemble_labelled
from aggregation.voting.bayesian import posterior, verdict_prior
from aggregation.voting.exclusions import Objection, count_reasons, set_aside, sift, too_unsure
from aggregation.voting.ruling import (
    ESTIMATORS,
    NO_PICK,
    Pick,
    Ruling,
    Strategy,
    can_decide,
    consensus,
    plurality,
)
from aggregation.voting.tally import Tally, reaches, tally_votes
from aggregation.voting.weights import confidence_or_one, source_factors
from aggregation.wording import excerpt

LABELS = VERDICTS[Kind.VIDEO]
AI_GENERATED, AUTHENTIC, UNCERTAIN = LABELS


def _majority(tally: Tally) -> Pick:
    return plurality(tally)._replace(confidence=tally.mean_confidence())


def _any_positive(tally: Tally) -> Pick:
    if tally.count(AI_GENERATED):
        return Pick(AI_GENERATED, tally.mean_confidence(AI_GENERATED), tally.shares[AI_GENERATED])
    pick = plurality(tally)
    return pick._replace(confidence=tally.mean_confidence(pick.label))


STRATEGIES = {
    "majority_vote": Strategy("mean_confidence", _majority),
    "weighted_vote": Strategy("weight_share", plurality),
    "any_positive": Strategy("mean_confidence", _any_positive),
    "unanimous": Strategy("mean_confidence", consensus),
}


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
    tally = tally_votes(LABELS, votes, factors, weighted=basis == "weight_share")
    if not can_decide(tally, policy):
        pick = NO_PICK
    elif name == LEARNED:
        pick = predict(cast(Model, policy.model), video_signals(counted, factors), tally)
    elif name == BAYESIAN:
        weights = tally_votes(LABELS, votes, factors, weighted=True).weights
        pick = posterior(tally, weights, verdict_prior(policy, Kind.VIDEO))
    else:
        pick = STRATEGIES[name].pick(tally)
    # A learned verdict may rightly rest on one detector among many, and its probability is for that verdict.
    clear = name == LEARNED or reaches(pick.share, policy.uncertain_below or 0.0)
    label = pick.label if pick.label and clear else UNCERTAIN
    conflict = tally.in_conflict(AI_GENERATED, AUTHENTIC, policy.conflict_threshold)
    return Ruling(name, basis, tally, pick, label, conflict)


def _merged(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(entry for entries in lists for entry in entries))
