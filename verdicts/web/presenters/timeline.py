"""A video's frames on one axis, a lane for each detector. Frames share a bar when there are too many to draw."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from aggregation.labels import Verdict, spoken
from verdicts.web.presenters.frame_columns import LABELS, FrameColumns
from verdicts.web.wording import clock, counted

MAX_BARS = 120

_MAX_TICKS = 5
# A lane is 44 units high. Generated frames rise from its middle line and authentic ones hang from it.
_MIDDLE, _REACH = 24, 18
# One generated frame among a thousand must still show.
_LEAST_HEIGHT = 3


class Mark(NamedTuple):
    label: str
    y: float
    height: float


@dataclass(frozen=True)
class Bar:
    slot: int
    title: str
    marks: list[Mark]


@dataclass(frozen=True)
class Lane:
    source: str
    tally: str
    bars: list[Bar]
    # Each segment's first slot, and how many slots it covers.
    segments: list[tuple[int, int]]


@dataclass(frozen=True)
class Axis:
    start: float
    end: float
    slots: int
    name: Callable[[float], str]

    def slot_of(self, at: float) -> int:
        return round((at - self.start) / (self.end - self.start) * (self.slots - 1)) if self.slots > 1 else 0

    @property
    def ticks(self) -> list[str]:
        steps, length = min(_MAX_TICKS, self.slots) - 1, self.end - self.start
        digits = 0 if length >= 20 else 1 if length >= 2 else 2
        return [self.name(round(self.start + length * (n / (steps or 1)), digits)) for n in range(steps + 1)]


def name_of(columns: FrameColumns) -> Callable[[float], str]:
    return clock if columns.is_timed else "#{:,.0f}".format


def frame_name(columns: FrameColumns, place: int) -> str:
    return name_of(columns)(columns.at[place])


def axis_for(columns: FrameColumns) -> Axis:
    start, end = columns.at[0], columns.at[-1]
    step = median_low(
        [later - earlier for earlier, later in pairwise(columns.at) if later > earlier] or [1.0]
    )
    slots = round(min((end - start) / step, MAX_BARS - 1)) + 1
    return Axis(start, end, slots, name_of(columns))


def lane_for(source: str, columns: FrameColumns, axis: Axis) -> Lane:
    def slot_of(place: int) -> int:
        return axis.slot_of(columns.at[place])

    places, bars, first = columns.tracks[source], [], 0
    while first < len(places):
        slot = slot_of(places[first])
        stop = bisect_right(places, slot, first, key=slot_of)
        bars.append(_bar(slot, places[first:stop], columns, axis))
        first = stop
    spans = {tuple(sorted(map(axis.slot_of, ends))) for ends in columns.segments.get(source, ())}
    return Lane(
        source, _tally(places, columns), bars, sorted((left, right - left + 1) for left, right in spans)
    )


def _bar(slot: int, places: Sequence[int], columns: FrameColumns, axis: Axis) -> Bar:
    weights: defaultdict[int, float] = defaultdict(float)
    for place in places:
        weights[columns.labels[place]] += columns.confidences[place]
    marks = [_mark(LABELS[code], weight / len(places)) for code, weight in weights.items()]
    when = " to ".join(dict.fromkeys([axis.name(columns.at[places[0]]), axis.name(columns.at[places[-1]])]))
    return Bar(slot, f"{when}: {_tally(places, columns)}", marks)


def _mark(label: str, strength: float) -> Mark:
    height = round(max(_LEAST_HEIGHT, strength * _REACH), 1)
    if label == Verdict.AI_GENERATED:
        return Mark(label, round(_MIDDLE - 0.5 - height, 1), height)
    if label == Verdict.AUTHENTIC:
        return Mark(label, _MIDDLE + 0.5, height)
    return Mark(label, _MIDDLE - 3, 6)


def _tally(places: Sequence[int], columns: FrameColumns) -> str:
    counts = Counter(map(columns.labels.__getitem__, places))
    parts = [f"{count:,} {spoken(LABELS[code])}" for code, count in sorted(counts.items())]
    return f"{counted(len(places), 'frame')}: {', '.join(parts)}"
