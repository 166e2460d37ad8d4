"""Which side each source took in each case, as arrays. A source has one voice in a case, however often it speaks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from aggregation.cases import Case
from aggregation.errors import InvalidInput
from aggregation.kinds.spec import Side
from aggregation.learning.examples import one_kind
from aggregation.learning.spellings import Spellings
from aggregation.policy import Policy

Numbers: TypeAlias = NDArray[np.intp]


class Grid:
    """A *row* is a label that some source gave in a case, and a *voice* is a source that gave it.

    Cases, sources and labels are numbered by their places in `cases`, `sources` and `labels`. A case's rows are in
    the order that settles ties.
    """

    def __init__(self, cases: Iterable[Case], policy: Policy) -> None:
        self.cases = sorted({case.id: case for case in cases}.values(), key=lambda case: case.id)
        if not self.cases:
            raise InvalidInput.at("", "there are no cases")
        self.kind = one_kind(self.cases)
        self.policy, spec = policy.for_kind(self.kind), self.kind.spec
        self.polls = [spec.sides(case, self.policy) for case in self.cases]
        self.names = Spellings(self.cases, self.polls, self.policy)
        # How many cases each source is in, whether or not it takes a side.
        self.seen = Counter(source for sides in self.polls for source in {side.source for side in sides})
        self.sources = sorted(self.seen, key=lambda source: (-self.seen[source], source))
        self.weights = np.array([policy.source_weights.get(source, 1.0) for source in self.sources])

        spell = cache(self.names.of)
        golds = ["" if spec.has_answers else spell(case.gold or "") for case in self.cases]
        given = {spell(side.option) for sides in self.polls for side in sides if side.option}
        self.labels = self.names.listed(given.union(golds))
        label_at = {label: place for place, label in enumerate(self.labels)}
        source_at = {source: place for place, source in enumerate(self.sources)}
        rows: list[tuple[int, int, bool]] = []
        voices: list[int] = []
        for number, sides in enumerate(self.polls):
            backers: dict[tuple[int, bool], list[int]] = {}
            for source, option, right in _one_each(sides):
                if option:
                    backers.setdefault((label_at[spell(option)], right), []).append(source_at[source])
            for label, right in backers if spec.has_answers else sorted(backers):
                voices += (each for source in backers[label, right] for each in (len(rows), source))
                rows.append((number, label, right))
        self.row_case, self.row_label, self.row_right = np.array(rows, dtype=np.intp).reshape(-1, 3).T
        self.voice_row, self.voice_source = np.array(voices, dtype=np.intp).reshape(-1, 2).T
        self.voice_case, self.voice_label = self.row_case[self.voice_row], self.row_label[self.voice_row]
        self.is_labelled = np.array([case.gold is not None for case in self.cases])
        # Each case's right label, or -1 if it is not known or is an answer that nobody gave.
        self.truth = np.array([label_at[gold] if gold else -1 for gold in golds])
        self.truth[self.row_case[self.row_right > 0]] = self.row_label[self.row_right > 0]

    @cached_property
    def is_counted(self) -> NDArray[np.bool_]:
        """For each voice, whether the policy counts its source."""
        return np.asarray(self.weights[self.voice_source] > 0)

    @cached_property
    def backing(self) -> Numbers:
        """For each row, how many counted voices it has."""
        return np.bincount(self.voice_row[self.is_counted], minlength=len(self.row_case))


def _one_each(sides: Sequence[Side]) -> Sequence[Side]:
    """The side that each source took most often. One that is torn between two takes none."""
    if len({side.source for side in sides}) == len(sides):
        return sides
    counts = Counter(side for side in sides if side.option)
    most: dict[str, int] = {}
    for side, count in counts.items():
        most[side.source] = max(most.get(side.source, 0), count)
    leaders = [side for side, count in counts.items() if count == most[side.source]]
    ties = Counter(side.source for side in leaders)
    return [side for side in leaders if ties[side.source] == 1]
