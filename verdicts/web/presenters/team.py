"""The team's figures as tables: one for the whole span, and one for each week."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter

from django.urls import reverse
from django.utils.dateformat import format as format_date

from verdicts.usecases.team.estimates import Estimate
from verdicts.usecases.team.figures import Row, TeamFigures
from verdicts.web.wording import counted, percent


@dataclass(frozen=True)
class Cell:
    name: str
    value: str
    detail: str


@dataclass(frozen=True)
class Line:
    person: str
    decided: int
    cases_url: str
    cells: list[Cell]


def team_tables(figures: TeamFigures, slug: str) -> list[tuple[str, list[Line]]]:
    tables = [
        (f"Week of {_day(week)}", [_line(row, week, slug) for row in rows])
        for week, rows in groupby(figures.weeks, attrgetter("week"))
    ]
    if len(tables) > 1:
        tables.insert(
            0, (f"Since {_day(figures.since)}", [_line(row, figures.since, slug) for row in figures.totals])
        )
    return tables


def _day(day: date) -> str:
    return format_date(day, "j M Y")


def _line(row: Row, since: date, slug: str) -> Line:
    query = {"reviewer": row.person, "reviewed_since": str(since)}
    if row.week:
        query["reviewed_until"] = str(since + timedelta(weeks=1))
    cells = [
        _cell("Median time", row.median_seconds, _duration, "case"),
        _cell("Agreement (kappa)", row.kappa, "{:.2f}".format, "pair"),
        _cell("Accuracy on gold", row.accuracy, percent, "case"),
    ]
    return Line(row.person, row.decided, reverse("case-list", args=[slug], query=query), cells)


def _cell(name: str, estimate: Estimate, spell: Callable[[float], str], noun: str) -> Cell:
    basis = counted(estimate.count, noun)
    if estimate.value is None:
        return Cell(name, "–", f"{basis}, all of one verdict" if estimate.count else "")
    if estimate.low is None or estimate.high is None:
        return Cell(name, spell(estimate.value), f"only {basis}")
    return Cell(name, spell(estimate.value), f"{spell(estimate.low)} to {spell(estimate.high)}, from {basis}")


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f}\N{NO-BREAK SPACE}s"
    return (
        f"{seconds / 60:.1f}\N{NO-BREAK SPACE}min"
        if seconds < 7200
        else f"{seconds / 3600:.1f}\N{NO-BREAK SPACE}h"
    )
