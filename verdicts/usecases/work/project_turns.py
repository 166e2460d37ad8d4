"""Whose cases a worker aggregates next. Projects take turns, a batch each, and new cases get a head start."""

from itertools import count

from django.db.models import OuterRef, Subquery

from verdicts.models import Case, Project

# In turns. Aggregating again is thus never starved, however many cases other projects send.
_HEAD_START_OF_NEW_CASES = 4

# Each process keeps its own, since it is only an order: a worker that starts afresh loses nothing.
_turns = count(1)
_last_turn: dict[int, int] = {}


def projects_in_turn() -> list[int]:
    """The rows of the projects that have pending cases."""
    first = Case.objects.filter(project=OuterRef("pk")).pending().order_by("is_rerun").values("is_rerun")[:1]
    found = Project.with_deleted.order_by("pk").values_list("pk", Subquery(first))
    places = {
        row: _last_turn.get(row, 0) + _HEAD_START_OF_NEW_CASES * only_reruns
        for row, only_reruns in found
        if only_reruns is not None
    }
    return sorted(places, key=places.__getitem__)


def note_turn(project_row: int) -> None:
    _last_turn[project_row] = next(_turns)
