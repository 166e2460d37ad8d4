"""The model that a sign-off teaches: which verdicts it doubts, and which it gives."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from aggregation.cases import Case
from aggregation.engine import aggregate_case
from aggregation.learning.design import Lesson, build_design, choose_columns
from aggregation.learning.examples import Example, draw
from aggregation.learning.fitting import fit_model, lesson_of
from aggregation.learning.model import Model
from aggregation.learning.signals import NO_ANSWER
from aggregation.policy import LEARNED, Policy
from aggregation.result import Result

# A fit stays quick, however many labels there are.
_MAX_LESSONS = 3_000


class Machine:
    """It reads every case once, so that each later fit ranks the whole batch in one product."""

    def __init__(self, cases: Sequence[Case], policy: Policy, others: Sequence[Case] = ()) -> None:
        """`others` are labelled cases from outside the batch."""
        self.kind = cases[0].kind
        self._cases = {case.id: replace(case, gold=None) for case in cases}
        # A sign-off bounds the number of errors, so it gives the likeliest verdict whatever they cost.
        likeliest: dict[str, object] = {"strategy": LEARNED, "model": None, "error_costs": {}}
        self._policy = policy.model_copy(update=likeliest).for_kind(self.kind)
        read = {id_: one for id_, case in self._cases.items() if (one := self._lesson(case))}
        self._read = list(read)
        self._columns = choose_columns(self.kind, list(read.values()))
        self._design = build_design(self.kind, list(read.values()), self._columns) if read else None
        self._others = [self._lesson(case) for case in others]
        self._taught: dict[tuple[str, str], Lesson | None] = {}

    def __contains__(self, id_: str) -> bool:
        return id_ in self._cases

    def fit(self, answers: Mapping[str, str]) -> Model:
        """`answers` are labels by id, the newest last."""
        for id_, answer in answers.items() - self._taught.keys():
            self._taught[id_, answer] = self._lesson(replace(self._cases[id_], gold=answer))
        lessons = [*self._others, *map(self._taught.__getitem__, answers.items())]
        return fit_model(self.kind, [each for each in lessons if each][-_MAX_LESSONS:])

    def most_doubtful(self, model: Model, among: Collection[str]) -> list[str]:
        """A case with nothing to count comes first."""
        chances = self._chances(model)
        return sorted(among, key=lambda id_: (chances.get(id_, 0.0), draw("doubt", id_)))

    def result(self, model: Model | None, id_: str) -> Result:
        return aggregate_case(self._cases[id_], self._policy.model_copy(update={"model": model}))

    def _lesson(self, case: Case) -> Lesson | None:
        return lesson_of(Example(case), self._policy)

    def _chances(self, model: Model) -> dict[str, float]:
        if (design := self._design) is None:
            return {}
        weights = [
            (model.weights if source is None else model.sources.get(source, {})).get(name, 0.0)
            for source, name in self._columns
        ]
        logits = np.asarray(design.matrix @ np.array(weights))
        starts = np.flatnonzero(np.diff(design.cases, prepend=-1))
        best = np.maximum.reduceat(np.where(design.options == NO_ANSWER, -np.inf, logits), starts)
        chances = np.exp(best - np.logaddexp.reduceat(logits, starts)).round(9)
        return dict(zip(self._read, chances.tolist(), strict=True))
