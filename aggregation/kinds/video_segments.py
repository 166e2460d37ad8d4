"""Finding runs of generated frames: a short splice hides behind a majority of authentic ones."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from aggregation.cases import Frame
from aggregation.labels import Verdict
from aggregation.result import Segment


def find_segments(counted: Iterable[Frame], min_frames: int) -> list[Segment]:
    """Source by source. A frame that was left out says nothing, so it neither joins nor ends a run."""
    segments = []
    for frames in _tracks(list(counted)):
        for label, group in groupby(_in_playing_order(frames), key=lambda frame: frame.label):
            if label == Verdict.AI_GENERATED and len(run := list(group)) >= min_frames:
                segments.append(_segment(run))
    return segments


def source_key(source: str) -> str:
    """What the spellings of one source share."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", source).casefold()).strip()


def _tracks(frames: list[Frame]) -> Iterator[list[Frame]]:
    """Each source's frames, however it is spelled. Two spellings that judge the same moment are two sources."""
    keys = {source: source_key(source) for source in sorted({frame.source for frame in frames})}
    by_key: dict[str, list[Frame]] = {key: [] for key in keys.values()}
    for frame in frames:
        by_key[keys[frame.source]].append(frame)
    for track in by_key.values():
        if len(by_key) < len(keys) and _spellings_overlap(track):
            by_spelling = sorted(track, key=lambda frame: frame.source)
            yield from (list(own) for _, own in groupby(by_spelling, key=lambda frame: frame.source))
        else:
            yield track


def _spellings_overlap(track: list[Frame]) -> bool:
    judged: dict[tuple[int | None, float | None], str] = {}
    placed = (frame for frame in track if frame.index is not None or frame.time is not None)
    return any(judged.setdefault((each.index, each.time), each.source) != each.source for each in placed)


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
