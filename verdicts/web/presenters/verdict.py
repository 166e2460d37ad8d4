"""The top of a case's page: its numbers, its breakdown and why it waits for a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.text import capfirst

from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.policy import RELIABILITY, Policy
from aggregation.result import Influence, Result
from verdicts.models import Case, EventKind, Hold, Stage
from verdicts.usecases.review.history import REVIEW, HistoryEntry
from verdicts.usecases.review.ties import is_a_toss_up
from verdicts.web.presenters.breakdown import Part, parts_of, tie_words
from verdicts.web.presenters.doubts import Doubt, doubts_about
from verdicts.web.presenters.explanation import explain
from verdicts.web.presenters.judgment_names import judgment_names
from verdicts.web.wording import BASES, FLAG_MEANINGS, counted, judgment_noun, percent, verdict_text, words

_EVENTS_TOLD = 3
_CHANGES = {
    EventKind.RECEIVED,
    EventKind.JUDGED,
    EventKind.LEFT_OUT,
    EventKind.COUNTED_AGAIN,
    EventKind.SOURCE_ADDED,
    EventKind.STANCE_CHANGED,
}


@dataclass(frozen=True)
class Number:
    name: str
    value: str
    meaning: str


@dataclass(frozen=True)
class Summary:
    # It takes the place of a verdict that only broke a tie.
    tie: str
    parts: list[Part]
    explanation: str
    doubts: list[Doubt]
    numbers: list[Number]
    influences: list[dict[str, object]]


@dataclass(frozen=True)
class ReviewReason:
    title: str
    text: str


@dataclass(frozen=True)
class LastLook:
    name: str
    revision: int
    # The case has changed between its first review and now.
    is_outdated: bool


def summarise(case: Case, result: Result, policy: Policy, voters: str = "") -> Summary:
    """`policy` is the one that gave the result."""
    return Summary(
        tie=tie_words(result) if is_a_toss_up(result) else "",
        parts=parts_of(result),
        explanation=explain(case, result, policy, voters),
        doubts=doubts_about(result, policy),
        numbers=_numbers(result),
        influences=_influences(case, result.get("influences", [])),
    )


def _influences(case: Case, influences: list[Influence]) -> list[dict[str, object]]:
    largest = max((abs(each["effect"]) for each in influences), default=0) or 1
    names = judgment_names(case, [each["key"] for each in influences if each["key"] is not None])

    def name(each: Influence) -> str:
        if each["key"] is not None:
            return capfirst(names[each["key"]])
        return "The base rate" if each["source"] is None else each["source"] or "The unnamed source"

    return [
        {
            "name": name(each),
            "effect": each["effect"],
            "share": abs(each["effect"]) / largest,
            "tone": "answer" if each["effect"] > 0 else "flag",
        }
        for each in influences
    ]


def remark_on(result: Result) -> str:
    """How an alternative strategy fared."""
    told = ""
    if result["error"]:
        told = f"Cannot run: {words(result['error']).lower()}"
    elif Flag.UNDECIDED in result["flags"]:
        told = "Does not settle it"
    elif result["confidence"] is not None:
        told = f"{BASES[result['confidence_basis']].capitalize()} {confidence_value(result)}"
    return (
        f"{told}, by {words(result['strategy']).lower()} as a fallback"
        if result.get("fallback_from")
        else told
    )


def confidence_value(result: Result) -> str:
    """A score is no share of anything, so it gets no percent sign."""
    confidence = result["confidence"]
    if confidence is None:
        return "–"
    return f"{confidence:.2f}" if result["confidence_basis"] == "score" else percent(confidence)


def review_reasons(
    case: Case, newest_first: Sequence[HistoryEntry], since: datetime | None
) -> list[ReviewReason]:
    """Those that are not told beside the verdict. The decision made at `since` has answered the events before it."""
    result = case.latest_result.data if case.latest_result else None
    beside_the_verdict = {Hold.AUDIT, Hold.SIGN_OFF, *(result["review_reasons"] if result else ())}
    unanswered = [entry for entry in newest_first if since is None or entry.at > since]
    return [
        reason
        for name in case.review_reasons
        if name not in beside_the_verdict
        for reason in _told(name, case, unanswered) or [ReviewReason(words(name), FLAG_MEANINGS[name])]
    ]


def reviews_for_the_lead(case: Case, newest_first: Sequence[HistoryEntry]) -> list[HistoryEntry]:
    """The two that disagree, or the first review of a case that was escalated before its second."""
    reviews = [entry for entry in newest_first if entry.kind == REVIEW]
    if Hold.DISAGREEMENT in case.holds:
        return reviews[1::-1]
    is_escalated = case.is_for_a_lead and case.first_review_id
    return [entry for entry in reviews[:1] if is_escalated and not entry.details["hidden"]]


def last_look(case: Case, newest_first: Sequence[HistoryEntry]) -> LastLook | None:
    """The earliest review that still counts, so that whatever came after it can be marked."""
    is_first = bool(case.first_review_id or Hold.DISAGREEMENT in case.holds)
    detail, wanted = ("stage", Stage.FIRST) if is_first else ("id", case.review_id)
    reviews = (entry for entry in newest_first if entry.kind == REVIEW)
    seen = next((each for each in reviews if each.details[detail] == wanted), None)
    if seen is None:
        return None
    changes = (entry for entry in newest_first if entry.kind in _CHANGES and entry.revision > seen.revision)
    return LastLook("first review" if is_first else "decision", seen.revision, is_first and any(changes))


def _told(reason: str, case: Case, newest_first: Sequence[HistoryEntry]) -> list[ReviewReason]:
    """A reason in the words of the events behind it, which have the same name."""
    events = [entry for entry in newest_first if entry.kind == reason]
    if not events:
        return []
    if reason == Hold.REOPENED:
        return [ReviewReason("Reopened", _what_changed(case, events[0]))]
    if reason == Hold.ASSIGNED:
        return [ReviewReason(f"Assigned to {case.assignee}", "")] if case.assignee else []
    return [
        ReviewReason(f"{words(reason)} by {entry.by}" if entry.by else words(reason), entry.note)
        for entry in events[:_EVENTS_TOLD]
    ]


def _what_changed(case: Case, reopening: HistoryEntry) -> str:
    kind = case.project.kind
    decided = verdict_text(case.review_verdict, kind)
    was, now = (
        f"“{verdict_text(verdict, kind)}”" if verdict else "none"
        for verdict in (reopening.details["was"], case.verdict)
    )
    return f"The machine's verdict changed from {was} to {now}, which differs from the decision, “{decided}”."


def _numbers(result: Result) -> list[Number]:
    judgments = counted(result["counted"], f"counted {judgment_noun(result['kind'])}")
    agreeing = round(result["agreement"] * result["counted"])
    name = BASES[result["confidence_basis"]].capitalize()
    return [
        Number(name, confidence_value(result), _confidence_meaning(result, judgments)),
        Number("Agreement", percent(result["agreement"]), f"{agreeing:,} of {judgments}."),
    ]


def _confidence_meaning(result: Result, judgments: str) -> str:
    if not result["counted"]:
        return "Nothing was counted."
    if result["confidence"] is None:
        return "The scores are raw rewards, so they give no confidence."
    if not result["confidence"] and Flag.UNDECIDED in result["flags"]:
        return "The strategy reached no verdict, which counts as 0."
    if result["confidence_basis"] == "probability":
        return "The calibrated chance that the verdict is right."
    if result["confidence_basis"] == "posterior_mean":
        return "The prior plus the weighted votes."
    if result["strategy"] == RELIABILITY and result["confidence_basis"] == "vote_share":
        return "It overrules the plain vote, so its confidence is only its share of the votes. Not a probability."
    is_of_all = Kind(result["kind"]).spec.has_answers and result["confidence_basis"] == "vote_share"
    voters = "all candidates, unreadable ones included" if is_of_all else judgments
    meanings = {
        "weight_share": f"Confidence, as the leading share of the weight of {judgments}.",
        "vote_share": f"Confidence, as the leading share of {voters}.",
        "mean_confidence": "How sure the models were, on average. One that gave no confidence counts as 100%.",
        "score": "Confidence, as the score of the winning candidate.",
        "member_weight": "Confidence, as the weight of the strategies that picked it.",
    }
    return f"{meanings[result['confidence_basis']]} Not a probability."
