"""A case's history as one list."""

from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import Any

from verdicts.models import Case, Event, VerificationResult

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


def history_of(case: Case) -> list[Entry]:
    """Oldest first."""
    events = map(_event, case.events.select_related("by").order_by("pk"))
    results = map(_result, case.results.select_related("policy").defer("policy__settings"))
    return sorted([*events, *results], key=attrgetter("revision", "at"))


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
