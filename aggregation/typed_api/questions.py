"""Aggregators that choose among candidate answers, and can be combined with a user's own."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from math import fsum, inf
from numbers import Real
from typing import Any, Protocol, cast, runtime_checkable

from aggregation.answers import Answer, read_answers
from aggregation.answers.merges import AnswerIndex
from aggregation.cases import Candidate, Case
from aggregation.engine import aggregate_case
from aggregation.errors import InvalidInput
from aggregation.kinds.question_strategies import pool
from aggregation.labels import Kind
from aggregation.parsing import parse_case
from aggregation.parsing.python_values import plain
from aggregation.policy import Policy
from aggregation.voting.tally import rounded

_MAJORITY_VOTE = Policy(strategy="majority_vote").for_kind(Kind.QUESTION)
_BEST_OF_N = Policy(strategy="best_of_n").for_kind(Kind.QUESTION)
# Metadata plays no part in a vote, so in Python it can hold anything.
_VOTING_FIELDS = [one.name for one in fields(Candidate) if one.name != "metadata"]
_ERRORS = {
    "no_answers": "No answers: none of the candidates has a readable answer",
    "no_scores": "No scores: none of the candidates with an answer has a score",
}


@dataclass(frozen=True)
class Outcome:
    """What an aggregator chose. `winner` is one of the candidates that it was given."""

    winner: Candidate
    answer: str
    confidence: float | None
    details: Mapping[str, Any] = field(default_factory=dict)


@runtime_checkable
class Aggregator(Protocol):
    def aggregate(self, candidates: Sequence[Candidate]) -> Outcome:
        """An Outcome, or any object with its four attributes. ValueError if nothing can be chosen."""

    def distribution(self, candidates: Sequence[Candidate]) -> Mapping[Any, int] | None:
        """Counts by answer or by score, or None where there is nothing of the kind to count."""


class MajorityVote:
    """The most frequent answer; on a tie, the one that appears first. `details` is the whole result."""

    def aggregate(self, candidates: Iterable[Candidate | str]) -> Outcome:
        return _decide(_listed(candidates), _MAJORITY_VOTE)

    def distribution(self, candidates: Iterable[Candidate | str]) -> dict[str, int]:
        """Counts by answer, largest first."""
        given = _listed(candidates)
        breakdown = aggregate_case(_case(given), _MAJORITY_VOTE)["breakdown"] if given else []
        return {entry["label"]: entry["count"] for entry in breakdown}


class BestOfN:
    """The highest score; on a tie, fewer tokens, then the earlier one. `details` is the whole result."""

    def aggregate(self, candidates: Iterable[Candidate | str]) -> Outcome:
        return _decide(_listed(candidates), _BEST_OF_N)

    def distribution(self, candidates: Iterable[Candidate | str]) -> dict[float, int]:
        """Counts by score, highest first."""
        given = _listed(candidates)
        checked = cast(Sequence[Candidate], _case(given).judgments) if given else ()
        return Counter(sorted((one.score for one in checked if one.score is not None), reverse=True))


class Weighted:
    """Each aggregator gives its weight to the answer that it picked. By default, half majority, half best.

    One that raises is listed in `details["members"]` with its error, and the rest go on.
    """

    def __init__(self, strategies: Iterable[tuple[Aggregator, float]] | None = None) -> None:
        if strategies is None:
            strategies = [(MajorityVote(), 0.5), (BestOfN(), 0.5)]
        self.strategies = list(strategies)
        for index, (aggregator, weight) in enumerate(self.strategies):
            if isinstance(aggregator, type) or not callable(getattr(aggregator, "aggregate", None)):
                raise ValueError(f"Strategy at index {index} is not an instance of an Aggregator")
            if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 <= weight < inf:
                raise ValueError(f"Strategy at index {index} has invalid weight: {weight!r}")
        if not any(weight for _, weight in self.strategies):
            raise ValueError("Weighted needs at least one strategy with a weight above 0")

    def aggregate(self, candidates: Iterable[Candidate | str]) -> Outcome:
        given = _listed(candidates)
        reading = read_answers(cast(Sequence[Candidate], _case(given).judgments), "auto")
        index = AnswerIndex(reading)
        total = fsum(weight for _, weight in self.strategies)
        votes = [_ask(member, weight / total, given, index) for member, weight in self.strategies if weight]
        # The first candidate with each answer. A user's aggregator may pick one that no candidate gave.
        firsts: dict[str | None, tuple[Candidate, Answer]] = {}
        for candidate, answer in [
            *zip(given, reading.answers, strict=True),
            *(v.choice for v in votes if v.choice),
        ]:
            if answer:
                firsts.setdefault(answer.key, (candidate, answer))
        pick = pool([(vote.key, vote.weight) for vote in votes], filter(None, firsts))
        if pick.label is None:
            raise ValueError("Every strategy failed. " + " ".join(f"{v.name}: {v.error}." for v in votes))
        winner, winning = firsts[pick.label]
        details = {"members": [vote.report() for vote in votes], "tie": pick.tie}
        return Outcome(winner, winning.spelling, pick.confidence, details)

    def distribution(self, candidates: Iterable[Candidate | str]) -> None:
        """None: its members count different things."""


@dataclass(frozen=True)
class _Vote:
    name: str
    weight: float
    choice: tuple[Candidate, Answer] | None = None
    error: str | None = None

    @property
    def key(self) -> str | None:
        return self.choice[1].key if self.choice else None

    def report(self) -> dict[str, object]:
        answer = self.choice[1].spelling if self.choice else None
        return {"strategy": self.name, "weight": rounded(self.weight), "answer": answer, "error": self.error}


def _ask(member: Aggregator, weight: float, candidates: list[Candidate], index: AnswerIndex) -> _Vote:
    name = type(member).__name__
    try:
        # A copy, since a user's aggregator may well sort the list that it is given.
        outcome = member.aggregate(list(candidates))
        answer = None if outcome.answer is None else index.find(str(outcome.answer))
        if answer is None:
            return _Vote(name, weight, error="It gave no answer")
        return _Vote(name, weight, (outcome.winner, answer))
    except Exception as error:  # Whatever a user's code raises, the other members still count.
        return _Vote(name, weight, error=str(error) or type(error).__name__)


def _listed(candidates: Iterable[Candidate | str]) -> list[Candidate]:
    if isinstance(candidates, str):
        raise ValueError("Give a list of candidates, and not one string")
    return [Candidate(one) if isinstance(one, str) else one for one in candidates]


def _decide(candidates: list[Candidate], policy: Policy) -> Outcome:
    case = _case(candidates)
    result = aggregate_case(case, policy)
    if result["verdict"] is None:
        raise ValueError(_ERRORS[result["error"] or "no_answers"])
    position = [judgment.key for judgment in case.judgments].index(result["winner"] or "")
    return Outcome(candidates[position], result["verdict"], result["confidence"], result)


def _case(candidates: list[Candidate]) -> Case:
    """The candidates, checked and completed exactly as if they had been sent as JSON."""
    if not candidates:
        raise ValueError("No candidates: the list cannot be empty")
    for index, candidate in enumerate(candidates):
        if not isinstance(candidate, Candidate):
            raise ValueError(f"Candidate at index {index} is not a Candidate")
    try:
        return parse_case({"id": "candidates", "candidates": [plain(_as_sent(one)) for one in candidates]})
    except InvalidInput as error:
        # The caller knows of no case, so the message names none.
        raise InvalidInput(replace(problem, case=None) for problem in error.problems) from None


def _as_sent(candidate: Candidate) -> dict[str, object]:
    return {name: value for name in _VOTING_FIELDS if (value := getattr(candidate, name)) is not None}
