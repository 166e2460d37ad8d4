"""What the learned strategy reads from a case. Stored models depend on these meanings, so they never change.

Every reading belongs to one judgment, or to the case as a whole, and a verdict's log-odds are their weighted
sum. A case's judgments share one unit of say, so a thousand that repeat each other count for little more than ten.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import fsum, log, log1p
from typing import NamedTuple

from aggregation.cases import Candidate
from aggregation.labels import Kind
from aggregation.voting.weights import logistic

# The option that no candidate is right. No answer has an empty key.
NO_ANSWER = ""

_FLOOR = 0.001
_LARGEST_LOG_ODDS = log((1 - _FLOOR) / _FLOOR)


class Signal(NamedTuple):
    """What one judgment says for one possible verdict. Without a `key` and `source`, the case itself says it."""

    option: str
    readings: dict[str, float]
    key: str | None = None
    source: str | None = None


def answer_signals(
    votes: Sequence[tuple[Candidate, str]], factors: Sequence[float] | None, *, silent: int, raw_scores: bool
) -> Iterator[Signal]:
    """`votes` pairs candidates with their answers' keys, and `silent` more gave no answer.

    `consensus` grows more slowly than `vote`, as a second voice tells more than a tenth. `silence` and
    `scatter`, the shares of missing and of distinct answers, bear on whether any answer is right.
    """
    weights = relative(factors, len(votes))
    backers: dict[str, list[int]] = defaultdict(list)
    for place, (_, option) in enumerate(votes):
        backers[option].append(place)
    everyone = len(votes) + silent
    yield Signal(NO_ANSWER, {"base": 1.0, "silence": silent / everyone, "scatter": len(backers) / everyone})
    whole = fsum(weights) + silent + 1
    scored = _score_readings([candidate.score for candidate, _ in votes], weights, whole, raw=raw_scores)
    for option, places in backers.items():
        support = fsum(weights[place] for place in places)
        consensus = log1p(support) / log1p(whole) / support if support else 0.0
        peaks = peaks_of([scored[place].get("peak", 0.0) for place in places])
        for place, peak in zip(places, peaks, strict=True):
            candidate, weight = votes[place][0], weights[place]
            readings = scored[place] | {"vote": weight / whole, "consensus": weight * consensus, "peak": peak}
            yield Signal(option, readings, candidate.key, candidate.source)


def count_voices(kind: Kind, signals: Iterable[Signal]) -> int:
    """How many share the case's say: its judgments, or its sources where the kind pools them."""
    return len(
        {each.source if kind.spec.pools_sources else each.key for each in signals if each.key is not None}
    )


def _score_readings(
    scores: Sequence[float | None], weights: Sequence[float], whole: float, *, raw: bool
) -> list[dict[str, float]]:
    """`rank` and `top` go by order alone, so they serve for rewards on any scale."""
    ordered = sorted(score for score in scores if score is not None)

    def read(score: float, weight: float) -> dict[str, float]:
        chance = logistic(score) if raw else score
        below, above = bisect_left(ordered, score), len(ordered) - bisect_right(ordered, score)
        return {
            "score": weight / whole * (2 * chance - 1),
            "rank": weight / whole * (below - above) / len(ordered),
            "peak": weight * chance,
            "top": 0.0 if above else weight / (len(ordered) - below),
        }

    return [
        {} if score is None else read(score, weight) for score, weight in zip(scores, weights, strict=True)
    ]


def read_vote(say: float, vote: float, score: float) -> dict[str, float]:
    bounded = _FLOOR if score < _FLOOR else 1 - _FLOOR if score > 1 - _FLOOR else score
    log_odds = log(bounded / (1 - bounded)) / _LARGEST_LOG_ODDS
    return {"presence": say, "vote": say * vote, "score": say * score, "log_odds": say * log_odds}


def relative(factors: Sequence[float] | None, count: int) -> list[float]:
    """With the largest at 1, so that only the ratios between a policy's weights matter."""
    if not factors:
        return [1.0] * count
    largest = max(factors)
    return [factor / largest for factor in factors]


def peaks_of(values: Sequence[float]) -> list[float]:
    """The largest value in its place, shared between equals, and 0 elsewhere."""
    largest = max(values)
    part = largest / values.count(largest)
    return [part if value == largest else 0.0 for value in values]
