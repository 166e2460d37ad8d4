"""Which judges a panel can do without."""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from aggregation.engine import aggregate_case
from aggregation.learning.design import Vector
from aggregation.learning.examples import Example, draw, is_held_out
from aggregation.learning.fitting import fit
from aggregation.learning.grid import Grid
from aggregation.learning.metrics import interval, paired_interval, share
from aggregation.learning.panel_report import Rival, Subset
from aggregation.policy import LEARNED

Hits: TypeAlias = NDArray[np.bool_]

# In each half: the one that picks, and the one that tests.
MIN_LABELS = 20
# A loss that is too small to matter.
MARGIN = 0.02
_MOST_PICKED = 15
_MOST_TAUGHT = 2_000


class PlainVote:
    """A vote with one voice a source, at the policy's weights, quick enough to try hundreds of panels."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._starts = np.flatnonzero(np.diff(grid.row_case, prepend=-1))
        self._sizes = np.diff(self._starts, append=len(grid.row_case))
        self._weights = grid.weights / (grid.weights.max(initial=0) or 1)
        votes = np.bincount(grid.voice_row, self._weights[grid.voice_source], len(grid.row_case))
        self.everyone: Vector = votes.astype(np.float64)

    def votes_of(self, source: int) -> Vector:
        votes = np.zeros(len(self.everyone))
        votes[self.grid.voice_row[self.grid.voice_source == source]] = self._weights[source]
        return votes

    def hits(self, votes: Vector) -> Hits:
        """For each case, whether the vote is right. One that nobody voted in is not."""
        grid, hits = self.grid, np.zeros(len(self.grid.cases), dtype=bool)
        if len(votes):
            most = np.repeat(np.maximum.reduceat(votes, self._starts), self._sizes)
            leaders = np.flatnonzero((votes >= most - 1e-12) & (votes > 1e-12))
            cases = grid.row_case[leaders]
            wins = np.diff(cases, prepend=-1) > 0
            if grid.kind.spec.on_a_tie:
                wins &= np.diff(cases, append=len(hits)) > 0
            hits[cases[wins]] = grid.row_right[leaders[wins]]
        return hits


def smallest_subset(vote: PlainVote, candidates: Sequence[int]) -> Subset | None:
    """Picked on the labels that the desk fits models on, and tested on those that it holds out."""
    grid = vote.grid
    held_out = np.array([is_held_out(case.id) for case in grid.cases])
    picking, testing = grid.is_labelled & ~held_out, grid.is_labelled & held_out
    if min(picking.sum(), testing.sum()) < MIN_LABELS:
        return None
    everyone = (np.flatnonzero(grid.weights).tolist(), vote.hits(vote.everyone))
    panels = [*_growing(vote, candidates, picking), everyone]
    best = max((hits[picking] for _, hits in panels), key=np.count_nonzero)
    # The best of many owes part of its lead to luck, so any within one standard error of it will do.
    sources, hits = next(each for each in panels if _is_near(each[1][picking], best))
    hits, correct = hits[testing], int(hits[testing].sum())
    return {
        "sources": [grid.sources[each] for each in sources],
        "picked_on": int(picking.sum()),
        "tested_on": len(hits),
        "accuracy": share(correct, len(hits)),
        "interval": interval(correct, len(hits)),
        "against": [
            _rival("majority_vote", hits, everyone[1][testing]),
            _rival(LEARNED, hits, _learned(grid, picking, testing)),
        ],
    }


def _growing(vote: PlainVote, candidates: Sequence[int], picking: Hits) -> Iterator[tuple[list[int], Hits]]:
    """The best judge, then the best one to add to it, and so on."""
    left = {source: vote.votes_of(source) for source in candidates}
    chosen: list[int] = []
    votes = np.zeros_like(vote.everyone)
    while left and len(chosen) < _MOST_PICKED:
        tried = {source: vote.hits(votes + own) for source, own in left.items()}
        _, _, best = max((int(hits[picking].sum()), -source, source) for source, hits in tried.items())
        chosen, votes = [*chosen, best], votes + left.pop(best)
        yield chosen, tried[best]


def _is_near(hits: Hits, best: Hits) -> bool:
    return int(best.sum()) - int(hits.sum()) <= sqrt((hits != best).sum())


def _learned(grid: Grid, picking: Hits, testing: Hits) -> Hits:
    taught = sorted(
        (grid.cases[each] for each in np.flatnonzero(picking)), key=lambda case: draw("order", case.id)
    )
    model = fit([Example(case) for case in taught[:_MOST_TAUGHT]], grid.policy).model
    policy = grid.policy.model_copy(update={"strategy": LEARNED, "model": model})
    return np.array([aggregate_case(grid.cases[each], policy)["correct"] for each in np.flatnonzero(testing)])


def _rival(strategy: str, ours: Hits, theirs: Hits) -> Rival:
    won, lost = (int((one & ~other).sum()) for one, other in ((ours, theirs), (theirs, ours)))
    low, high = paired_interval(won, lost, len(ours))
    return {
        "strategy": strategy,
        "accuracy": share(int(theirs.sum()), len(theirs)),
        "difference": share(won - lost, len(ours)),
        "interval": [low, high],
        "finding": "better"
        if low > 0
        else "as_good"
        if low >= -MARGIN
        else "worse"
        if high < 0
        else "unclear",
    }
