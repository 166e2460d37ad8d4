"""One point of a video: what each detector said nearest to it, and a picture of it if there is one."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from aggregation.result import Result
from verdicts.models import Case, Frame, Media
from verdicts.web.presenters.frame_columns import FrameColumns, frame_columns_of
from verdicts.web.presenters.remote import Remote, remote_at
from verdicts.web.presenters.rows import Row, exclusions_by_key
from verdicts.web.presenters.timeline import name_of
from verdicts.web.wording import clock

_MAX_DETECTORS = 12


@dataclass(frozen=True)
class Moment:
    at: float
    name: str
    # The frame that was asked for, or the nearest. Each detector's nearest is in `rows`.
    frame: Frame
    rows: list[Row]
    image: Media | None
    remote_image: Remote | None
    remote_key: str


def moment_of(
    case: Case, result: Result | None, *, at: float | None = None, step: int = 0, key: str = ""
) -> Moment:
    """At the frame `key`, else at `at` or one `step` before or after it, else at the start."""
    columns = frame_columns_of(case, result)
    place = columns.place_of(case, key)
    if place is None:
        place = 0 if at is None else _place_from(columns, at, step)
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
    return Moment(
        at=here,
        name=name_of(columns)(here),
        frame=coinciding[0],
        rows=[Row(each, excluded.get(each.key)) for each in sorted(found.values(), key=lambda f: f.source)],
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


def nearest_words(frame: Frame, chosen: Frame) -> str:
    """Where a detector's frame lies, if that is not at the chosen one."""
    if frame.time is not None:
        return "" if frame.time == chosen.time else f"nearest, at {clock(frame.time)}"
    return "" if frame.index in (None, chosen.index) else f"nearest, #{frame.index}"
