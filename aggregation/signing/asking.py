"""A whole sign-off in memory, with a function as its reviewer."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypedDict

from aggregation.answers.sameness import plainly_same, read_verdict
from aggregation.cases import Case
from aggregation.learning.examples import draw
from aggregation.learning.model import Model
from aggregation.learning.spellings import Spellings
from aggregation.policy import Policy
from aggregation.signing import plan
from aggregation.signing.bound import most_wrong
from aggregation.signing.machine import Machine
from aggregation.signing.progress import Finding, Progress, Role, Step, risk_of


class Run:
    def __init__(self, cases, ask, policy, max_error, confidence, seed):
        self.machine, self.ask = Machine(cases, policy), ask
        self.answers = {case.id: case.gold for case in cases if case.gold is not None}
        self.labelled = len(self.answers)
        ids = (case.id for case in cases if case.gold is None)
        self.uncalled = dict.fromkeys(sorted(ids, key=lambda id_: draw(f"sign-off {seed}", id_)))
        self.steps = []
        self.terms = (max_error, risk_of(confidence), len(cases))
        self.model = None

    @property
    def progress(self):
        return Progress(*self.terms, self.labelled, self.steps, len(self.uncalled))

    def review(self, id_, role):
        result = self.machine.result(self.model, id_)
        self.answers[id_] = answer = self.ask(id_)
        del self.uncalled[id_]
        self.steps.append(Step(role, Finding.RIGHT if plainly_same(answer, result["verdict"], result) else Finding.WRONG))

    def teach(self):
        for id_ in list(islice(self.uncalled, plan.starters_wanted(self.progress))): self.review(id_, Role.STARTER)
        fitted_on = -99
        while len(self.uncalled) > self.progress.allowed:
            enough = plan.has_learned_enough(self.progress)
            if enough or plan.is_due_a_fit(len(self.answers), fitted_on):
                self.model, fitted_on = self.machine.fit(self.answers), len(self.answers)
                self.doubtful = iter(self.machine.most_doubtful(self.model, self.uncalled))
            if enough: return
            self.review(next(self.doubtful), Role.TEACHING)
