"""A whole sign-off in memory, with a function as its reviewer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal, TypedDict

from aggregation.answers.sameness import plainly_same, read_verdict
from aggregation.cases import Case
from aggregation.engine import gold_as_a_verdict
from aggregation.errors import InvalidInput
from aggregation.learning.model import Model
from aggregation.own_labels import label_key
from aggregation.parsing.fields import read_label
from aggregation.policy import Policy
from aggregation.signing import plan
from aggregation.signing.bound import is_within_the_limit, most_wrong
from aggregation.signing.machine import Machine
from aggregation.signing.progress import Finding, Progress, Role, Step, lot_of, risk_of


class SignOff(TypedDict):
    """`error_bound` is within the limit unless too many cases could not be decided, and `state` then says so."""

    state: Literal["signed", "abandoned"]
    verdicts: dict[str, str | None]
    reviewed: list[str]
    error_bound: float
    max_error: float
    confidence: float
    seed: str
    # Of those that were reviewed: the random sample, the machine's errors, and those that nobody could decide.
    sample: list[str]
    errors: list[str]
    undecidable: list[str]


class Asking:
    def __init__(
        self,
        cases: Sequence[Case],
        ask: Callable[[str], object],
        policy: Policy,
        *,
        max_error: float,
        confidence: float,
        seed: str,
    ) -> None:
        self._machine, self._ask = Machine(cases, policy), ask
        self._max_error, self._confidence, self._seed = max_error, confidence, seed
        self._ids, self._labels = [case.id for case in cases], cases[0].kind.spec.labels_under(policy)
        self.answers = {case.id: gold_as_a_verdict(case, policy) for case in cases if case.gold is not None}
        self._cases = cases
        self._labelled = len(self.answers)
        # In the random order.
        self._uncalled = dict.fromkeys(
            sorted(self._ids - self.answers.keys(), key=lambda id_: lot_of(seed, id_))
        )
        self._steps: dict[str, Step] = {}
        self._model: Model | None = None
        self._doubtful: Iterator[str] = iter(())

    def finish(self) -> SignOff:
        for step in self._calls():
            self._review(*step)
            if self._is_over():
                break
        progress = self._progress()
        wrong = most_wrong(progress)
        return {
            "state": "signed" if wrong <= progress.allowed else "abandoned",
            "verdicts": self._final_verdicts(),
            "reviewed": list(self._steps),
            "error_bound": wrong / progress.cases,
            "max_error": self._max_error,
            "confidence": self._confidence,
            "seed": self._seed,
            "sample": [id_ for id_, step in self._steps.items() if step.role == Role.SAMPLE],
            "errors": [id_ for id_, step in self._steps.items() if step.finding == Finding.WRONG],
            "undecidable": [id_ for id_, step in self._steps.items() if step.finding == Finding.UNDECIDABLE],
        }

    def _progress(self) -> Progress:
        steps, risk = list(self._steps.values()), risk_of(self._confidence)
        return Progress(self._max_error, risk, len(self._ids), self._labelled, steps, len(self._uncalled))

    def _is_over(self) -> bool:
        progress = self._progress()
        return plan.cannot_be_signed(progress) or is_within_the_limit(progress)

    def _calls(self) -> Iterator[tuple[str, Role, float]]:
        if self._is_over():
            self._fit()
            return
        for id_ in list(islice(self._uncalled, plan.starters_wanted(self._progress()))):
            yield id_, Role.STARTER, 0.0
        fitted_on = None
        while not plan.has_learned_enough(self._progress()):
            if fitted_on is None or plan.is_due_a_fit(len(self.answers), fitted_on):
                fitted_on = self._fit()
            yield next(self._doubtful), Role.TEACHING, 0.0
        # From here on the machine's verdicts stay as they are.
        self._fit()
        while True:
            role, stake = plan.next_use(self._progress())
            for _ in range(plan.AT_A_TIME):
                order = iter(self._uncalled) if role == Role.SAMPLE else self._doubtful
                yield next(id_ for id_ in order if id_ in self._uncalled), role, stake

    def _fit(self) -> int:
        self._model = self._machine.fit(self.answers)
        self._doubtful = iter(self._machine.most_doubtful(self._model, self._uncalled))
        return len(self.answers)

    def _review(self, id_: str, role: Role, stake: float) -> None:
        result, finding = self._machine.result(self._model, id_), Finding.UNDECIDABLE
        if (said := self._ask(id_)) is not None:
            try:
                written = said if isinstance(said, str) else read_label(said)
                answer = read_verdict(self._machine.kind, self._labels, written, result)
            except InvalidInput as error:
                raise InvalidInput(replace(each, case=id_) for each in error.problems) from None
            except ValueError as error:
                raise InvalidInput.at("verdict", str(error), case=id_) from None
            self.answers[id_] = answer or ""
            finding = Finding.RIGHT if plainly_same(answer, result["verdict"], result) else Finding.WRONG
        del self._uncalled[id_]
        self._steps[id_] = Step(role, finding, stake)

    def _final_verdicts(self) -> dict[str, str | None]:
        verdicts = {
            id_: self.answers[id_] or None
            if id_ in self.answers
            else self._machine.result(self._model, id_)["verdict"]
            for id_ in self._ids
        }
        if not self._machine.kind.spec.has_own_labels:
            return verdicts
        # The judges' spelling comes first, so that an `ask` that returns True does not turn their "True" into "true".
        votes = (getattr(each, "label", "") for case in self._cases for each in case.judgments)
        spellings: dict[str, str] = {}
        for spelling in filter(None, map(self._labels.named, dict.fromkeys(votes))):
            spellings.setdefault(label_key(spelling), spelling)
        return {
            id_: label and spellings.setdefault(label_key(label), label) for id_, label in verdicts.items()
        }
