"""The filters that links set. They have no control of their own, and show as removable chips."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.http import QueryDict
from django.utils.dateformat import format as format_date

from aggregation.labels import Kind
from verdicts.usecases.projects.search import METADATA
from verdicts.web.wording import words

_LABELS = {
    "id": "Id",
    "source": "Source",
    "overdue": "Overdue",
    "has_urgency_problem": "Unreadable priority or deadline",
    "has_conflict": "Has conflict",
    "since": "Arrived from",
    "until": "Arrived before",
    "queued_since": "Queued from",
    "queued_until": "Queued before",
    "reason": "Waiting because",
    "assignee": "Assigned to",
    "machine_verdict": "Machine's verdict",
    "seen_verdict": "Machine said",
    "has_decision": "Reviewed by a person",
    "overruled": "Overruled",
    "published": "Published",
}
_YES_OR_NO = ("overdue", "has_urgency_problem", "has_conflict", "has_decision", "overruled", "published")


@dataclass(frozen=True)
class Chip:
    name: str
    value: str
    label: str
    words: str


def chips(query: QueryDict, cleaned: dict[str, Any], kind: str) -> list[Chip]:
    fields = {name: name.removeprefix(METADATA) for name in cleaned if name.startswith(METADATA)}
    return [
        Chip(name, str(query[name]), label, _shown(name, cleaned[name], kind))
        for name, label in (_LABELS | fields).items()
        if cleaned.get(name)
    ]


def _shown(name: str, value: str | datetime, kind: str) -> str:
    if isinstance(value, datetime):
        return f"{format_date(value.astimezone(UTC), 'j M Y, H:i')} UTC"
    if name in ("machine_verdict", "seen_verdict"):
        return Kind(kind).spec.labels.spoken(value)
    if name in _YES_OR_NO:
        return {"true": "yes", "false": "no"}.get(value, value)
    return words(value) if name == "reason" else value
