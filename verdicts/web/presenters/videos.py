"""A video's frames: the viewer, the timeline, its segments, and the grid of its frames."""

from dataclasses import replace
from typing import Any

from django.http import QueryDict

from aggregation.labels import spoken
from aggregation.limits import MAX_FILE_BYTES
from aggregation.result import Result, Segment
from verdicts.models import Case
from verdicts.usecases.store.media import TOO_LARGE, video_of
from verdicts.web.paging import page_of
from verdicts.web.presenters.frame_columns import LABELS, FrameColumns, frame_columns_of
from verdicts.web.presenters.frame_grid import grid_of
from verdicts.web.presenters.moments import moment_asked
from verdicts.web.presenters.remote import remote_at
from verdicts.web.presenters.timeline import axis_for, lane_for
from verdicts.web.wording import clock, counted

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
    return {
        # The player is not among them, so that it plays on while the page is brought up to date.
        "regions": "#lanes,#below-the-timeline",
        "axis": axis,
        "is_timed": columns.is_timed,
        "is_bucketed": any(len(columns.tracks[lane.source]) > len(lane.bars) for lane in lanes),
        "lanes": replace(sources, items=lanes),
        "segments": page_of(query, "segments", result["segments"] if result else [], _NOTES_PER_PAGE),
        "indicators": page_of(query, "indicators", result["indicators"] if result else [], _NOTES_PER_PAGE),
        "recommendations": page_of(
            query, "advice", result["recommendations"] if result else [], _NOTES_PER_PAGE
        ),
        "frames": grid_of(case, columns, sources.items, query),
        "voters": _voters(case, columns) if result else "",
        "label_choices": _LABEL_CHOICES,
        "moment": moment_asked(case, result, query),
        "remote_video": remote_at(case.media_url),
        **_upload(case),
    }


def _voters(case: Case, columns: FrameColumns) -> str:
    detectors, silent = len(columns.tracks), columns.silent_sources
    told = f"{counted(detectors, 'detector')} judged {counted(columns.points, 'frame')}"
    if case.judgment_count != columns.points:
        told += f", in {counted(case.judgment_count, 'judgment')}"
    if not silent:
        return f"{told}."
    who = f"{silent:,} of the detectors" if silent < detectors else "It" if silent == 1 else "They"
    return f"{told}. {who} gave no confidence."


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
