"""Finding runs of generated frames: a short splice hides behind a majority of authentic ones."""

from collections.abc import Iterable
from itertools import groupby

from aggregation.cases import Frame
from aggregation.labels import Verdict
from aggregation.result import Segment


def find_segments(counted: Iterable[Frame], min_frames: int) -> list[Segment]:
    """Source by source. A frame that was left out says nothing, so it neither joins nor ends a run."""
    by_source: dict[str, list[Frame]] = {}
    for frame in counted:
        by_source.setdefault(frame.source, []).append(frame)
    segments = []
    for source in sorted(by_source):
        for label, group in groupby(_in_playing_order(by_source[source]), key=lambda frame: frame.label):
            if label == Verdict.AI_GENERATED and len(run := list(group)) >= min_frames:
                segments.append(_segment(run))
    return segments


def _in_playing_order(frames: list[Frame]) -> list[Frame]:
    """By time, then index, then position, of which the first two are used only if every frame has them."""
    if all(frame.index is not None for frame in frames):
        frames = sorted(frames, key=lambda frame: frame.index or 0)
    if all(frame.time is not None for frame in frames):
        frames = sorted(frames, key=lambda frame: frame.time or 0.0)
    return frames


def _segment(run: list[Frame]) -> Segment:
    first, last = run[0], run[-1]
    return {
        "source": first.source,
        "frames": len(run),
        "start_key": first.key,
        "end_key": last.key,
        "start_index": first.index,
        "end_index": last.index,
        "start_time": first.time,
        "end_time": last.time,
    }
