"""A video's frames: the viewer, the timeline, its segments, and a table of every frame."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.http import QueryDict

from aggregation.labels import spoken
from aggregation.limits import MAX_FILE_BYTES
from aggregation.result import Result, Segment
from verdicts.models import Case, Frame
from verdicts.usecases.store.media import TOO_LARGE, video_of
from verdicts.web.paging import Paged, page_of
from verdicts.web.presenters.frame_columns import LABELS, FrameColumns, frame_columns_of
from verdicts.web.presenters.moments import moment_of
from verdicts.web.presenters.remote import remote_at
from verdicts.web.presenters.rows import exclusions_by_key, with_rows
from verdicts.web.presenters.timeline import axis_for, lane_for
from verdicts.web.wording import clock

FRAMES_PER_PAGE = 25

_LANES_PER_PAGE = 12
_NOTES_PER_PAGE = 12
_LABEL_CHOICES = [(label, spoken(label)) for label in LABELS]


def present(case: Case, result: Result | None, query: QueryDict) -> dict[str, Any]:
    if not case.judgment_count:
        return _upload(case)
    columns = frame_columns_of(case, result)
    axis = axis_for(columns)
    sources = page_of(query, "detectors", list(columns.tracks), _LANES_PER_PAGE)
    lanes = [lane_for(source, columns, axis) for source in sources.items]
    table = _table_page(case, columns, query)
    rows = [columns.rows[place] for place in table.items]
    frames = Frame.objects.in_bulk(rows)
    return {
        "axis": axis,
        "is_timed": columns.is_timed,
        "is_bucketed": any(len(columns.tracks[lane.source]) > len(lane.bars) for lane in lanes),
        "lanes": replace(sources, items=lanes),
        "segments": page_of(query, "segments", result["segments"] if result else [], _NOTES_PER_PAGE),
        "indicators": page_of(query, "indicators", result["indicators"] if result else [], _NOTES_PER_PAGE),
        "recommendations": page_of(
            query, "advice", result["recommendations"] if result else [], _NOTES_PER_PAGE
        ),
        "frames": with_rows(table, [frames[row] for row in rows], exclusions_by_key(result)),
        "source_choices": [(source, source) for source in sources.items if source],
        "label_choices": _LABEL_CHOICES,
        "moment": moment_of(case, result, key=query.get("frame", "")),
        "remote_video": remote_at(case.media_url),
        **_upload(case),
    }


def _upload(case: Case) -> dict[str, Any]:
    return {
        "video": video_of(case),
        "upload_limit": {"bytes": MAX_FILE_BYTES, "refusal": f"This file {TOO_LARGE}."},
    }


def span_of(segment: Segment, is_timed: bool) -> str:
    times, numbers = (
        (segment["start_time"], segment["end_time"]),
        (segment["start_index"], segment["end_index"]),
    )
    if is_timed:
        return "–".join(clock(time or 0) for time in times)
    return f"From key {segment['start_key']}" if None in numbers else "#{:,}–{:,}".format(*numbers)


def _table_page(case: Case, columns: FrameColumns, query: QueryDict) -> Paged:
    """The places that the table's filters let through. `frame` names a key whose page is the one to open."""
    places: Sequence[int] = range(len(columns.at))
    if source := query.get("source"):
        places = columns.tracks.get(source, ())
    if label := query.get("label"):
        places = [place for place in places if LABELS[columns.labels[place]] == label]
    wanted = columns.place_of(case, query.get("frame", ""))
    before = places.index(wanted) if wanted is not None and wanted in places else 0
    return page_of(query, "frames", places, FRAMES_PER_PAGE, default=before // FRAMES_PER_PAGE + 1)
