"""Labelled cases as one sparse matrix, with a row for each possible verdict and a column for each weight."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aggregation.labels import Kind
from aggregation.learning.model import MAX_SOURCES, weight_names
from aggregation.learning.signals import Signal, count_voices

Vector: TypeAlias = NDArray[np.float64]
# A source, or None for all of them, and the name of a weight.
Column: TypeAlias = tuple[str | None, str]

# A source in fewer cases than this is treated like any other.
_MIN_APPEARANCES = 10
_OWN_READINGS = ("vote", "score", "log_odds")


class Lesson(NamedTuple):
    """One labelled case: its readings, added up by option and source, and the options that are right."""

    readings: dict[tuple[str, str | None], tuple[float, ...]]
    right: frozenset[str]
    voices: int


def make_lesson(kind: Kind, signals: Iterable[Signal], right: Iterable[str]) -> Lesson:
    signals = list(signals)
    groups: dict[tuple[str, str | None], list[list[float]]] = defaultdict(list)
    for option, readings, _, source in signals:
        groups[option, source].append([readings.get(name, 0.0) for name in kind.spec.readings])
    sums = {
        place: tuple(rows[0] if len(rows) == 1 else map(fsum, zip(*rows, strict=True)))
        for place, rows in groups.items()
    }
    return Lesson(sums, frozenset(right), count_voices(kind, signals))


@dataclass(frozen=True)
class Design:
    matrix: "csr_array[np.float64, tuple[int, int]]"
    # For each row, its case's number (ascending from 0) and its part of that case's truth.
    cases: NDArray[np.intp]
    truth: Vector

    def only(self, kept: NDArray[np.bool_]) -> Self:
        """The cases that `kept` marks, numbered afresh."""
        rows = np.flatnonzero(kept[self.cases])
        return type(self)(self.matrix[rows], np.cumsum(kept)[self.cases[rows]] - 1, self.truth[rows])


def choose_columns(kind: Kind, lessons: Sequence[Lesson]) -> list[Column]:
    """Every shared weight, and a few of its own for each of the commonest sources."""
    seen = Counter(
        source for lesson in lessons for source in {each for _, each in lesson.readings if each is not None}
    )
    common = sorted(seen, key=lambda source: (-seen[source], source))[:MAX_SOURCES]
    own = [name for name in _OWN_READINGS if name in kind.spec.readings]
    own += [f"presence:{verdict}" for verdict in kind.spec.labels]
    columns: list[Column] = [(None, name) for name in weight_names(kind)]
    # A source that is the only one cannot differ from the rest.
    if len(seen) > 1:
        columns += [(source, name) for source in common if seen[source] >= _MIN_APPEARANCES for name in own]
    return columns


def build_design(kind: Kind, lessons: Sequence[Lesson], columns: Sequence[Column]) -> Design:
    cases: list[int] = []
    truth: list[float] = []
    groups: dict[tuple[str | None, str], tuple[list[int], list[tuple[float, ...]]]] = defaultdict(
        lambda: ([], [])
    )
    known = {source for source, _ in columns}
    for number, lesson in enumerate(lessons):
        options = sorted({option for option, _ in lesson.readings})
        row_of = {option: row for row, option in enumerate(options, len(cases))}
        cases += [number] * len(options)
        truth += [(option in lesson.right) / len(lesson.right) for option in options]
        for (option, source), values in lesson.readings.items():
            rows, readings = groups[source if source in known else None, option if kind.spec.labels else ""]
            rows.append(row_of[option])
            readings.append(values)
    matrix = csr_array((len(cases), len(columns)))
    for (source, verdict), (rows, readings) in sorted(groups.items(), key=lambda group: repr(group[0])):
        places = csr_array((np.ones(len(rows)), (rows, np.arange(len(rows)))), shape=(len(cases), len(rows)))
        matrix = matrix + places @ csr_array(np.array(readings)) @ _routing(kind, source, verdict, columns)
    return Design(matrix, np.array(cases, dtype=np.intp), np.array(truth))


def _routing(
    kind: Kind, source: str | None, verdict: str, columns: Sequence[Column]
) -> "csr_array[np.float64, tuple[int, int]]":
    """Which weights apply to each reading that a source gives for a verdict."""
    applies = [
        [owner in (None, source) and name in (reading, f"{reading}:{verdict}") for owner, name in columns]
        for reading in kind.spec.readings
    ]
    return csr_array(np.array(applies, dtype=np.float64))
