"""Fitting a conditional logit whose weights are drawn towards the plain vote.

The solver is Newton's method with conjugate gradients. It never forms the Hessian, so its work is linear in the
judges and the labels, and it solves all the folds of a cross-validation in the same sparse products.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from aggregation.learning.design import Column, Design, Vector

# Before any label, only the vote has a weight. This one makes a few judgments that agree about 85% sure.
PLAIN_VOTE = {"vote": 3.0}
_MEANS = PLAIN_VOTE | {"unseen": -3.0}
_SHARED_SPREADS = (0.3, 1.0, 3.0)
_SOURCE_SPREADS = (0.0, 1.0, 3.0, 10.0)
_FOLDS = 5
# With fewer cases, cross-validation is mostly noise, and the tightest prior is used.
_MIN_CASES = 20
# More cases would not change the choice enough to be worth their time.
_MAX_CASES = 2_000
# How far above its least the loss may stay: in cross-validation, and for weights that are kept.
_ROUGHLY, _CLOSELY = 0.5, 1e-4
# The loss is a sum, so among thousands of cases a fixed tolerance would ask for digits that no figure shows.
_ROUGHLY_A_CASE = 0.001
_MAX_STEPS = 100


class Spreads(NamedTuple):
    """The prior's standard deviations: for the shared weights, and for a source's own."""

    shared: float = 1.0
    source: float = 3.0


def fit_weights(design: Design, columns: Sequence[Column], spreads: Spreads | None = None) -> Vector:
    """The likeliest weights. Given `spreads`, it is one fit, without the cross-validation that chooses them."""
    mean, shared = _prior(columns)
    spread = np.where(shared, *(spreads or choose_spreads(design, columns)))
    everything = np.ones((len(design.cases), 1))
    return _Solver(design, everything, shared).solve(mean, spread, mean, _CLOSELY)[:, 0]


def fit_each(designs: Sequence[Design], columns: Sequence[Column]) -> list[Vector]:
    """Weights that are close enough for a cross-validation, all under the prior that the first design picks."""
    mean, shared = _prior(columns)
    spread = np.where(shared, *choose_spreads(designs[0], columns))
    solvers = (_Solver(each, np.ones((len(each.cases), 1)), shared) for each in designs)
    tolerance = max(_ROUGHLY, _ROUGHLY_A_CASE * int(designs[0].cases[-1]))
    return [solver.solve(mean, spread, mean, tolerance)[:, 0] for solver in solvers]


def choose_spreads(design: Design, columns: Sequence[Column]) -> Spreads:
    """Those that predict best in cross-validation. Each in turn moves a step for as long as that helps."""
    count = int(design.cases[-1]) + 1
    if count < _MIN_CASES:
        return Spreads(_SHARED_SPREADS[0], _SOURCE_SPREADS[0])
    mean, shared = _prior(columns)
    sample = design.only(np.arange(count) < _MAX_CASES)
    tested = sample.cases[:, None] % _FOLDS == np.arange(_FOLDS)
    solver = _Solver(sample, 1.0 - tested, shared)
    losses: dict[Spreads, float] = {}
    weights = {}
    best = Spreads(1.0, 0.0 if shared.all() else 3.0)
    start = mean
    for _ in range(_MAX_STEPS):
        nearby = [best._replace(shared=each) for each in _beside(best.shared, _SHARED_SPREADS)]
        if not shared.all():
            nearby += [best._replace(source=each) for each in _beside(best.source, _SOURCE_SPREADS)]
        for spreads in (each for each in (best, *nearby) if each not in losses):
            weights[spreads] = solver.solve(mean, np.where(shared, *spreads), start, _ROUGHLY)
            log_chances = solver.log_chances(weights[spreads])
            losses[spreads] = round(-float((sample.truth[:, None] * log_chances)[tested].sum()), 3)
            start = weights[best]
        if best == (best := min(sorted(losses), key=losses.__getitem__)):
            break
        start = weights[best]
    return best


def _beside(spread: float, among: Sequence[float]) -> list[float]:
    return [each for place, each in enumerate(among) if abs(place - among.index(spread)) == 1]


def _prior(columns: Sequence[Column]) -> tuple[Vector, Vector]:
    """The weights' means, and which of them are shared. Each has a row a weight."""
    mean = np.array([[_MEANS.get(name, 0.0) if source is None else 0.0] for source, name in columns])
    return mean, np.array([[source is None] for source, _ in columns])


class _Solver:
    """Several fits at once. `taught` has a column for each, with 1 in the rows that it learns from."""

    def __init__(self, design: Design, taught: Vector, shared: Vector) -> None:
        self.design, self.taught, self.shared = design, taught, np.flatnonzero(shared)
        self.common = design.matrix[:, self.shared]
        self.bends: tuple[Vector, Vector] | None = None
        self.transposed = design.matrix.T.tocsr()
        self.truth = design.truth[:, None] * taught
        self.starts = np.flatnonzero(np.diff(design.cases, prepend=-1))
        rows = np.arange(len(design.cases))
        self.by_case = csr_array((np.ones(len(rows)), (design.cases, rows)))

    def log_chances(self, weights: Vector) -> Vector:
        cases, logits = self.design.cases, np.asarray(self.design.matrix @ weights)
        shifted = logits - np.maximum.reduceat(logits, self.starts).take(cases, axis=0)
        return np.asarray(shifted - np.log(self.by_case @ np.exp(shifted)).take(cases, axis=0))

    def solve(self, mean: Vector, spread: Vector, start: Vector, tolerance: float) -> Vector:
        """Works in standard deviations from the prior's mean. The problem is convex, so `start` only saves time."""
        steps = np.zeros((len(mean), self.taught.shape[1]))
        np.divide(start - mean, spread, out=steps, where=spread > 0)
        loss, chances = self._loss(mean + spread * steps, steps)
        ease = self._preconditioner(chances, spread)
        for _ in range(_MAX_STEPS):
            slope = spread * (self.transposed @ (chances * self.taught - self.truth)) + steps
            move = _conjugate_gradients(self._curvature(chances, spread), ease, -slope)
            gain = -float((slope * move).sum())
            for size in 0.5 ** np.arange(30):
                tried = steps + size * move
                after, chances = self._loss(mean + spread * tried, tried)
                if after <= loss - size * gain / 1e4 + 1e-9:
                    break
            steps, loss = tried, after
            if gain <= tolerance * steps.shape[1]:
                break
        return mean + spread * steps

    def _loss(self, weights: Vector, steps: Vector) -> tuple[float, Vector]:
        log_chances = self.log_chances(weights)
        return float((steps**2).sum() / 2 - (self.truth * log_chances).sum()), np.exp(log_chances)

    def _preconditioner(self, chances: Vector, spread: Vector) -> Callable[[Vector], Vector]:
        """A rough inverse of the Hessian: whole for the shared weights, which overlap most, and else its diagonal."""
        if self.bends is None:
            chance = chances.mean(axis=1, keepdims=True)
            weighted = csr_array(self.common.multiply(chance))
            expected = self.by_case @ weighted
            block = (self.common.T @ weighted - expected.T @ expected).toarray()
            self.bends = block, np.asarray(self.transposed.power(2) @ (chance * (1 - chance)))
        block, diagonal = self.bends
        scale = spread[self.shared]
        inverse = np.linalg.inv(scale * block * scale.T + np.eye(len(block)))
        others = 1 / (spread**2 * diagonal + 1)

        def ease(slope: Vector) -> Vector:
            eased = others * slope
            eased[self.shared] = inverse @ slope[self.shared]
            return eased

        return ease

    def _curvature(self, chances: Vector, spread: Vector) -> Callable[[Vector], Vector]:
        taught = chances * self.taught

        def along(direction: Vector) -> Vector:
            change = np.asarray(self.design.matrix @ (spread * direction))
            change -= np.asarray(self.by_case @ (chances * change)).take(self.design.cases, axis=0)
            return np.asarray(spread * (self.transposed @ (taught * change)) + direction)

        return along


def _conjugate_gradients(
    times: Callable[[Vector], Vector], ease: Callable[[Vector], Vector], target: Vector
) -> Vector:
    """A rough solution of `times(x) = target`, which is all that a Newton step needs."""
    found, left, direction = np.zeros_like(target), target, ease(target)
    size = float((left * direction).sum())
    enough = size / 30
    for _ in range(_MAX_STEPS):
        if size <= enough:
            break
        bent = times(direction)
        step = size / float((direction * bent).sum())
        found, left = found + step * direction, left - step * bent
        eased = ease(left)
        size, before = float((left * eased).sum()), size
        direction = eased + size / before * direction
    return found
