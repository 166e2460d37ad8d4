"""Labelled cases as one sparse matrix, with a row for each possible verdict and a column for each weight."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import add
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aggregation.labels import Kind
from aggregation.learning.model import MAX_SOURCES, weight_names
from aggregation.learning.signals import NO_ANSWER, Signal, count_voices
from aggregation.own_labels import label_key
from aggregation.policy import MAX_LABELS

Vector: TypeAlias = NDArray[np.float64]
# A source, or None for all of them, and the name of a weight.
Column: TypeAlias = tuple[str | None, str]

# A source in fewer cases than this is treated like any other.
_MIN_APPEARANCES = 10
_OWN_READINGS = ("vote", "near", "score", "log_odds")


class Lesson(NamedTuple):
    """One labelled case: its readings, added up by option and source, and the options that are right.

    Where the labels are the user's own, an option is a `label_key`.
    """

    readings: dict[tuple[str, str | None], tuple[float, ...]]
    right: frozenset[str]
    voices: int


def make_lesson(kind: Kind, signals: Iterable[Signal], right: Iterable[str]) -> Lesson:
    signals = list(signals)
    names, zeros = kind.spec.readings, (0.0,) * len(kind.spec.readings)
    keyed = label_key if kind.spec.has_own_labels else str
    sums: dict[tuple[str, str | None], tuple[float, ...]] = {}
    for option, readings, _, source in signals:
        place, values = (keyed(option), source), map(readings.get, names, zeros)
        sums[place] = tuple(map(add, sums[place], values) if place in sums else values)
    return Lesson(sums, frozenset(map(keyed, right)), count_voices(kind, signals))


@dataclass(frozen=True)
class Design:
    matrix: "csr_array[np.float64, tuple[int, int]]"
    # For each row: its case's number (ascending from 0), its part of that case's truth, and its option.
    cases: NDArray[np.intp]
    truth: Vector
    options: NDArray[np.object_]

    def only(self, kept: NDArray[np.bool_]) -> Self:
        """The cases that `kept` marks, numbered afresh."""
        rows = np.flatnonzero(kept[self.cases])
        numbers = np.cumsum(kept)[self.cases[rows]] - 1
        return type(self)(self.matrix[rows], numbers, self.truth[rows], self.options[rows])


def choose_columns(kind: Kind, lessons: Sequence[Lesson]) -> list[Column]:
    """Every shared weight, and a few of its own for each of the commonest sources."""
    seen = Counter(chain.from_iterable({source for _, source in each.readings} for each in lessons))
    del seen[None]
    common = sorted(seen, key=lambda source: (-seen[source], source))[:MAX_SOURCES]
    # A source that is the only one cannot differ from the rest.
    common = [source for source in common if seen[source] >= _MIN_APPEARANCES and len(seen) > 1]
    own = [name for name in _OWN_READINGS if name in kind.spec.readings]
    own += [f"presence:{verdict}" for verdict in kind.spec.labels]
    columns: list[Column] = [(None, name) for name in weight_names(kind)]
    columns += [(source, name) for source in common for name in own]
    return columns + _label_columns(kind, lessons, set(common)) if kind.spec.has_own_labels else columns


def _label_columns(kind: Kind, lessons: Sequence[Lesson], sources: set[str | None]) -> list[Column]:
    """How common each of the user's labels is, and what a vote for it is worth, from anyone and from a source."""
    vote = kind.spec.readings.index("vote")
    given = Counter(place for each in lessons for place, values in each.readings.items() if values[vote])
    seen = Counter(label for each in lessons for label in each.right)
    for (label, _), count in given.items():
        seen[label] += count
    del seen[NO_ANSWER]
    labels = sorted(seen, key=lambda label: (-seen[label], label))[:MAX_LABELS]
    columns: list[Column] = [(None, f"{name}:{label}") for name in ("base", "vote") for label in labels]
    return columns + sorted(
        (source, f"vote:{label}")
        for (label, source), count in given.items()
        if count >= _MIN_APPEARANCES and source in sources and label in labels
    )


def build_design(kind: Kind, lessons: Sequence[Lesson], columns: Sequence[Column]) -> Design:
    names = kind.spec.readings
    # The number 0 stands for every source and every label.
    sources: dict[str | None, int] = {None: 0}
    labels = {"": 0}
    places = [
        (sources.setdefault(source, len(sources)), labels.setdefault(label, len(labels)), names.index(name))
        for source, (name, _, label) in ((source, name.partition(":")) for source, name in columns)
    ]
    column_at = np.full((len(sources), len(labels), len(names)), -1, dtype=np.int32)
    column_at[tuple(np.array(places).T)] = np.arange(len(places))
    if kind.spec.has_own_labels:
        lessons = [_with_known_labels(each, list(labels)[1:], names) for each in lessons]

    cases: list[int] = []
    truth: list[float] = []
    options: list[str] = []
    entries: list[tuple[int, int, int]] = []
    for number, (readings, right, _) in enumerate(lessons):
        row_of = {option: row for row, option in enumerate(sorted({one for one, _ in readings}), len(cases))}
        cases += [number] * len(row_of)
        truth += [(option in right) / len(right) for option in row_of]
        options += row_of
        entries += [(row_of[one], sources.get(source, 0), labels.get(one, 0)) for one, source in readings]
    rows, owners, verdicts = np.fromiter(chain.from_iterable(entries), np.int32).reshape(-1, 3).T
    read = chain.from_iterable(chain.from_iterable(each.readings.values() for each in lessons))
    values = np.fromiter(read, np.float64).reshape(len(rows), len(names))

    matrix = csr_array((len(cases), len(columns)))
    everywhere = np.zeros_like(rows)
    for source, is_meant in ((everywhere, everywhere == 0), (owners, owners > 0)):
        for label, applies in ((everywhere, is_meant), (verdicts, is_meant & (verdicts > 0))):
            targets = column_at[source, label]
            entry, name = np.nonzero(applies[:, None] & (targets >= 0) & (values != 0))
            matrix = matrix + csr_array(
                (values[entry, name], (rows[entry], targets[entry, name])), matrix.shape
            )
    return Design(matrix, np.array(cases, dtype=np.intp), np.array(truth), np.array(options, dtype=object))


def _with_known_labels(lesson: Lesson, known: Sequence[str], names: Sequence[str]) -> Lesson:
    """Without a list, a label that other cases had is possible here too, though nobody voted for it."""
    if (NO_ANSWER, None) not in lesson.readings:
        return lesson
    base = tuple(float(name == "base") for name in names)
    readings = {(label, None): base for label in known} | lesson.readings
    right = frozenset(label if (label, None) in readings else NO_ANSWER for label in lesson.right)
    return Lesson(readings, right, lesson.voices)
