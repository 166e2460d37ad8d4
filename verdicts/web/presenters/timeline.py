"""A video's frames on one axis, a lane for each detector. Frames share a bar when there are too many to draw."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple, cast

from aggregation.labels import Verdict
from aggregation.result import Segment
from verdicts.web.wording import clock, counted, verdict_words

MAX_BARS = 120
LEFT_OUT = "LEFT_OUT"

_MAX_TICKS = 5
# A lane is 44 units high. Generated frames rise from its middle line and authentic ones hang from it.
_MIDDLE, _REACH = 24, 18
# One generated frame among a thousand must still show.
_LEAST_HEIGHT = 3


class Point(NamedTuple):
    """A frame, reduced to what places and colours it. `at` is its place on the axis."""

    at: float
    source: str
    label: str
    confidence: float
    key: str
    row: int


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


def axis_for(points: Sequence[Point], *, is_timed: bool) -> Axis:
    places = sorted({point.at for point in points})
    start, end = places[0], places[-1]
    step = median_low([later - earlier for earlier, later in pairwise(places)] or [1.0])
    slots = round(min((end - start) / step, MAX_BARS - 1)) + 1
    return Axis(start, end, slots, clock if is_timed else "#{:,.0f}".format)


def lane_for(source: str, points: Sequence[Point], segments: Sequence[Segment], axis: Axis) -> Lane:
    by_slot: defaultdict[int, list[Point]] = defaultdict(list)
    slot_of_key = {}
    for point in points:
        slot_of_key[point.key] = slot = axis.slot_of(point.at)
        by_slot[slot].append(point)
    ends = {
        (slot_of_key.get(each["start_key"]), slot_of_key.get(each["end_key"]))
        for each in segments
        if each["source"] == source
    }
    spans = [sorted(cast(tuple[int, int], pair)) for pair in ends if None not in pair]
    bars = [_bar(slot, members, axis) for slot, members in by_slot.items()]
    return Lane(source, _tally(points), bars, sorted((first, last - first + 1) for first, last in spans))


def _bar(slot: int, points: Sequence[Point], axis: Axis) -> Bar:
    weights: defaultdict[str, float] = defaultdict(float)
    for point in points:
        weights[point.label] += point.confidence
    marks = [_mark(label, weight / len(points)) for label, weight in weights.items()]
    place = " to ".join(dict.fromkeys([axis.name(points[0].at), axis.name(points[-1].at)]))
    return Bar(slot, f"{place}: {_tally(points)}", marks)


def _mark(label: str, strength: float) -> Mark:
    height = round(max(_LEAST_HEIGHT, strength * _REACH), 1)
    if label == Verdict.AI_GENERATED:
        return Mark(label, round(_MIDDLE - 0.5 - height, 1), height)
    if label == Verdict.AUTHENTIC:
        return Mark(label, _MIDDLE + 0.5, height)
    return Mark(label, _MIDDLE - 3, 6)


def _tally(points: Sequence[Point]) -> str:
    counts = Counter(point.label for point in points)
    parts = [f"{count:,} {verdict_words(label)}" for label, count in sorted(counts.items())]
    return f"{counted(len(points), 'frame')}: {', '.join(parts)}"
