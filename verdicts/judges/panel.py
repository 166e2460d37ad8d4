"""Asking several models at once."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from aggregation.cases import Vote
from verdicts.judges.ballots import Ballot
from verdicts.judges.base import JudgeError, Notebook, RequestRefused, TryLater
from verdicts.judges.endpoint_reply import Completion
from verdicts.judges.named_endpoints import Member, NamedEndpoint

if TYPE_CHECKING:
    from verdicts.judges.endpoint import Endpoint

# After this many requests in a row have got no answer from a model, its others are not sent.
_SETBACKS = 4
# With fewer failures than this, the fault may lie with the items and not with the model.
FAILURES_TO_GIVE_UP = 3


@dataclass(frozen=True)
class Count:
    """The replies to some ballots and the failures, each by its request."""

    ballots: list[Ballot]
    replies: dict[str, Completion]
    failures: dict[str, JudgeError]

    def vote(self, ballot: Ballot) -> Vote:
        if ballot.obstacle:
            return ballot.unasked()
        if ballot.request in self.replies:
            return ballot.cast(self.replies[ballot.request])
        return ballot.failed(str(self.failures[ballot.request]))

    @property
    def setback(self) -> TryLater | None:
        """Of the failures that may pass, the one that asks for the longest wait."""
        passing = (
            TryLater(f"{ballot.model}: {failure}", failure.seconds)
            for ballot in self.ballots
            if isinstance(failure := self.failures.get(ballot.request), TryLater)
        )
        return max(passing, key=lambda each: each.seconds, default=None)

    def silent_models(self, at_least: int) -> dict[str, str]:
        """Those that were asked so often and never answered, for a cause that is not the items', with that cause."""
        outcomes: dict[str, list[JudgeError | None]] = {}
        for ballot in self.ballots:
            if not ballot.obstacle:
                outcomes.setdefault(ballot.model, []).append(self.failures.get(ballot.request))
        return {
            model: str(own[0])
            for model, own in outcomes.items()
            if len(own) >= at_least and all(each and not isinstance(each, RequestRefused) for each in own)
        }


class Panel:
    def __init__(self, members: Mapping[str, Member], connect: Callable[[Member], "Endpoint"]) -> None:
        self.members, self._connect = members, connect

    def ask(
        self,
        ballots: Iterable[Ballot],
        notebook: Notebook,
        spent: Callable[[str, Completion], None],
        given_up: Mapping[str, str] | None = None,
    ) -> Count:
        """Asks for what the notebook lacks. It and `spent` are told of each reply as it comes, on this thread."""
        count = Count(list(ballots), {}, {})
        wanted = {ballot.request: ballot for ballot in count.ballots if not ballot.obstacle}
        pools: dict[NamedEndpoint, ThreadPoolExecutor] = {}
        under_way: dict[Future[Completion], Ballot] = {}
        setbacks = _Setbacks()
        with ExitStack() as stack:
            for request, ballot in wanted.items():
                if request in notebook.answers:
                    count.replies[request] = Completion(*notebook.answers[request])
                    continue
                try:
                    member = self._member(ballot.model, given_up or {})
                    endpoint = self._connect(member)
                except JudgeError as error:
                    count.failures[request] = error
                    continue
                if member.endpoint not in pools:
                    pools[member.endpoint] = ThreadPoolExecutor(member.endpoint.concurrency, "panel")
                    stack.callback(pools[member.endpoint].shutdown, wait=False, cancel_futures=True)
                under_way[pools[member.endpoint].submit(setbacks.ask, endpoint, ballot)] = ballot
            notebook.progress(f"0 of {len(under_way)} replies", 0)
            for done, future in enumerate(as_completed(under_way), 1):
                ballot = under_way[future]
                try:
                    reply = count.replies[ballot.request] = future.result()
                except JudgeError as error:
                    count.failures[ballot.request] = error
                else:
                    notebook.keep(ballot.request, reply)
                    spent(ballot.model, reply)
                notebook.progress(f"{done} of {len(under_way)} replies", done / len(under_way))
        return count

    def _member(self, model: str, given_up: Mapping[str, str]) -> Member:
        if model in given_up:
            raise JudgeError(given_up[model])
        if model not in self.members:
            raise JudgeError("This model is not set up where the judges run.")
        return self.members[model]


class _Setbacks:
    """Spares a panel from waiting out every time-out of a server that is down."""

    def __init__(self) -> None:
        self._in_a_row: Counter[str] = Counter()
        self._last: dict[str, TryLater] = {}

    def ask(self, endpoint: "Endpoint", ballot: Ballot) -> Completion:
        model, rubric = ballot.model, ballot.rubric
        if self._in_a_row[model] >= _SETBACKS:
            raise TryLater(str(self._last[model]), self._last[model].seconds)
        try:
            [reply] = endpoint.complete(
                ballot.prompt,
                temperature=0,
                max_tokens=rubric.settings.max_tokens,
                system=rubric.system,
                schema=rubric.schema,
            )
        except TryLater as error:
            self._last[model] = error
            self._in_a_row[model] += 1
            raise
        self._in_a_row[model] = 0
        return reply
