"""Prediction-powered estimates of each label's share (Angelopoulos and others, 2023).

A share is the sum of the labels that are known, of a prediction for each other case, and of the predictions' mean error
in a random sample. The interval comes from a Bayesian bootstrap of those errors. Half an imagined error is added in
each direction, as Jeffreys' prior does for a plain share, since a small sample often shows none.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from aggregation.errors import InvalidInput
from aggregation.shares.rows import Difference, Group, Interval, Rate, Row, group_key
from aggregation.text import quote

Vector: TypeAlias = NDArray[np.float64]

MAX_GROUPS = 200
_DRAWS = 2_000
_FOLDS = 5
# A sign-off's sample ends when it looks good, and so flatters the predictions. It gets a whole error each way.
_IMAGINED, _IMAGINED_IN_A_SIGN_OFF = 0.5, 1.0
# More errors than this are as good as normal, and are merged into so many before they are resampled.
_MAX_ATOMS = 400
# The predictor before any label: the verdict is mostly right.
_PRIOR, _SPREAD = np.array([0.0, 2.0, 0.0, 0.0]), np.array([3.0, 3.0, 10.0, 10.0])


class _Share(NamedTuple):
    """`draws` leave out the cases that no sample speaks for. Those can add up to `unsampled`."""

    estimate: float | None
    draws: Vector
    unsampled: float


class Shares:
    def __init__(self, rows: Sequence[Row], labels: Sequence[str], confidence: float) -> None:
        self._rows, self._labels = rows, labels if rows else ()
        self._ends = (1 - confidence) / 2, (1 + confidence) / 2
        self._verdicts, self._truths = (
            np.array([getattr(row, name) for row in rows], dtype=object) for name in ("verdict", "truth")
        )
        self._is_known = np.array([row.truth is not None for row in rows], dtype=bool)
        self._is_sampled = np.array([row.is_sampled for row in rows], dtype=bool)
        self._pools = np.array([row.pool for row in rows])
        self._sureness = (
            np.array([(row.confidence or 0.0, 1 - row.doubt) for row in rows]).reshape(-1, 2).clip(0, 1)
        )
        members = defaultdict(list)
        for place, row in enumerate(rows):
            members[group_key(row.group)].append(place)
        if len(members) > MAX_GROUPS:
            raise InvalidInput.at(
                "by", f"has {len(members):,} different values, and the limit is {MAX_GROUPS}"
            )
        self._groups: dict[Hashable, NDArray[np.intp]] = {
            key: np.array(members[key])
            for key in sorted(members, key=lambda key: _order(rows[members[key][0]].group))
        }

    def rates(self) -> list[Rate]:
        found: dict[Hashable, list[Rate]] = {key: [] for key in self._groups}
        for label in self._labels:
            chances, chance = self._predict(label), np.random.default_rng(0)
            for key, members in self._groups.items():
                share = self._share(label, chances, members, chance)
                low, high = np.quantile(share.draws, self._ends)
                found[key].append(
                    {
                        "group": self._rows[members[0]].group,
                        "label": label,
                        "cases": len(members),
                        "labelled": int(self._is_known[members].sum()),
                        "raw": float((self._verdicts[members] == label).mean()),
                        **_interval(share.estimate, low, high + share.unsampled),
                    }
                )
        return [rate for rates in found.values() for rate in rates]

    def differences(self, first: str, second: str) -> list[Difference]:
        """Each label's share in the first group, less that in the second."""
        for name, key in (("first", first), ("second", second)):
            if key not in self._groups:
                raise InvalidInput.at(name, f"{quote(key)} is not one of the groups")
        if first == second:
            raise InvalidInput.at("second", "should be another group than the first")
        found: list[Difference] = []
        for label in self._labels:
            chances, chance = self._predict(label), np.random.default_rng(0)
            one, other = (self._share(label, chances, self._groups[key], chance) for key in (first, second))
            low, high = np.quantile(one.draws - other.draws, self._ends)
            estimate = (
                None if one.estimate is None or other.estimate is None else one.estimate - other.estimate
            )
            found.append({"label": label, **_interval(estimate, low - other.unsampled, high + one.unsampled)})
        return found

    def _predict(self, label: str) -> Vector:
        """Each case's chance of the label. A sampled case's comes from a fit that did not see it."""
        side = np.where(self._verdicts == label, 1.0, -1.0)[:, None]
        features = np.hstack(
            [np.ones_like(side), side, side * (self._sureness - self._sureness.mean(axis=0))]
        )
        sample = np.flatnonzero(self._is_sampled)
        truths, folds = (self._truths[sample] == label).astype(float), np.arange(len(sample)) % _FOLDS
        fits = np.array(
            [_logistic(features[sample[folds != fold]], truths[folds != fold]) for fold in range(_FOLDS)]
        )
        by_fold = expit(features @ fits.T)
        chances: Vector = by_fold.mean(axis=1)
        chances[sample] = by_fold[sample, folds]
        return chances

    def _share(
        self, label: str, chances: Vector, members: NDArray[np.intp], chance: np.random.Generator
    ) -> _Share:
        is_known = self._is_known[members]
        total = float((self._truths[members[is_known]] == label).sum())
        draws, unsampled = np.full(_DRAWS, total), 0
        for pool in np.unique(self._pools[members[~is_known]]):
            is_here = self._pools[members] == pool
            rest, sample = chances[members[is_here & ~is_known]], members[is_here & self._is_sampled[members]]
            if len(sample):
                errors = (self._truths[sample] == label) - chances[sample]
                total += np.clip(rest.mean() + errors.mean(), 0, 1) * len(rest)
                imagined = _IMAGINED_IN_A_SIGN_OFF if pool else _IMAGINED
                draws += np.clip(rest.mean() + _mean_errors(errors, rest, imagined, chance), 0, 1) * len(rest)
            else:
                total, unsampled = total + rest.sum(), unsampled + len(rest)
        has_grounds = is_known.all() or self._is_sampled[members].any()
        return _Share(
            total / len(members) if has_grounds else None, draws / len(members), unsampled / len(members)
        )


def _mean_errors(errors: Vector, rest: Vector, imagined: float, chance: np.random.Generator) -> Vector:
    """Plausible values of the predictions' mean error among the cases that have no label."""
    if len(errors) > _MAX_ATOMS:
        parts = np.array_split(np.sort(errors), _MAX_ATOMS)
        atoms, weights = np.array([part.mean() for part in parts]), [float(len(part)) for part in parts]
    else:
        atoms, weights = errors, [1.0] * len(errors)
    atoms = np.append(atoms, [1 - rest.min(), -rest.max()])
    means = chance.dirichlet([*weights, imagined, imagined], _DRAWS) @ atoms
    # The rest are a finite number of cases, and vary about their expected error too.
    return np.asarray(means.mean() + (means - means.mean()) * np.sqrt(1 + len(errors) / len(rest)))


def _logistic(features: Vector, truths: Vector) -> Vector:
    """By Newton's method, from a start at which every step is damped enough."""
    weights = np.zeros_like(_PRIOR)
    for _ in range(12):
        chances = expit(features @ weights)
        slope = features.T @ (chances - truths) + (weights - _PRIOR) / _SPREAD**2
        curvature = (features.T * (chances * (1 - chances))) @ features + np.diag(_SPREAD**-2)
        weights = weights - np.linalg.solve(curvature, slope)
    return weights


def _interval(estimate: float | None, low: float, high: float) -> Interval:
    if estimate is not None:
        estimate, low, high = round(float(estimate), 9), min(low, estimate), max(high, estimate)
    return {"estimate": estimate, "low": round(float(low), 9), "high": round(float(high), 9)}


def _order(group: Group) -> tuple[int, float, str]:
    """Numbers, then texts, then the cases that lack the field."""
    if isinstance(group, int | float):
        return 0, group, ""
    return 1 + (group is None), 0, group or ""
