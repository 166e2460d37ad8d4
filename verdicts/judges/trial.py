"""Trying a rubric on a few items, and what that says of the tokens that all would take."""

from bisect import insort
from collections import Counter
from dataclasses import dataclass, field

from aggregation.cases import Case
from aggregation.learning.examples import draw
from verdicts.judges.ballots import Ballot, ballots_for, missing_ballots
from verdicts.judges.endpoint_reply import Completion
from verdicts.judges.panel import Count
from verdicts.judges.rubric import Rubric

TRIAL_ITEMS = 10


@dataclass
class Tokens:
    """`uncounted` of the `replies` came with no count of their tokens."""

    replies: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    uncounted: int = 0

    def add(self, reply: Completion) -> None:
        self.replies += 1
        self.prompt_tokens += reply.prompt_tokens or 0
        self.completion_tokens += reply.tokens or 0
        self.uncounted += reply.prompt_tokens is None or reply.tokens is None


@dataclass(frozen=True)
class Estimate:
    """For the votes that one model has yet to give. The tokens are None if the trial got no count from it."""

    requests: int
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


@dataclass
class Survey:
    """Looks at every item once, to pick those for a trial and to measure what is left to ask."""

    rubric: Rubric
    items: int = 0
    _picked: list[tuple[tuple[bool, float], Case]] = field(default_factory=list)
    _requests: Counter[str] = field(default_factory=Counter)
    _size: Counter[str] = field(default_factory=Counter)

    def add(self, case: Case, *, is_labelled: bool, may_be_tried: bool = True) -> None:
        """The draw is by id, so that one wording can be compared with the next on the same items."""
        self.items += 1
        for ballot in _askable(missing_ballots(case, self.rubric)):
            self._requests[ballot.model] += 1
            self._size[ballot.model] += ballot.size
        if may_be_tried:
            insort(self._picked, ((not is_labelled, draw("trial", case.id)), case), key=lambda each: each[0])
            del self._picked[TRIAL_ITEMS:]

    @property
    def picked(self) -> list[tuple[Case, list[Ballot]]]:
        return [(case, list(ballots_for(case, self.rubric))) for _, case in self._picked]

    def estimate(self, model: str, count: Count) -> Estimate:
        """Prompts by their length, at the trial's tokens a character, and replies at the trial's mean."""
        counted, size = Tokens(), 0
        for ballot in count.ballots:
            reply = count.replies.get(ballot.request)
            if ballot.model == model and reply and None not in (reply.prompt_tokens, reply.tokens):
                counted.add(reply)
                size += ballot.size
        if not counted.replies:
            return Estimate(self._requests[model])
        return Estimate(
            self._requests[model],
            round(self._size[model] * counted.prompt_tokens / size),
            round(self._requests[model] * counted.completion_tokens / counted.replies),
        )


def tokens_of(model: str, count: Count) -> Tokens:
    tokens = Tokens()
    for request in {
        ballot.request for ballot in count.ballots if ballot.model == model
    } & count.replies.keys():
        tokens.add(count.replies[request])
    return tokens


def _askable(ballots: list[Ballot]) -> list[Ballot]:
    return [ballot for ballot in ballots if not ballot.obstacle]
