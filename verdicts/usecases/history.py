"""A case's history as one list."""

from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import Any

from aggregation.parsing import judgment_to_json
from verdicts.models import Case, Event, VerificationResult, judgment_model

RESULT = "result"


@dataclass(frozen=True)
class Entry:
    """`kind` is an `EventKind`, or `result`. `by` is None for the command line and for the desk itself."""

    kind: str
    at: datetime
    revision: int
    by: str | None = None
    note: str = ""
    details: dict[str, Any] = field(default_factory=dict)


def history_of(case: Case, *, with_replaced: bool = False) -> list[Entry]:
    """Oldest first. `with_replaced` lists the judgments that a post replaced in its details."""
    events = [_event(event) for event in case.events.select_related("by").order_by("pk")]
    if with_replaced:
        _add_replaced(case, events)
    results = map(_result, case.results.select_related("policy").defer("policy__settings"))
    return sorted([*events, *results], key=attrgetter("revision", "at"))


def _add_replaced(case: Case, events: list[Entry]) -> None:
    posts = {entry.revision: entry for entry in events if entry.details.get("replaced")}
    if posts:
        rows = judgment_model(case.project.kind).objects.filter(case=case, replaced_in__isnull=False)
        for (revision,), value in rows.order_by("position").with_values("replaced_in"):
            posts[revision].details.setdefault("replaced_judgments", []).append(judgment_to_json(value))


def _event(event: Event) -> Entry:
    by = str(event.by) if event.by else None
    return Entry(event.kind, event.created_at, event.revision, by, event.note, event.details)


def _result(result: VerificationResult) -> Entry:
    details = {
        "policy_version": result.policy.version,
        "engine_version": result.engine_version,
        "result": result.data,
    }
    return Entry(RESULT, result.created_at, result.revision, note=result.failure, details=details)
