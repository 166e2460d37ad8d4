"""A video's frames: the timeline, its segments, and a table of every frame."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from itertools import count
from operator import attrgetter
from typing import Any

from django.http import QueryDict

from aggregation.labels import Verdict
from aggregation.result import Result
from aggregation.weights import confidence_or_one
from verdicts.models import Case, Frame
from verdicts.web.paging import Paged, page_of
from verdicts.web.presenters.rows import exclusions_by_key, with_rows
from verdicts.web.presenters.timeline import LEFT_OUT, Point, axis_for, lane_for
from verdicts.web.wording import verdict_words

FRAMES_PER_PAGE = 25

_LANES_PER_PAGE = 12
_NOTES_PER_PAGE = 12
_LABEL_CHOICES = [(str(label), verdict_words(label)) for label in (*Verdict, LEFT_OUT)]


def present(case: Case, result: Result | None, query: QueryDict) -> dict[str, Any]:
    excluded = exclusions_by_key(result)
    points, is_timed = _points(case, excluded)
    by_source: defaultdict[str, list[Point]] = defaultdict(list)
    for point in points:
        by_source[point.source].append(point)
    axis = axis_for(points, is_timed=is_timed)
    segments = result["segments"] if result else []
    sources = page_of(query, "detectors", sorted(by_source), _LANES_PER_PAGE)
    lanes = [lane_for(source, by_source[source], segments, axis) for source in sources.items]
    table = _table_page(points, query)
    frames = Frame.objects.in_bulk([point.row for point in table.items])
    return {
        "axis": axis,
        "is_timed": is_timed,
        "is_bucketed": any(len(by_source[lane.source]) > len(lane.bars) for lane in lanes),
        "lanes": replace(sources, items=lanes),
        "segments": page_of(query, "segments", segments, _NOTES_PER_PAGE),
        "indicators": page_of(query, "indicators", result["indicators"] if result else [], _NOTES_PER_PAGE),
        "recommendations": page_of(
            query, "advice", result["recommendations"] if result else [], _NOTES_PER_PAGE
        ),
        "frames": with_rows(table, [frames[point.row] for point in table.items], excluded),
        "source_choices": [(source, source) for source in sources.items if source],
        "label_choices": _LABEL_CHOICES,
    }


def _points(case: Case, excluded: Container[str]) -> tuple[list[Point], bool]:
    """In playing order, and whether that is by time. Else it is by index, or by place among a source's frames."""
    frames = Frame.objects.current().filter(case=case).order_by("position")
    rows = list(frames.values_list("time", "index", "source", "label", "confidence", "key", "pk"))
    is_timed = all(row[0] is not None for row in rows)
    is_indexed = all(row[1] is not None for row in rows)
    places: defaultdict[str, count[int]] = defaultdict(count)
    points = [
        Point(
            time if is_timed else index if is_indexed else next(places[source]),
            source,
            label if label and key not in excluded else LEFT_OUT,
            confidence_or_one(confidence),
            key,
            row,
        )
        for time, index, source, label, confidence, key, row in rows
    ]
    return sorted(points, key=attrgetter("at")), is_timed


def _table_page(points: list[Point], query: QueryDict) -> Paged:
    """The frames that the table's filters let through. `frame` names a key whose page is the one to open."""
    if source := query.get("source"):
        points = [point for point in points if point.source == source]
    if label := query.get("label"):
        points = [point for point in points if point.label == label]
    wanted = query.get("frame")
    place = next((place for place, point in enumerate(points) if point.key == wanted), 0) if wanted else 0
    return page_of(query, "frames", points, FRAMES_PER_PAGE, default=place // FRAMES_PER_PAGE + 1)
