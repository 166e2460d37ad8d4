"""What the overview charts. It is read from the running counts."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import chain, count, pairwise

from django.db.models import F, Q, Sum

from verdicts.models import Case, Facet, Project
from verdicts.usecases.projects.stats import counts_of
from verdicts.usecases.store.case_counts import minute_of

_EPOCH, _MINUTE = datetime(1970, 1, 1, tzinfo=UTC), timedelta(minutes=1)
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
    """The decisions that stand, by the machine's verdict that the reviewer saw."""

    decided: Counter[str]
    overruled: Counter[str]


def arrivals(*, project: Project, now: datetime, span: timedelta | None) -> list[Period]:
    """The last `span`, or with none, the time from the first case to the latest."""
    if span:
        periods = _periods(now - span, now)
    else:
        minutes = project.counts.filter(facet=Facet.MINUTE, cases__gt=0).order_by("minute")
        ends = (minutes.first(), minutes.last())
        periods = _periods(*(_EPOCH + _MINUTE * end.minute if end else now for end in ends))
    first, width = minute_of(periods[0].since), (periods[0].until - periods[0].since) // _MINUTE
    rows = project.counts.filter(
        facet=Facet.MINUTE if width < 60 else Facet.HOUR,
        minute__gte=first,
        minute__lt=first + width * len(periods),
    )
    groups = rows.annotate(place=(F("minute") - first) / width).values_list("place", "name")
    for place, name, cases in groups.annotate(total=Sum("cases")):
        periods[place].counts[name] = cases
    return periods


def backlog(*, project: Project, now: datetime) -> Backlog:
    edges = [now.replace(second=0, microsecond=0) - age for age in _AGES]
    sums = {
        f"since_{place}": Sum("cases", filter=Q(minute__gte=minute_of(edge)), default=0)
        for place, edge in enumerate(edges)
    }
    since = project.counts.filter(facet=Facet.QUEUED).aggregate(**sums, ever=Sum("cases", default=0))
    ages = [older - newer for newer, older in pairwise([0, *since.values()])]
    oldest = project.cases.waiting().defer("search_text", "metadata").order_by("queued_at", "pk").first()
    return Backlog(edges, ages, counts_of(project, Facet.REASON), oldest)


def overruling(*, project: Project) -> Overruling:
    return Overruling(counts_of(project, Facet.DECIDED), counts_of(project, Facet.OVERRULED))


def _periods(first: datetime, last: datetime) -> list[Period]:
    """Equal periods on round times, as narrow as will fit. Empty ones lead up to a short burst."""
    widths = chain(_WIDTHS, (timedelta(weeks=weeks) for weeks in count(1)))
    width = next(each for each in widths if (last - first) / each <= _MOST_PERIODS - 1)
    start, end = (first - _A_MONDAY) // width, (last - _A_MONDAY) // width + 1
    numbers = range(min(start, end - _FEWEST_PERIODS), end)
    return [Period(_A_MONDAY + width * number, _A_MONDAY + width * (number + 1)) for number in numbers]
