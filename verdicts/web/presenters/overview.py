"""A project's counts, as figures that link to their cases."""

from dataclasses import dataclass
from itertools import islice

from verdicts.models import Status
from verdicts.usecases.projects.stats import Stats

ANSWERS_SHOWN = 8
_ALWAYS_SHOWN = (Status.NEEDS_REVIEW, Status.DECIDED)


@dataclass(frozen=True)
class Figure:
    """`name` is the value of the filter that finds its cases, and `share` is of all the project's cases."""

    name: str
    count: int
    share: float


def status_figures(stats: Stats) -> list[Figure]:
    names = dict.fromkeys([*_ALWAYS_SHOWN, *(name for name, count in stats.statuses.items() if count)])
    return [_figure(str(name), stats.statuses[name], stats) for name in names]


def verdict_figures(stats: Stats) -> list[Figure]:
    return [_figure(name, count, stats) for name, count in islice(stats.verdicts.items(), ANSWERS_SHOWN)]


def _figure(name: str, count: int, stats: Stats) -> Figure:
    return Figure(name, count, count / stats.total if count else 0.0)
