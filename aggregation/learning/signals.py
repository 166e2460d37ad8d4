"""What the learned strategy reads from a case. Stored models depend on these meanings, so they never change.

Every reading belongs to one judgment, or to the case as a whole, and a verdict's log-odds are their weighted
sum. A case's judgments share one unit of say, so a thousand that repeat each other count for little more than ten.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import fsum, log, log1p
from typing import NamedTuple, cast

from aggregation.cases import Candidate, Evidence, Frame
from aggregation.labels import VERDICTS, VOTE_OF, Kind, Verdict
from aggregation.voting.weights import confidence_or_one, logistic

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


def claim_signals(evidence: Sequence[Evidence], factors: Sequence[float] | None) -> Iterator[Signal]:
    """`peak` is the strongest passage's score, since one that settles a claim outweighs many that are off topic."""
    weights = _relative(factors, len(evidence))
    whole = fsum(weights) + 1
    spreads = [_passage_scores(item) for item in evidence]
    for option in VERDICTS[Kind.CLAIM]:
        yield Signal(option, {"base": 1.0})
        peaks = _peaks([spread[option] * weight for spread, weight in zip(spreads, weights, strict=True)])
        for item, spread, weight, peak in zip(evidence, spreads, weights, peaks, strict=True):
            vote = confidence_or_one(item.confidence) if item.label and VOTE_OF[item.label] == option else 0.0
            readings = _readings(weight / whole, vote, spread[option])
            readings["peak"] = peak
            yield Signal(option, readings, item.key, item.source)


def video_signals(frames: Sequence[Frame], factors: Sequence[float] | None) -> Iterator[Signal]:
    """Each detector is averaged over its own frames, so that how many it was given tells nothing."""
    counts = Counter(frame.source for frame in frames)
    weights = dict(zip((frame.source for frame in frames), _relative(factors, len(frames)), strict=True))
    whole = fsum(weights.values())
    for option in VERDICTS[Kind.VIDEO]:
        yield Signal(option, {"base": 1.0})
    for frame in frames:
        say = weights[frame.source] / whole / counts[frame.source]
        for option, score in _frame_scores(frame).items():
            yield Signal(option, _readings(say, frame.label == option, score), frame.key, frame.source)


def answer_signals(
    votes: Sequence[tuple[Candidate, str]], factors: Sequence[float] | None, *, silent: int, raw_scores: bool
) -> Iterator[Signal]:
    """`votes` pairs candidates with their answers' keys, and `silent` more gave no answer.

    `consensus` grows more slowly than `vote`, as a second voice tells more than a tenth. `silence` and
    `scatter`, the shares of missing and of distinct answers, bear on whether any answer is right.
    """
    weights = _relative(factors, len(votes))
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
        peaks = _peaks([scored[place].get("peak", 0.0) for place in places])
        for place, peak in zip(places, peaks, strict=True):
            candidate, weight = votes[place][0], weights[place]
            readings = scored[place] | {"vote": weight / whole, "consensus": weight * consensus, "peak": peak}
            yield Signal(option, readings, candidate.key, candidate.source)


def count_voices(kind: Kind, signals: Iterable[Signal]) -> int:
    """How many share the case's say: its detectors, or else its judgments."""
    return len({each.source if kind is Kind.VIDEO else each.key for each in signals if each.key is not None})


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


def _readings(say: float, vote: float, score: float) -> dict[str, float]:
    bounded = min(max(score, _FLOOR), 1 - _FLOOR)
    log_odds = log(bounded / (1 - bounded)) / _LARGEST_LOG_ODDS
    return {"presence": say, "vote": say * vote, "score": say * score, "log_odds": say * log_odds}


def _relative(factors: Sequence[float] | None, count: int) -> list[float]:
    """With the largest at 1, so that only the ratios between a policy's weights matter."""
    if not factors:
        return [1.0] * count
    largest = max(factors)
    return [factor / largest for factor in factors]


def _peaks(values: Sequence[float]) -> list[float]:
    """The largest value in its place, shared between equals, and 0 elsewhere."""
    largest = max(values)
    part = largest / values.count(largest)
    return [part if value == largest else 0.0 for value in values]


def _passage_scores(item: Evidence) -> dict[str, float]:
    """By verdict. Labels that have no score share what the others leave."""
    given = item.scores or {str(item.label): confidence_or_one(item.confidence)}
    rest = max(1 - fsum(given.values()), 0.0) / max(len(VOTE_OF) - len(given), 1)
    return {verdict: given.get(label, rest) for label, verdict in VOTE_OF.items()}


def _frame_scores(frame: Frame) -> dict[str, float]:
    generated, authentic, uncertain = VERDICTS[Kind.VIDEO]
    label, sure = cast(Verdict, frame.label), confidence_or_one(frame.confidence)
    if label == uncertain:
        return {generated: (1 - sure) / 2, authentic: (1 - sure) / 2, uncertain: sure}
    score = frame.score if frame.score is not None else sure if label == generated else 1 - sure
    return {generated: score, authentic: 1 - score, uncertain: 0.0}
