"""A case's history as one list."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import Any

from django.db.models import F

from aggregation.parsing.writing import judgment_to_json
from verdicts.models import Case, Event, Review, VerificationResult, judgment_model
from verdicts.usecases.review.blindness import Sight

RESULT = "result"
REVIEW = "review"


@dataclass(frozen=True)
class HistoryEntry:
    """`kind` is an `EventKind`, `result` or `review`. `by` is None for the command line and for the desk itself."""

    kind: str
    at: datetime
    revision: int
    by: str | None = None
    note: str = ""
    details: dict[str, Any] = field(default_factory=dict)


def history_of(case: Case, sight: Sight) -> list[HistoryEntry]:
    """Oldest first, without what is hidden from the viewer. Results are large, so `fill_in` reads them."""
    events = case.events.select_related("by").order_by("pk")
    reviews = list(case.reviews.select_related("by").annotate(revision=F("result__revision")).order_by("pk"))
    unseen = sight.unseen_reviews(case, reviews)
    results = case.results.select_related("policy").defer("data", "policy__settings")
    entries = [
        *(_event(event) for event in events if not sight.hides_event(case, event.kind)),
        *map(_result, () if sight.hides_verdict(case) else results),
        *(_review(each, hidden=each in unseen) for each in sight.shown_reviews(case, reviews)),
    ]
    return sorted(entries, key=attrgetter("at"))


def fill_in(case: Case, entries: Sequence[HistoryEntry], *, with_replaced: bool = False) -> None:
    """Add the results to these entries. `with_replaced` also lists the judgments that a post replaced."""
    results = {entry.revision: entry for entry in entries if entry.kind == RESULT}
    if case.decided_revision in results and case.latest_result:
        results.pop(case.decided_revision).details["result"] = case.latest_result.data
    if results:
        rows = case.results.filter(revision__range=(min(results), max(results)))
        for revision, data in rows.values_list("revision", "data"):
            if revision in results:
                results[revision].details["result"] = data
    if posts := {
        entry.revision: entry for entry in entries if with_replaced and entry.details.get("replaced")
    }:
        judgments = judgment_model(case.project.kind).objects.filter(case=case, replaced_in__in=posts)
        for (revision,), value in judgments.order_by("position").with_values("replaced_in"):
            posts[revision].details.setdefault("replaced_judgments", []).append(judgment_to_json(value))


def _event(event: Event) -> HistoryEntry:
    return HistoryEntry(event.kind, event.created_at, event.revision, event.author, event.note, event.details)


def _result(result: VerificationResult) -> HistoryEntry:
    details = {"policy_version": result.policy.version, "engine_version": result.engine_version}
    return HistoryEntry(RESULT, result.created_at, result.revision, note=result.failure, details=details)


def _review(review: Review, *, hidden: bool) -> HistoryEntry:
    details: dict[str, Any] = {"id": review.pk, "stage": review.stage, "hidden": hidden}
    details["reasons"] = list(review.reasons)
    details["imported"] = bool(review.imported_name)
    if not hidden:
        details |= {
            "verdict": review.verdict or None,
            "typed": review.typed or None,
            "rating": review.rating or None,
            "overrules": review.overrules,
        }
    return HistoryEntry(
        REVIEW, review.created_at, vars(review)["revision"], review.author, review.note, details
    )
