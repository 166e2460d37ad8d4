"""Adding up votes, in a way that does not depend on their order. Every strategy starts from a tally."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import fsum
from operator import mul

# Sums this close, relative to their size, differ only by how decimals are stored: 0.1 + 0.2 against 0.3.
_TIE_TOLERANCE = 1e-12
_PLACES = 12
# Half of the last place, so that comparing with it is the same as rounding first.
_SLACK = 0.5 * 10.0**-_PLACES


def rounded(value: float) -> float:
    return round(value, _PLACES)


def least_reaching(threshold: float) -> float:
    """The smallest value that still counts as being at the threshold."""
    return threshold - _SLACK


def reaches(value: float, threshold: float) -> bool:
    return value >= threshold - _SLACK


@dataclass(slots=True)
class Tally:
    """The counted judgments of one case, by label. The order of the labels is the one that settles ties."""

    confidences: Mapping[str, Sequence[float]]
    weights: dict[str, float]
    shares: dict[str, float]
    # The labels in first place: several on a tie, none when there is no weight at all.
    leaders: list[str]
    counted: int

    def count(self, label: str | None) -> int:
        return 0 if label is None else len(self.confidences[label])

    def voted_for(self) -> list[str]:
        return [label for label, confidences in self.confidences.items() if confidences]

    def mean_confidence(self, label: str | None = None) -> float:
        """Of the judgments with one label, or of all of them. Weights play no part in it."""
        if label is not None:
            return rounded(fsum(self.confidences[label]) / self.count(label))
        return rounded(fsum(value for group in self.confidences.values() for value in group) / self.counted)

    def in_conflict(self, one: str, other: str, threshold: float) -> bool:
        smaller = min(self.shares[one], self.shares[other])
        return smaller > 0 and reaches(smaller, threshold)


def tally_groups(
    confidences: Mapping[str, Sequence[float]],
    factors: Mapping[str, Sequence[float]] | None = None,
    *,
    weighted: bool,
) -> Tally:
    """Each judgment weighs its confidence if `weighted`, otherwise 1, times its factor if there are any."""
    weights: dict[str, float] = {}
    counted = 0
    for label, group in confidences.items():
        counted += len(group)
        if factors is None:
            weights[label] = fsum(group) if weighted else len(group)
        else:
            weights[label] = fsum(map(mul, group, factors[label]) if weighted else factors[label])
    total = fsum(weights.values())
    if not total:
        return Tally(confidences, weights, dict.fromkeys(weights, 0.0), [], counted)
    shares = {label: round(weight / total, _PLACES) for label, weight in weights.items()}
    bar = max(weights.values()) * (1 - _TIE_TOLERANCE)
    leaders = [label for label, weight in weights.items() if weight >= bar]
    return Tally(confidences, weights, shares, leaders, counted)


def tally_votes(
    labels: Iterable[str],
    votes: Sequence[tuple[str, float]],
    factors: Iterable[float] | None = None,
    *,
    weighted: bool,
) -> Tally:
    """The tally of (label, confidence) pairs. `labels` has all that they can name, in tie order."""
    confidences: dict[str, list[float]] = {label: [] for label in labels}
    for label, confidence in votes:
        confidences[label].append(confidence)
    if factors is None:
        return tally_groups(confidences, weighted=weighted)
    grouped: dict[str, list[float]] = {label: [] for label in confidences}
    for (label, _), factor in zip(votes, factors, strict=True):
        grouped[label].append(factor)
    return tally_groups(confidences, grouped, weighted=weighted)
