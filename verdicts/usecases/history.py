"""A case's history as one list."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile
from operator import attrgetter
from typing import Any

from aggregation.parsing import judgment_to_json
from verdicts.models import (
    Case,
    Event,
    EventKind,
    Hold,
    Review,
    Stage,
    User,
    VerificationResult,
    judgment_model,
    load_results,
)

RESULT = "result"
REVIEW = "review"


@dataclass(frozen=True)
class Entry:
    """`kind` is an `EventKind`, `result` or `review`. `by` is None for the command line and for the desk itself."""

    kind: str
    at: datetime
    revision: int
    by: str | None = None
    note: str = ""
    details: dict[str, Any] = field(default_factory=dict)


def history_of(case: Case, *, viewer: User | None = None, with_replaced: bool = False) -> list[Entry]:
    """Oldest first. `with_replaced` lists the judgments that a post replaced in its details.

    Until the second review is in, what a first review says is shown only to its author.
    """
    events = [_event(event) for event in case.events.select_related("by").order_by("pk")]
    if with_replaced:
        _add_replaced(case, events)
    # Reviews first, so that the result that each was made on is among those read next.
    reviews = list(case.reviews.select_related("by").order_by("pk"))
    results = {result.pk: _result(result) for result in load_results(case)}
    hidden = blind_reviews(case, reviews, viewer)
    decisions = (_review(each, results[each.result_id].revision, hidden=each in hidden) for each in reviews)
    return sorted([*events, *results.values(), *decisions], key=attrgetter("at"))


def blind_history(entries: Sequence[Entry]) -> list[Entry]:
    """What an auditor may see: nothing that tells the machine's verdict, or a decision made with it in view."""
    return [
        replace(entry, details=entry.details | {"overrules": False}) if entry.kind == REVIEW else entry
        for entry in entries
        if entry.kind not in (RESULT, EventKind.REOPENED)
        and (entry.kind != REVIEW or Hold.AUDIT in entry.details["reasons"])
    ]


def blind_reviews(case: Case, in_order: Sequence[Review], viewer: User | None) -> list[Review]:
    """The first review that awaits its second, and the earlier tries that it corrected."""
    if case.first_review_id is None:
        return []
    waiting = takewhile(lambda review: review.stage == Stage.FIRST, reversed(in_order))
    return [review for review in waiting if viewer is None or review.by_id != viewer.pk]


def _add_replaced(case: Case, events: list[Entry]) -> None:
    posts = {entry.revision: entry for entry in events if entry.details.get("replaced")}
    if posts:
        rows = judgment_model(case.project.kind).objects.filter(case=case, replaced_in__isnull=False)
        for (revision,), value in rows.order_by("position").with_values("replaced_in"):
            posts[revision].details.setdefault("replaced_judgments", []).append(judgment_to_json(value))


def _event(event: Event) -> Entry:
    return Entry(event.kind, event.created_at, event.revision, event.author, event.note, event.details)


def _result(result: VerificationResult) -> Entry:
    details = {
        "policy_version": result.policy.version,
        "engine_version": result.engine_version,
        "result": result.data,
    }
    return Entry(RESULT, result.created_at, result.revision, note=result.failure, details=details)


def _review(review: Review, revision: int, *, hidden: bool) -> Entry:
    details: dict[str, Any] = {"stage": review.stage, "reasons": list(review.reasons), "hidden": hidden}
    details["imported"] = bool(review.imported_name)
    if not hidden:
        details |= {
            "verdict": review.verdict or None,
            "rating": review.rating or None,
            "overrules": review.overrules,
        }
    return Entry(REVIEW, review.created_at, revision, review.author, "" if hidden else review.note, details)
