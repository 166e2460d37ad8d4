"""A video's judgments as a grid: a line for each frame, and a column for each detector."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.http import QueryDict

from verdicts.models import Case, Frame
from verdicts.web.paging import Paged, page_of
from verdicts.web.presenters.frame_columns import LABELS, LEFT_OUT, FrameColumns
from verdicts.web.presenters.timeline import frame_name

LINES_PER_PAGE = 25


@dataclass(frozen=True)
class Cell:
    frame: Frame
    is_left_out: bool


@dataclass(frozen=True)
class Line:
    """A cell is None where its detector did not judge the frame."""

    number: int
    name: str
    key: str
    cells: list[Cell | None]


def grid_of(case: Case, columns: FrameColumns, sources: Sequence[str], query: QueryDict) -> Paged:
    """Only one page of it is read from the database. `frame` names a key whose page is the one to open."""
    tracks = [columns.tracks[source] for source in sources]
    numbers = _line_numbers(columns, tracks, query.get("label", ""))
    wanted = columns.place_of(case, query.get("frame", ""))
    before = 0 if wanted is None else bisect_left(numbers, columns.lines[wanted])
    page = page_of(query, "frames", numbers, LINES_PER_PAGE, default=before // LINES_PER_PAGE + 1)
    places = {number: [_place_on(number, track, columns) for track in tracks] for number in page.items}
    rows = [columns.rows[place] for line in places.values() for place in line if place is not None]
    frames = Frame.objects.only("key", "label", "confidence", "added_in", "reasoning").in_bulk(rows)

    def line(number: int) -> Line:
        cells = [
            None
            if place is None
            else Cell(frames[columns.rows[place]], LABELS[columns.labels[place]] == LEFT_OUT)
            for place in places[number]
        ]
        first = next(place for place in places[number] if place is not None)
        return Line(number, frame_name(columns, first), frames[columns.rows[first]].key, cells)

    return replace(page, items=[line(number) for number in page.items])


def _line_numbers(columns: FrameColumns, tracks: Sequence[Sequence[int]], label: str) -> Sequence[int]:
    """The lines on which one of these detectors gave that label, or any."""
    if not label and len(tracks) == len(columns.tracks):
        return range(columns.lines[-1] + 1)
    codes = {code for code, name in enumerate(LABELS) if label in ("", name)}
    return sorted(
        {columns.lines[place] for track in tracks for place in track if columns.labels[place] in codes}
    )


def _place_on(line: int, track: Sequence[int], columns: FrameColumns) -> int | None:
    found = bisect_left(track, line, key=columns.lines.__getitem__)
    return track[found] if found < len(track) and columns.lines[track[found]] == line else None
