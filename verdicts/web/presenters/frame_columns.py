"""A video's frames in playing order, as columns. Reading 100,000 rows is slow, so it is done once per revision."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from django.core.cache.backends.locmem import LocMemCache

from aggregation.labels import Verdict
from aggregation.result import Result
from aggregation.voting.weights import confidence_or_one
from verdicts.models import Case, Frame
from verdicts.web.presenters.rows import exclusions_by_key

LEFT_OUT = "LEFT_OUT"
LABELS = (*map(str, Verdict), LEFT_OUT)

# The longest video takes 4 MB here.
_kept = LocMemCache("reels", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 32}})


@dataclass(frozen=True)
class FrameColumns:
    """A frame's place is its number in playing order, and the columns are indexed by it."""

    # Whether `at` is a time. Else it is an index, or the frame's number among its source's.
    is_timed: bool
    at: Sequence[float]
    # Indexes into `LABELS`.
    labels: bytes
    confidences: Sequence[float]
    rows: Sequence[int]
    # Its line in the grid. A detector that judged one point twice starts another line there.
    lines: Sequence[int]
    points: int
    # How many sources gave no confidence at all.
    silent_sources: int
    # Each source's places, and where each of its segments starts and ends.
    tracks: dict[str, Sequence[int]]
    segments: dict[str, list[tuple[float, float]]]

    def nearest(self, places: Sequence[int], at: float) -> int:
        after = bisect_left(places, at, key=self.at.__getitem__)
        return min(places[max(0, after - 1) : after + 1], key=lambda place: abs(self.at[place] - at))

    def place_of(self, case: Case, key: str) -> int | None:
        if not key or "\x00" in key:
            return None
        row = Frame.objects.current().filter(case=case, key=key).values_list("pk", flat=True).first()
        return self.rows.index(row) if row in self.rows else None


def frame_columns_of(case: Case, result: Result | None) -> FrameColumns:
    # The time tells apart two cases that had the same number, as after a restore.
    name = f"{case.pk}:{case.created_at.timestamp()}:{case.revision}:{result is not None}"
    columns: FrameColumns | None = _kept.get(name)
    if columns is None:
        _kept.set(name, columns := _read(case, result))
    return columns


def _read(case: Case, result: Result | None) -> FrameColumns:
    frames = Frame.objects.current().filter(case=case).order_by("position")
    found = frames.values_list("time", "index", "source", "label", "confidence", "key", "pk")
    times, indexes, sources, labels, confidences, keys, rows = zip(*found, strict=True)
    at = times if None not in times else indexes if None not in indexes else _numbered(sources)
    spots = list(zip(at, _numbered(list(zip(sources, at, strict=True))), strict=True))
    order = sorted(range(len(at)), key=spots.__getitem__)
    changes = (spots[earlier] != spots[later] for earlier, later in pairwise(order))
    confident = {source for source, each in zip(sources, confidences, strict=True) if each is not None}
    tracks: defaultdict[str, list[int]] = defaultdict(list)
    for place, n in enumerate(order):
        tracks[sources[n]].append(place)
    excluded, codes = exclusions_by_key(result), {label: code for code, label in enumerate(LABELS)}
    return FrameColumns(
        is_timed=at is times,
        at=array("d", [at[n] for n in order]),
        labels=bytes(
            [codes[labels[n] if labels[n] and keys[n] not in excluded else LEFT_OUT] for n in order]
        ),
        confidences=array("d", [confidence_or_one(confidences[n]) for n in order]),
        rows=array("q", [rows[n] for n in order]),
        lines=array("i", accumulate(changes, initial=0)),
        points=len(set(at)),
        silent_sources=len(tracks) - len(confident),
        tracks={source: array("i", tracks[source]) for source in sorted(tracks)},
        segments=_segments(result, keys, at),
    )


def _numbered(values: Sequence[Hashable]) -> list[int]:
    """How often each has come before."""
    seen: dict[Hashable, int] = {}
    numbers = []
    for value in values:
        numbers.append(number := seen.get(value, 0))
        seen[value] = number + 1
    return numbers


def _segments(
    result: Result | None, keys: Sequence[str], at: Sequence[float]
) -> dict[str, list[tuple[float, float]]]:
    if not result or not result["segments"]:
        return {}
    at_key = dict(zip(keys, at, strict=True))
    spans: dict[str, list[tuple[float, float]]] = {}
    for each in result["segments"]:
        # A key is missing if the case was replaced while this page was being made.
        if each["start_key"] in at_key and each["end_key"] in at_key:
            spans.setdefault(each["source"], []).append((at_key[each["start_key"]], at_key[each["end_key"]]))
    return spans
