"""The strategies for questions. Each picks among answers by their canonical keys.

For 41, 42 and 42 the majority is 42, with a confidence of 2 / 3. A tie goes to the answer that appears first,
except under best_of_n, where it goes to fewer tokens, then to the earlier candidate.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import fsum, inf
from typing import NamedTuple, cast

from aggregation.answers import Answer
from aggregation.cases import Candidate
from aggregation.learning.prediction import predict
from aggregation.learning.reliability import weigh_votes
from aggregation.learning.signals import Signal, answer_signals
from aggregation.policy import BAYESIAN, LEARNED, RELIABILITY, Policy
from aggregation.result import Failure
from aggregation.voting.bayesian import DEFAULT_PRIOR, posterior
from aggregation.voting.ruling import ESTIMATORS, NO_PICK, Pick, Strategies, plurality
from aggregation.voting.tally import Tally, rounded, tally_votes
from aggregation.voting.weights import logistic, source_factors


class Ballot(NamedTuple):
    """A candidate with a readable answer."""

    candidate: Candidate
    answer: Answer


@dataclass(frozen=True, slots=True)
class Poll:
    """What a strategy has to go on."""

    ballots: Sequence[Ballot]
    # The candidates that gave no answer. They count against a majority's confidence.
    silent: Sequence[Candidate]
    # Whether the scores are raw rewards, which is so when any is outside 0 to 1.
    raw_scores: bool
    policy: Policy

    def signals(self) -> Iterator[Signal]:
        votes = [(candidate, answer.key) for candidate, answer in self.ballots]
        factors = source_factors((candidate for candidate, _ in votes), self.policy)
        return answer_signals(votes, factors, silent=len(self.silent), raw_scores=self.raw_scores)


class Choice(NamedTuple):
    """What a strategy made of a poll."""

    tally: Tally
    pick: Pick = NO_PICK
    winner: Ballot | None = None
    error: Failure | None = None
    # An ensemble's members: each one's name, scaled weight and own choice.
    members: Sequence[tuple[str, float, "Choice"]] = ()


STRATEGIES = Strategies[Callable[[Poll], Choice]]()


@STRATEGIES.add("vote_share", "The answer that most candidates give wins.")
def majority_vote(poll: Poll) -> Choice:
    tally = _tally(poll.ballots, poll.policy)
    if not tally.leaders:
        return _no_choice(tally, poll)
    factors = source_factors(poll.silent, poll.policy)
    everyone = fsum([*tally.weights.values(), len(poll.silent) if factors is None else fsum(factors)])
    pick = plurality(tally)._replace(confidence=rounded(tally.weights[tally.leaders[0]] / everyone))
    return Choice(tally, pick, first_with(pick.label, poll.ballots))


@STRATEGIES.add("score", "The answer of the candidate with the highest score wins.", needs_scores=True)
def best_of_n(poll: Poll) -> Choice:
    scored = _scored(poll)
    tally = _tally(scored, poll.policy)
    if not scored:
        return _no_choice(tally, poll)
    best = min(scored, key=_rank)
    score, key = best.candidate.score, best.answer.key
    tie = any(candidate.score == score and answer.key != key for candidate, answer in scored)
    return Choice(tally, Pick(key, None if poll.raw_scores else score, tally.shares[key], tie), best)


@STRATEGIES.add(
    "weight_share", "Each candidate votes with its score, and the heaviest answer wins.", needs_scores=True
)
def weighted_vote(poll: Poll) -> Choice:
    scored = _scored(poll)
    scores = [cast(float, candidate.score) for candidate, _ in scored]
    tally = _tally(scored, poll.policy, [logistic(score) for score in scores] if poll.raw_scores else scores)
    if not tally.leaders:
        return _no_choice(tally, poll)
    pick = plurality(tally)
    return Choice(tally, pick, first_with(pick.label, scored))


@STRATEGIES.add("member_weight", "The strategies above vote, each with a weight that you give it.")
def ensemble(poll: Poll) -> Choice:
    tally = _tally(poll.ballots, poll.policy)
    weights = poll.policy.ensemble
    choices = {name: STRATEGIES[name].choose(poll) for name, weight in weights.items() if weight}
    total = fsum(weights.values())
    members = [(name, rounded(weights[name] / total), choice) for name, choice in choices.items()]
    pick = pool([(choice.pick.label, weights[name]) for name, choice in choices.items()], tally.shares)
    if pick.label is None:
        error = next((choice.error for choice in choices.values() if choice.error), None)
        return Choice(tally, error=error, members=members)
    pick = pick._replace(share=tally.shares[pick.label])
    return Choice(tally, pick, first_with(pick.label, poll.ballots), members=members)


@STRATEGIES.add(ESTIMATORS[BAYESIAN])
def bayesian(poll: Poll) -> Choice:
    tally = _tally(poll.ballots, poll.policy)
    if not tally.leaders:
        return _no_choice(tally, poll)
    scores = [candidate.score for candidate, _ in poll.ballots]
    votes = [1.0 if score is None else logistic(score) if poll.raw_scores else score for score in scores]
    named = {name.casefold(): weight for name, weight in sorted(poll.policy.prior.items())}
    prior = {key: named[name] for key, text in _spellings(poll).items() if (name := text.casefold()) in named}
    pick = posterior(tally, _tally(poll.ballots, poll.policy, votes).weights, prior, unseen=DEFAULT_PRIOR)
    return Choice(tally, pick, first_with(pick.label, poll.ballots))


@STRATEGIES.add(ESTIMATORS[LEARNED])
def learned(poll: Poll) -> Choice:
    tally = _tally(poll.ballots, poll.policy)
    if not tally.leaders:
        return _no_choice(tally, poll)
    pick = predict(poll.policy, poll.signals(), tally, _spellings(poll))
    return Choice(tally, pick, first_with(pick.label, poll.ballots))


@STRATEGIES.add(ESTIMATORS[RELIABILITY])
def reliability(poll: Poll) -> Choice:
    tally = _tally(poll.ballots, poll.policy)
    if not tally.leaders:
        return _no_choice(tally, poll)
    votes = [(candidate, answer.key) for candidate, answer in poll.ballots]
    factors = source_factors((candidate for candidate, _ in votes), poll.policy)
    pick = weigh_votes(poll.policy, votes, factors, tally, _spellings(poll))
    return Choice(tally, pick, first_with(pick.label, poll.ballots))


def pool(picks: Sequence[tuple[str | None, float]], order: Iterable[str]) -> Pick:
    """The answer to which members give most weight. A failed member (None) keeps its part of the total."""
    votes = [(key, weight) for key, weight in picks if key is not None]
    tally = tally_votes([*order, *(key for key, _ in votes)], votes, weighted=True)
    if not tally.leaders:
        return NO_PICK
    total = fsum(weight for _, weight in picks)
    return plurality(tally)._replace(confidence=rounded(tally.weights[tally.leaders[0]] / total))


def first_with(key: str | None, ballots: Iterable[Ballot]) -> Ballot | None:
    return next((ballot for ballot in ballots if ballot.answer.key == key), None)


def _spellings(poll: Poll) -> dict[str, str]:
    return {answer.key: answer.spelling for _, answer in reversed(poll.ballots)}


def _scored(poll: Poll) -> list[Ballot]:
    return [ballot for ballot in poll.ballots if ballot.candidate.score is not None]


def _tally(ballots: Sequence[Ballot], policy: Policy, scores: Sequence[float] | None = None) -> Tally:
    keys = [answer.key for _, answer in ballots]
    votes = list(zip(keys, scores or [1.0] * len(keys), strict=True))
    factors = source_factors((candidate for candidate, _ in ballots), policy)
    return tally_votes(keys, votes, factors, weighted=True)


def _no_choice(tally: Tally, poll: Poll) -> Choice:
    if tally.counted:
        return Choice(tally)
    return Choice(tally, error="no_scores" if poll.ballots else "no_answers")


def _rank(ballot: Ballot) -> tuple[float, int, float]:
    candidate = ballot.candidate
    tokens = -1 if candidate.tokens is None else candidate.tokens
    created = candidate.created_at.timestamp() if candidate.created_at else inf
    return -cast(float, candidate.score), tokens, created
