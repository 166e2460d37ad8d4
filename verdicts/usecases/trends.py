"""What the overview charts. The database does the counting, in a fixed number of queries."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import chain, count

from django.db import models
from django.db.models import Count, Expression, Max, Min, Q, Value, When

from aggregation.flags import Flag
from aggregation.labels import Kind
from verdicts.models import Case, Project, Status

_A_MONDAY = datetime(2001, 1, 1, tzinfo=UTC)
_WIDTHS = [
    timedelta(minutes=1),
    timedelta(minutes=10),
    timedelta(hours=1),
    timedelta(hours=6),
    timedelta(days=1),
]
_FEWEST_PERIODS, _MOST_PERIODS = 8, 31
_AGES = [timedelta(hours=1), timedelta(days=1), timedelta(weeks=1)]


@dataclass
class Period:
    """The cases that arrived from `since` up to `until`, by final verdict or, for questions, by status."""

    since: datetime
    until: datetime
    counts: Counter[str] = field(default_factory=Counter)
    conflicts: int = 0


@dataclass(frozen=True)
class Backlog:
    """`edges` go back in time, and `ages` counts the waiting cases after, between and before them."""

    edges: list[datetime]
    ages: list[int]
    reasons: Counter[str]
    oldest: Case | None

    @property
    def total(self) -> int:
        return sum(self.ages)


@dataclass(frozen=True)
class Overruling:
    """The decisions that stand, by the machine's latest verdict."""

    decided: Counter[str]
    overruled: Counter[str]


def arrivals(*, project: Project, now: datetime, span: timedelta | None) -> list[Period]:
    """The last `span`, or with none, the time from the first case to the latest."""
    if span:
        periods = _periods(now - span, now)
    else:
        ends = project.cases.aggregate(first=Min("created_at"), last=Max("created_at"))
        periods = _periods(ends["first"] or now, ends["last"] or now)
    periods_back = periods[::-1]
    groups = (
        project.cases.filter(created_at__gte=periods[0].since, created_at__lt=periods[-1].until)
        .annotate(place=_place("created_at", [period.since for period in periods_back]))
        .values_list("place", "status" if project.kind == Kind.QUESTION else "final_verdict", "flags")
    )
    for place, name, flags, cases in groups.annotate(cases=Count("*")):
        periods_back[place].counts[name] += cases
        periods_back[place].conflicts += cases * (Flag.CONFLICT in flags)
    return periods


def backlog(*, project: Project, now: datetime) -> Backlog:
    waiting = project.cases.filter(status=Status.NEEDS_REVIEW)
    edges = [now - age for age in _AGES]
    ages, reasons = [0] * (len(edges) + 1), Counter[str]()
    groups = waiting.annotate(place=_place("queued_at", edges), is_undecided=Q(review=None)).values_list(
        "place", "is_undecided", "holds", "doubts"
    )
    for place, is_undecided, holds, doubts, cases in groups.annotate(cases=Count("*")):
        ages[place] += cases
        reasons.update(dict.fromkeys(holds + doubts if is_undecided else holds, cases))
    oldest = waiting.defer("search_text", "metadata").order_by("queued_at", "pk").first()
    return Backlog(edges, ages, reasons, oldest)


def overruling(*, project: Project) -> Overruling:
    found = Overruling(Counter(), Counter())
    groups = project.cases.filter(review__isnull=False).values_list("verdict", "is_overruled")
    for verdict, is_overruled, cases in groups.annotate(cases=Count("*")):
        found.decided[verdict] += cases
        found.overruled[verdict] += cases * is_overruled
    return found


def _periods(first: datetime, last: datetime) -> list[Period]:
    """Equal periods on round times, as narrow as will fit. Empty ones lead up to a short burst."""
    widths = chain(_WIDTHS, (timedelta(weeks=weeks) for weeks in count(1)))
    width = next(each for each in widths if (last - first) / each <= _MOST_PERIODS - 1)
    start, end = (first - _A_MONDAY) // width, (last - _A_MONDAY) // width + 1
    numbers = range(min(start, end - _FEWEST_PERIODS), end)
    return [Period(_A_MONDAY + width * number, _A_MONDAY + width * (number + 1)) for number in numbers]


def _place(column: str, edges: list[datetime]) -> Expression:
    """How many of the falling `edges` a time lies before. SQLite would call Python for each row to truncate it."""
    steps = (When(Q((f"{column}__gte", edge)), then=Value(place)) for place, edge in enumerate(edges))
    return models.Case(*steps, default=Value(len(edges)))
