"""How the single judgments of labelled cases did: by source, and by the number of candidates."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from random import Random

from aggregation.cases import Case
from aggregation.kinds.spec import Side
from aggregation.learning.metrics import interval, share
from aggregation.learning.report import CandidateCount, SourceScore

_SOURCES_LISTED = 40
_DRAWS = 10
_SIZES = (*range(1, 13), 16, 24, 32, 48, 64, 128, 256)


def source_scores(polls: Sequence[Sequence[Side]]) -> list[SourceScore]:
    """A source's verdict on a case is the side that it took most often. Commonest sources first."""
    outcomes: dict[str, Counter[bool | None]] = defaultdict(Counter)
    for votes in polls:
        own: dict[str, Counter[Side]] = defaultdict(Counter)
        for vote in votes:
            own[vote.source][vote] += vote.option is not None
        for source, counts in own.items():
            (leader, most), *rest = counts.most_common(2)
            is_clear = most > max((count for _, count in rest), default=0)
            outcomes[source][leader.right if is_clear else None] += 1
    listed = sorted(outcomes, key=lambda source: (-outcomes[source].total(), source))[:_SOURCES_LISTED]
    return [_source_score(source, outcomes[source]) for source in listed]


def _source_score(source: str, outcomes: Counter[bool | None]) -> SourceScore:
    correct, decided = outcomes[True], outcomes[True] + outcomes[False]
    return {
        "source": source,
        "cases": outcomes.total(),
        "decided": decided,
        "correct": correct,
        "accuracy": share(correct, decided) if decided else None,
        "interval": interval(correct, decided),
    }


def by_candidates(cases: Sequence[Case], polls: Sequence[Sequence[Side]]) -> list[CandidateCount]:
    """Drawn at random, since the first few candidates of every case often come from the same models.

    The draws from one case tell no more than one case can, so an interval is as wide as it is for one draw from each.
    """
    chance = Random(0)
    sums: dict[int, Counter[str]] = defaultdict(Counter)
    for case, sides in zip(cases, polls, strict=True):
        scores = [getattr(each, "score", None) for each in case.judgments]
        votes = list(zip(sides, scores, strict=True))
        is_scored = any(score is not None for score in scores)
        for _ in range(_DRAWS):
            drawn = chance.sample(votes, min(len(votes), _SIZES[-1]))
            for size, (wins, is_best_right, has_right) in enumerate(_growing_vote(drawn), 1):
                at = sums[size]
                at["tried"] += 1
                at["won"] += wins
                at["found"] += has_right
                at["scored"] += is_scored
                at["best"] += is_best_right
    return [_count(size, sums[size]) for size in _SIZES if size in sums]


def _count(size: int, at: Counter[str]) -> CandidateCount:
    cases = at["tried"] // _DRAWS
    # Beside lines for all cases, one for only those with scores would mislead.
    has_scores = at["scored"] == at["tried"]
    return {
        "candidates": size,
        "cases": cases,
        "accuracy": share(at["won"], at["tried"]),
        "interval": interval(at["won"] / _DRAWS, cases),
        "best_of_n": share(at["best"], at["tried"]) if has_scores else None,
        "best_of_n_interval": interval(at["best"] / _DRAWS, cases) if has_scores else None,
        "any_right": share(at["found"], at["tried"]),
        "any_right_interval": interval(at["found"] / _DRAWS, cases),
    }


def _growing_vote(votes: Sequence[tuple[Side, float | None]]) -> Iterator[tuple[bool, bool, bool]]:
    """After each vote: whether the leader is right, whether the best scored is, and whether any is."""
    counts: Counter[str] = Counter()
    most, best, wins, is_best_right, has_right = 0, -inf, False, False, False
    for vote, score in votes:
        if vote.option is not None:
            counts[vote.option] += 1
            has_right |= vote.right
            if counts[vote.option] > most:
                most, wins = counts[vote.option], vote.right
            if score is not None and score > best:
                best, is_best_right = score, vote.right
        yield wins, is_best_right, has_right
