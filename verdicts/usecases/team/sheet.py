"""The team's figures as a spreadsheet, with a row for each week and person."""

from collections.abc import Iterator

from aggregation.errors import InvalidInput
from aggregation.text import quote
from verdicts.formats.spreadsheets import Cell, csv_chunks, xlsx_chunks
from verdicts.usecases.team.figures import Row, TeamFigures

WRITERS = {"xlsx": xlsx_chunks, "csv": csv_chunks}
# Each figure, with the name of what it rests on.
_FIGURES = {"median_seconds": "timed", "kappa": "reviewed_twice", "accuracy": "with_gold"}
_HEADER = (
    *("week", "person", "decided"),
    *(column for name, count in _FIGURES.items() for column in (name, f"{name}_low", f"{name}_high", count)),
)


def team_sheet(figures: TeamFigures, format: str) -> Iterator[bytes]:
    if format not in WRITERS:
        raise InvalidInput.at("format", f"{quote(format)} is not one of {', '.join(WRITERS)}")
    return WRITERS[format](_HEADER, map(_cells, figures.weeks))


def _cells(row: Row) -> list[Cell]:
    estimates = (getattr(row, name) for name in _FIGURES)
    numbers = (number for each in estimates for number in (each.value, each.low, each.high, each.count))
    return [str(row.week), row.person, row.decided, *numbers]
