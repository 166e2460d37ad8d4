"""How the single judgments of labelled cases did: by source, and by the number of candidates."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, cast

from aggregation.cases import Case, Evidence, Frame
from aggregation.engine import NO_EDITS
from aggregation.kinds.claims import UNCERTAIN, VOTES
from aggregation.kinds.questions import count_candidates
from aggregation.labels import Kind
from aggregation.learning.metrics import interval, share
from aggregation.learning.report import CandidateCount, SourceScore
from aggregation.policy import Policy

_SOURCES_LISTED = 40
_DRAWS = 10
_SIZES = (*range(1, 13), 16, 24, 32, 48, 64, 128, 256)


class Vote(NamedTuple):
    """`option` is None for a judgment that takes no side."""

    source: str
    option: str | None
    right: bool


def votes_of(case: Case, policy: Policy) -> list[Vote]:
    """Every judgment's, whatever the policy leaves out: a lead needs to see a source to decide on its weight."""
    gold = cast(str, case.gold)
    if case.kind is not Kind.QUESTION:
        sides = ((source, None if label == UNCERTAIN else label) for source, label in _labels(case))
        return [Vote(source, side, side == gold) for source, side in sides]
    count = count_candidates(case, policy, NO_EDITS)
    answers = {answer.key: answer for _, answer, _ in count.rows if answer}
    right = {key for key, answer in answers.items() if count.is_gold(answer, gold)}
    keys = ((candidate.source, answer.key if answer else None) for candidate, answer, _ in count.rows)
    return [Vote(source, key, key in right) for source, key in keys]


def _labels(case: Case) -> Iterator[tuple[str, str | None]]:
    for judgment in case.judgments:
        if isinstance(judgment, Evidence):
            yield judgment.source, VOTES[judgment.label]
        elif isinstance(judgment, Frame):
            yield judgment.source, None if judgment.error else judgment.label


def source_scores(polls: Sequence[Sequence[Vote]]) -> list[SourceScore]:
    """A source's verdict on a case is the side that it took most often. Commonest sources first."""
    outcomes: dict[str, Counter[bool | None]] = defaultdict(Counter)
    for votes in polls:
        own: dict[str, Counter[Vote]] = defaultdict(Counter)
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


def by_candidates(polls: Sequence[Sequence[Vote]]) -> list[CandidateCount]:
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


def _growing_vote(votes: Sequence[Vote]) -> Iterator[tuple[int, bool, bool]]:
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
