"""Keeping `CaseCount` true. Whatever changes cases does so inside `keeping_counts`, in one transaction."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from django.db import connection, transaction
from django.db.models import QuerySet

from aggregation.labels import Kind
from aggregation.progress import Progress, unheeded
from verdicts.models import Case, CaseCount, Facet, Project, Status


class _Standing(NamedTuple):
    """All that decides where a case is counted. Times are minutes, so that the cases of a batch fall together."""

    project_id: int
    status: str
    final_verdict: str
    seen_verdict: str
    flags: tuple[str, ...]
    holds: tuple[str, ...]
    doubts: tuple[str, ...]
    is_overruled: bool
    has_failed: bool
    review_id: int
    created_at: int
    queued_at: int


Census: TypeAlias = Counter[_Standing]

RESULTS, FAILURES = "results", "failures"

_AT_A_TIME = 5_000
_columns_of = attrgetter(*_Standing._fields)
_ADD = (
    f"INSERT INTO {CaseCount._meta.db_table} AS counts (project_id, facet, minute, name, cases) "
    "VALUES (%s, %s, %s, %s, %s) "
    "ON CONFLICT (project_id, facet, minute, name) DO UPDATE SET cases = counts.cases + excluded.cases"
)


@lru_cache(maxsize=64)
def minute_of(moment: datetime) -> int:
    return int(moment.timestamp() // 60)


@contextmanager
def keeping_counts(cases: Callable[[], Iterable[Case]], *, aggregated: bool = False) -> Iterator[None]:
    """Counts what `cases` gives before the block and after it, and stores the difference.

    End the transaction soon after: the counts' rows are shared by all writers, and stay locked until it ends.
    """
    before = _census(cases())
    yield
    if (after := _census(cases())) != before or aggregated:
        _update_counts(before, after, aggregated=aggregated)


def _census(cases: Iterable[Case]) -> Census:
    rows = cases.values_list(*_Standing._fields) if isinstance(cases, QuerySet) else map(_columns_of, cases)
    return Counter(map(_standing, rows))


def _standing(row: tuple[Any, ...]) -> _Standing:
    review, created_at, queued_at = row[-3:]
    return _Standing._make(
        (*row[:-3], bool(review), minute_of(created_at), minute_of(queued_at) if queued_at else 0)
    )


def _update_counts(before: Census, after: Census, *, aggregated: bool = False) -> None:
    moved = after.copy()
    moved.subtract(before)
    projects = Project.with_deleted.filter(pk__in={each.project_id for each in moved})
    kinds = dict(projects.order_by().values_list("pk", "kind"))
    changes: Counter[tuple[int, str, int, str]] = Counter()
    for standing, cases in moved.items():
        for place in _places(standing, kinds[standing.project_id]):
            changes[standing.project_id, *place] += cases
    for standing, cases in after.items() if aggregated else ():
        changes[standing.project_id, Facet.WORK, 0, RESULTS] += cases
        changes[standing.project_id, Facet.WORK, 0, FAILURES] += cases * standing.has_failed
    # One order for all writers, so that none waits for a row while holding a later one.
    if rows := sorted((*place, cases) for place, cases in changes.items() if cases):
        with connection.cursor() as cursor:
            cursor.executemany(_ADD, rows)
        _forget_empty_minutes(rows)


def _forget_empty_minutes(rows: list[tuple[int, str, int, str, int]]) -> None:
    """The queue's age is read from all of its rows, so those of past days must not pile up."""
    if left := [
        (project, minute) for project, facet, minute, _, cases in rows if facet == Facet.QUEUED and cases < 0
    ]:
        projects, minutes = map(set, zip(*left, strict=True))
        CaseCount.objects.filter(
            project__in=projects, facet=Facet.QUEUED, minute__in=minutes, cases=0
        ).delete()


def _places(case: _Standing, kind: str) -> Iterator[tuple[str, int, str]]:
    # A question's answers are too many to chart.
    has_labels = not Kind(kind).spec.has_answers
    yield Facet.STATUS, 0, case.status
    if case.final_verdict:
        yield Facet.VERDICT, 0, case.final_verdict
    yield from ((Facet.FLAG, 0, flag) for flag in case.flags + case.holds)
    if case.status == Status.NEEDS_REVIEW:
        yield Facet.QUEUED, case.queued_at, ""
        yield from ((Facet.REASON, 0, each) for each in case.holds + (() if case.review_id else case.doubts))
    if case.review_id:
        for facet in (Facet.DECIDED, Facet.OVERRULED) if case.is_overruled else (Facet.DECIDED,):
            yield facet, 0, case.seen_verdict if has_labels else ""
    outcome = case.final_verdict if Kind(kind).spec.labels else case.status
    yield Facet.MINUTE, case.created_at, outcome
    yield Facet.HOUR, case.created_at - case.created_at % 60, outcome


@transaction.atomic
def recount(project: Project, progress: Progress = unheeded) -> None:
    """Count from nothing, for cases that were changed behind the desk's back. Nothing else should be running."""
    project.counts.exclude(facet=Facet.WORK).delete()
    counted, last, done, total = Census(), 0, 0, project.cases.count()
    while rows := list(
        project.cases.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)[:_AT_A_TIME]
    ):
        counted.update(_census(project.cases.filter(pk__gt=last, pk__lte=rows[-1])))
        last, done = rows[-1], done + len(rows)
        progress("Counting", done / max(total, done))
    _update_counts(Census(), counted)
