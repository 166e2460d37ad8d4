"""How far sources agree with each other. It needs no labels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aggregation.learning.design import Vector
from aggregation.learning.grid import Grid, Numbers
from aggregation.learning.model import MAX_SOURCES

# Two sources are near-copies from this kappa, on at least so many shared cases.
COPY_KAPPA = 0.9
MIN_SHARED = 30


class Pairs(NamedTuple):
    """For each two of the commonest sources: the cases in which both took a side, and how they compare on those."""

    shared: Vector
    agreed: Vector
    # In how many they would agree by chance.
    chance: Vector

    @property
    def are_near_copies(self) -> NDArray[np.bool_]:
        # Two that only ever give one label agree no more than chance would have them.
        kappa = (self.agreed - self.chance) / np.maximum(self.shared - self.chance, 1e-6)
        return (kappa >= COPY_KAPPA) & (self.shared >= MIN_SHARED) & ~np.eye(len(kappa), dtype=bool)


def marks(
    rows: Numbers, columns: Numbers, shape: tuple[int, int]
) -> "csr_array[np.float64, tuple[int, int]]":
    """A matrix that counts how often each row comes with each column."""
    return csr_array((np.ones(len(rows)), (rows, columns)), shape)


def compare_pairs(grid: Grid) -> Pairs:
    count = min(len(grid.sources), MAX_SOURCES)
    kept = grid.voice_source < count
    sources, cases = grid.voice_source[kept], grid.voice_case[kept]
    present = marks(cases, sources, (len(grid.cases), count))
    backs = marks(grid.voice_row[kept], sources, (len(grid.row_case), count))
    shared, agreed = (present.T @ present).toarray(), (backs.T @ backs).toarray()
    # Cohen's chance agreement, from the labels that each of the two gave on the cases that they share.
    labels = len(grid.labels)
    gave = (
        marks(sources * labels + grid.voice_label[kept], cases, (count * labels, len(grid.cases))) @ present
    ).tocoo()
    (one, label), other = np.divmod(gave.row, labels), gave.col
    mine, theirs = (
        csr_array((gave.data, (first * count + second, label)), (count * count, labels))
        for first, second in ((one, other), (other, one))
    )
    chance = mine.multiply(theirs).sum(axis=1).reshape(count, count) / np.maximum(shared, 1)
    return Pairs(shared, agreed, chance)


def groups_of(are_linked: NDArray[np.bool_]) -> list[list[int]]:
    """The sources that are linked, directly or through others."""
    groups: list[set[int]] = []
    for source in np.flatnonzero(are_linked.any(axis=1)).tolist():
        linked = {source, *np.flatnonzero(are_linked[source]).tolist()}
        joined = linked.union(*(group for group in groups if group & linked))
        groups = [*(group for group in groups if not group & linked), joined]
    return sorted(map(sorted, groups))


def with_the_others(grid: Grid) -> list[float | None]:
    """For each source, how often another counted source in the same case takes the same side."""
    in_case = np.bincount(grid.row_case, grid.backing, len(grid.cases))
    alike, everyone = (
        np.bincount(grid.voice_source, counts - grid.is_counted, len(grid.sources))
        for counts in (grid.backing[grid.voice_row], in_case[grid.voice_case])
    )
    return [
        round(float(part / whole), 6) if whole else None for part, whole in zip(alike, everyone, strict=True)
    ]


def krippendorffs_alpha(grid: Grid) -> float | None:
    """Among the counted sources: nominal, or ordinal on a scale. None if there is no pair, or only one label."""
    sizes = np.bincount(grid.row_case, grid.backing, len(grid.cases))
    counts = grid.backing * (sizes[grid.row_case] > 1)
    totals = np.bincount(grid.row_label, counts, len(grid.labels))
    if np.count_nonzero(totals) < 2:
        return None

    def disagreement(units: Numbers, labels: Numbers, counts: Vector) -> float:
        size = np.bincount(units, counts)
        if grid.policy.ordered:
            rank = (np.cumsum(totals) - totals / 2)[labels]
            apart = size * np.bincount(units, counts * rank**2) - np.bincount(units, counts * rank) ** 2
        else:
            apart = size**2 - np.bincount(units, counts**2)
        return float((apart / np.maximum(size - 1, 1)).sum())

    every_label = np.arange(len(totals))
    by_chance = disagreement(np.zeros_like(every_label), every_label, totals.astype(float))
    return round(1 - disagreement(grid.row_case, grid.row_label, counts.astype(float)) / by_chance, 6)
