"""How the single judgments of labelled cases did: by source, and by the number of candidates."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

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


def by_candidates(polls: Sequence[Sequence[Side]]) -> list[CandidateCount]:
    """Drawn at random, since the first few candidates of every case often come from the same models."""
    chance = Random(0)
    tried: Counter[int] = Counter()
    won: Counter[int] = Counter()
    found: Counter[int] = Counter()
    for votes in polls:
        for _ in range(_DRAWS):
            drawn = chance.sample(votes, min(len(votes), _SIZES[-1]))
            for size, wins, has_right in _growing_vote(drawn):
                tried[size] += 1
                won[size] += wins
                found[size] += has_right
    return [
        {
            "candidates": size,
            "cases": tried[size] // _DRAWS,
            "accuracy": share(won[size], tried[size]),
            "any_right": share(found[size], tried[size]),
        }
        for size in _SIZES
        if tried[size]
    ]


def _growing_vote(votes: Sequence[Side]) -> Iterator[tuple[int, bool, bool]]:
    """After each vote: how many there are, whether the leader is right, and whether any is."""
    counts: Counter[str] = Counter()
    most, wins, has_right = 0, False, False
    for size, vote in enumerate(votes, 1):
        if vote.option is not None:
            counts[vote.option] += 1
            has_right |= vote.right
            if counts[vote.option] > most:
                most, wins = counts[vote.option], vote.right
        yield size, wins, has_right
