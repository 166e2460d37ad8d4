"""One point of a video: what each detector said nearest to it, and a picture of it if there is one."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from aggregation.result import Result
from verdicts.models import Case, Frame, Media
from verdicts.web.presenters.frame_columns import FrameColumns, frame_columns_of
from verdicts.web.presenters.remote import Remote, remote_at
from verdicts.web.presenters.rows import Row, exclusions_by_key
from verdicts.web.presenters.timeline import frame_name

_MAX_DETECTORS = 12


@dataclass(frozen=True)
class Moment:
    at: float
    name: str
    line: int
    # The frame that was asked for, or the nearest. Each detector's nearest is in `rows`.
    frame: Frame
    # Each comes with the name of its own point.
    rows: list[tuple[Row, str]]
    image: Media | None
    remote_image: Remote | None
    remote_key: str


class MomentQuery(forms.Form):
    at = forms.FloatField(required=False)
    step = forms.IntegerField(required=False)
    frame = forms.CharField(required=False, strip=False)


def asked_in(query: QueryDict) -> dict[str, Any]:
    """As with page numbers, a value that makes no sense counts as absent."""
    form = MomentQuery(query)
    form.is_valid()
    return form.cleaned_data


def moment_asked(case: Case, result: Result | None, query: QueryDict) -> Moment:
    """At the key `frame`, else at `at` or one `step` before or after it, else at the start."""
    columns = frame_columns_of(case, result)
    asked = asked_in(query)
    place, at = columns.place_of(case, asked.get("frame", "")), asked.get("at")
    if place is None:
        place = 0 if at is None else _place_from(columns, at, asked.get("step") or 0)
    here = columns.at[place]
    nearest = (place if place in track else columns.nearest(track, here) for track in columns.tracks.values())
    shown = sorted(nearest, key=lambda each: (each != place, abs(columns.at[each] - here)))[:_MAX_DETECTORS]
    found = Frame.objects.in_bulk([columns.rows[each] for each in shown])
    # A picture from another point would mislead, so only the frames at this very one can lend theirs.
    coinciding = [found[columns.rows[each]] for each in shown if columns.at[each] == here]
    uploads = case.media.filter(frame_key__in=[frame.key for frame in coinciding]).order_by("pk")
    images = {media.frame_key: media for media in uploads}
    image = next((images[frame.key] for frame in coinciding if frame.key in images), None)
    linked = next((frame for frame in coinciding if remote_at(frame.image_url)), coinciding[0])
    excluded = exclusions_by_key(result)
    frames = ((found[columns.rows[each]], frame_name(columns, each)) for each in shown)
    rows = [(Row(frame, excluded.get(frame.key)), name) for frame, name in frames]
    return Moment(
        at=here,
        name=frame_name(columns, place),
        line=columns.lines[place],
        frame=coinciding[0],
        rows=sorted(rows, key=lambda each: each[0].judgment.source),
        image=image,
        remote_image=None if image else remote_at(linked.image_url),
        remote_key=linked.key,
    )


def _place_from(columns: FrameColumns, at: float, step: int) -> int:
    if step > 0:
        return min(bisect_right(columns.at, at), len(columns.at) - 1)
    if step < 0:
        return max(bisect_left(columns.at, at) - 1, 0)
    return columns.nearest(range(len(columns.at)), at)
