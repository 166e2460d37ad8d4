"""Estimating from their agreement alone how far to trust each source.

The model is that of MACE (Hovy and others, 2013): on each case a source either knows the truth, or guesses by a habit
of its own. That tells a lean from a lack of skill, as Dawid-Skene does. But it has no way to say that a source calls
one label by the name of another, which is how Dawid-Skene comes to take a bloc's shared bias for the truth.

It takes sources to err independently, so those that copy each other share one voice. A looser bloc cannot be told
from a few sources that are simply right. Where one would outweigh the rest, all sources get the same weight.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from aggregation.errors import InvalidInput
from aggregation.learning.agreement import Pairs, compare_pairs, groups_of, marks
from aggregation.learning.blocs import leading_bloc
from aggregation.learning.design import Vector
from aggregation.learning.grid import Grid, Numbers
from aggregation.learning.model import MAX_SOURCES, Model, Unlabelled
from aggregation.own_labels import label_key
from aggregation.policy import MAX_LABELS
from aggregation.wording import amount

# Of two sources that disagree, nothing says which is the better.
MIN_SOURCES = 3
MIN_CASES = 10
# Each source starts with so many votes' worth of being like the rest.
_PRIOR_VOTES = 10.0
_MAX_ROUNDS = 100
_SETTLED = 1e-4
_IDENTICAL = 0.99


class _Habits(NamedTuple):
    # For each source, how often it knows, and how often its guess is each label. The last is all the rare sources.
    knows: Vector
    guesses: Vector
    base: Vector

    def weights(self, guesses: Vector | float) -> Vector:
        """What a vote adds to the log-odds of its label."""
        return np.log1p(self.knows / (1 - self.knows) / guesses)


def why_not_fit(grid: Grid) -> str:
    """Empty if it can be fitted."""
    heard = _in_company(grid)
    sources = sum(bool(grid.sources[each]) for each in np.unique(grid.voice_source[heard]))
    cases = len(np.unique(grid.voice_case[heard]))
    if sources >= MIN_SOURCES and cases >= MIN_CASES:
        return ""
    return (
        f"weighing sources without labels takes {MIN_SOURCES} named sources that judge the same cases, and "
        f"{MIN_CASES} such cases; here there are {amount(sources, 'source')} and {amount(cases, 'case')}"
    )


def fit_unlabelled(grid: Grid) -> Model:
    """Gold plays no part. Raises InvalidInput if there are too few sources to compare."""
    if reason := why_not_fit(grid):
        raise InvalidInput.at("", reason)
    regulars, pairs = _regulars(grid), compare_pairs(grid)
    copies = _copies(grid, pairs, regulars)
    used, row_label = np.unique(grid.row_label, return_inverse=True)
    # Answers differ from case to case, so a source can have no habit of giving one.
    is_open = grid.kind.spec.has_answers or len(used) > MAX_LABELS
    choices = int(np.quantile(np.bincount(grid.row_case), 0.9)) + 1 if is_open else max(len(used), 2)
    habits = _settle(grid, regulars, copies, np.zeros_like(row_label) if is_open else row_label, choices)

    sources = [grid.sources[each] for each in regulars]
    found = Unlabelled(
        cases=len(grid.cases), copies=[[grid.sources[each] for each in group] for group in copies]
    )
    plain = habits.weights(1 / choices)
    if bloc := _ruling_bloc(pairs, dict(zip(regulars, plain[:-1, 0].tolist(), strict=True)), copies):
        found = found.model_copy(update={"bloc": [grid.sources[each] for each in bloc]})
        return Model(format=1, kind=grid.kind, labels=0, weights={"vote": 1.0}, unlabelled=found)

    keyed = label_key if grid.kind.spec.has_own_labels else str
    labels = [] if is_open else [keyed(grid.labels[each]) for each in used]
    table = np.hstack([plain, (habits.weights(habits.guesses) - plain)[:, : len(labels)]])
    table[:-1] -= table[-1]
    names = ["vote", *(f"vote:{label}" for label in labels)]
    *own, shared = (dict(zip(names, row, strict=True)) for row in table.round(4).tolist())
    base = np.log(habits.base * choices).round(4).tolist()
    return Model(
        format=1,
        kind=grid.kind,
        labels=0,
        weights=shared | {f"base:{label}": odds for label, odds in zip(labels, base, strict=False)},
        sources=dict(zip(sources, own, strict=True)),
        unlabelled=found,
    )


def _ruling_bloc(pairs: Pairs, weights: dict[int, float], copies: list[list[int]]) -> list[int]:
    """A bloc that would outweigh all the other sources together."""
    speakers = set(weights).difference(source for group in copies for source in group[1:])
    bloc = leading_bloc(pairs, sorted(speakers, key=lambda source: (-weights[source], source)))
    return bloc if 2 * sum(weights[each] for each in bloc) > sum(weights[each] for each in speakers) else []


def _in_company(grid: Grid) -> NDArray[np.bool_]:
    """For each voice, whether it is counted and there is another to compare it with."""
    return (np.bincount(grid.row_case, grid.backing, len(grid.cases))[grid.voice_case] > 1) & grid.is_counted


def _regulars(grid: Grid) -> list[int]:
    """The sources that get weights of their own."""
    counts = np.bincount(grid.voice_source[_in_company(grid)], minlength=len(grid.sources))
    return [
        place for place, name in enumerate(grid.sources[:MAX_SOURCES]) if name and counts[place] >= MIN_CASES
    ]


def _copies(grid: Grid, pairs: Pairs, regulars: list[int]) -> list[list[int]]:
    """Excellent sources agree too. Copies are near-copies that also leave the majority together, or never differ."""
    count = len(pairs.shared)
    most = np.zeros(len(grid.cases), dtype=np.intp)
    np.maximum.at(most, grid.row_case, grid.backing)
    dissents = (grid.backing < most[grid.row_case])[grid.voice_row] & (grid.voice_source < count)
    backs = marks(grid.voice_row[dissents], grid.voice_source[dissents], (len(grid.row_case), count))
    together = (backs.T @ backs).toarray() >= pairs.shared - pairs.agreed
    is_regular = np.isin(np.arange(count), regulars)
    are_linked = pairs.are_near_copies & (together | (pairs.agreed >= _IDENTICAL * pairs.shared))
    groups = groups_of(are_linked & is_regular & is_regular[:, None])
    return groups if len(regulars) - sum(len(group) - 1 for group in groups) >= MIN_SOURCES else []


def _settle(
    grid: Grid, regulars: list[int], copies: list[list[int]], row_label: Numbers, choices: int
) -> _Habits:
    """Expectation and maximisation, starting from the plain vote."""
    sources, labels, row_case = len(regulars) + 1, int(row_label.max()) + 1, grid.row_case
    owner = np.full(len(grid.sources), len(regulars))
    owner[regulars] = np.arange(len(regulars))
    rows, voices = grid.voice_row[grid.is_counted], grid.voice_source[grid.is_counted]
    cells, shape = owner[voices] * labels + row_label[rows], (len(row_case), sources * labels)
    votes = csr_array((_say(grid, copies), (rows, cells)), shape)
    cast = marks(rows, cells, shape).T.tocsr()
    said: Vector = cast.sum(axis=1).reshape(sources, labels)

    backing: Vector = votes.sum(axis=1)
    chances = backing / np.maximum(np.bincount(row_case, backing), 1e-9)[row_case]
    base = _base_rates(row_case, row_label, backing) if labels > 1 else np.full(1, 1 / choices)
    knows, guesses = np.full((sources, 1), 0.5), np.full((sources, labels), 1 / choices)
    for _ in range(_MAX_ROUNDS):
        right = np.asarray(cast @ chances).reshape(sources, labels)
        # These steps are cheap beside a pass over the votes, and save most of the passes.
        for _ in range(5):
            knew = right * knows / (knows + (1 - knows) * guesses)
            usual = (knew.sum() + 1) / (said.sum() + 2)
            knows = (knew.sum(1, keepdims=True) + _PRIOR_VOTES * usual) / (
                said.sum(1, keepdims=True) + _PRIOR_VOTES
            )
            if labels > 1:
                guesses = said - knew + _PRIOR_VOTES / labels
                guesses /= guesses.sum(1, keepdims=True)
        habits = _Habits(knows, guesses, base)
        before = chances
        chances = _posterior(row_case, row_label, np.asarray(votes @ habits.weights(guesses).ravel()), base)
        if np.abs(chances - before).mean() < _SETTLED:
            break
    return habits


def _base_rates(row_case: Numbers, row_label: Numbers, backing: Vector) -> Vector:
    """How often the plain vote gives each label.

    These stay fixed. With few sources, a change in the base rates explains the votes as well as a lean in every source
    does, and the two would drift off together.
    """
    most = np.zeros(row_case[-1] + 1)
    np.maximum.at(most, row_case, backing)
    leads = (backing >= most[row_case] - 1e-9) & (backing > 0)
    counts = np.bincount(row_label, leads / np.maximum(np.bincount(row_case, leads), 1)[row_case]) + 1
    return np.asarray(counts / counts.sum())


def _say(grid: Grid, copies: list[list[int]]) -> Vector:
    """For each counted voice: 1, shared with its copies in the same case."""
    speaker = np.arange(len(grid.sources))
    for group in copies:
        speaker[group] = group[0]
    places = (grid.voice_case * len(speaker) + speaker[grid.voice_source])[grid.is_counted]
    _, which, counts = np.unique(places, return_inverse=True, return_counts=True)
    return np.asarray(1 / counts[which])


def _posterior(row_case: Numbers, row_label: Numbers, log_odds: Vector, base: Vector) -> Vector:
    """The chance that each row is right. The `rest` are the labels that nobody gave."""
    largest = np.zeros(row_case[-1] + 1)
    np.maximum.at(largest, row_case, log_odds)
    odds = base[row_label] * np.exp(log_odds - largest[row_case])
    rest = np.maximum(1 - np.bincount(row_case, base[row_label]), 0) * np.exp(-largest)
    return np.asarray(odds / (np.bincount(row_case, odds) + rest)[row_case])
