"""The overview's charts. Every count carries the address of the list that holds its cases."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlencode

from django.utils.dateformat import format as format_date

from aggregation.labels import Labels
from verdicts.models import Status
from verdicts.usecases.projects.trends import Backlog, Overruling, Period
from verdicts.web.presenters.charts import Cell, Column, ColumnChart, Row, Series
from verdicts.web.wording import counted, status_words, words

_DAY = timedelta(days=1)
_UNITS = {"week": 7 * _DAY, "day": _DAY, "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}
_AGE_LABELS = ["Under an hour", "An hour to a day", "A day to a week", "Over a week"]
_STATUS_TONES = {
    Status.DECIDED: "answer",
    Status.NEEDS_REVIEW: "flag",
    Status.DEFERRED: "uncertain",
    Status.REVIEWED: "supported",
    Status.PENDING: "none",
    Status.FAILED: "refuted",
}


@dataclass(frozen=True)
class Range:
    name: str
    label: str
    span: timedelta | None


RANGES = [
    Range("24h", "24 hours", _DAY),
    Range("7d", "7 days", 7 * _DAY),
    Range("30d", "30 days", 30 * _DAY),
    Range("all", "All", None),
]


@dataclass(frozen=True)
class Rate:
    """`verdict` is the machine's, or empty for all of them."""

    verdict: str
    overruled: Cell
    decided: Cell

    @property
    def share(self) -> float:
        return self.overruled.count / self.decided.count


def range_named(name: str | None) -> Range:
    return next((each for each in RANGES if each.name == name), RANGES[-1])


def arrival_chart(periods: list[Period], labels: Labels, cases_url: str) -> ColumnChart:
    if not labels:
        title, parameter = "Statuses", "status"
        series = {str(name): Series(status_words(name), tone) for name, tone in _STATUS_TONES.items()}
    else:
        title, parameter = "Verdicts", "verdict"
        series = {str(name): Series(labels.spoken(name), name.lower()) for name in labels}
    outcomes = []
    for period in periods:
        during = _link(cases_url, since=period.since, until=period.until)
        cells = [Cell(period.counts[name], f"{during}&{parameter}={name}") for name in series]
        outcomes.append(_column(period, cells))
    axis = f"Arrival (UTC), {_duration(periods[0].until - periods[0].since)} to a bar"
    return ColumnChart("outcomes", title, axis, list(series.values()), outcomes)


def age_rows(queue: Backlog, cases_url: str) -> list[Row]:
    bands = zip(_AGE_LABELS, queue.ages, [*queue.edges, None], [None, *queue.edges], strict=True)
    return [
        Row(
            label,
            count,
            count / (queue.total or 1),
            _link(cases_url, status=Status.NEEDS_REVIEW, queued_since=since, queued_until=until),
        )
        for label, count, since, until in bands
    ]


def reason_rows(queue: Backlog, cases_url: str) -> list[Row]:
    return [
        Row(words(reason), count, count / queue.total, _link(cases_url, reason=reason))
        for reason, count in queue.reasons.most_common()
    ]


def overruling_rows(found: Overruling, labels: Labels, cases_url: str) -> list[Rate]:
    """All decisions, then each verdict's. Answers are too many to list."""
    counts = {"": (found.overruled.total(), found.decided.total())}
    counts |= {name: (found.overruled[name], found.decided[name]) for name in labels}
    return [
        Rate(
            verdict,
            Cell(overruled, _link(cases_url, overruled="true", seen_verdict=verdict)),
            Cell(decided, _link(cases_url, has_decision="true", seen_verdict=verdict)),
        )
        for verdict, (overruled, decided) in counts.items()
        if decided
    ]


def _link(cases_url: str, **filters: str | datetime | None) -> str:
    spelled = {
        name: f"{value:%Y-%m-%dT%H:%M:%SZ}" if isinstance(value, datetime) else value
        for name, value in filters.items()
        if value
    }
    return f"{cases_url}?{urlencode(spelled, safe=':')}"


def _column(period: Period, cells: list[Cell]) -> Column:
    width = period.until - period.since
    label = format_date(period.since, "j M Y, H:i" if width < _DAY else "j M Y")
    tick = "H:i" if width <= _UNITS["hour"] else "j M" if width <= _UNITS["week"] else "M Y"
    return Column(label, format_date(period.since, tick), cells)


def _duration(width: timedelta) -> str:
    return next(counted(width // unit, noun) for noun, unit in _UNITS.items() if width >= unit)
