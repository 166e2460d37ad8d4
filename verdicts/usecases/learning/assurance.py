"""What is known of how good a project's verdicts are, apart from what a job measures."""

from dataclasses import dataclass

from verdicts.models import Facet, Hold, Project, SignOff, SignOffState
from verdicts.usecases.learning.labels import is_all_labelled, labelled, random_ones
from verdicts.usecases.projects.stats import counts_of

# Fewer random labels say next to nothing.
_TELLING = 10


@dataclass(frozen=True)
class Assurance:
    cases: int
    audits_waiting: int
    signed: SignOff | None
    # The cases that no sign-off vouches for.
    unsigned: int
    # Gold that would tell the accuracy if it were known to be a random sample.
    undeclared_gold: int


def assurance_of(project: Project) -> Assurance:
    cases = sum(counts_of(project, Facet.STATUS).values())
    signed = project.sign_offs.filter(state=SignOffState.SIGNED).order_by("pk").last()
    is_declared = project.policy.rules.gold_is_random
    return Assurance(
        cases=cases,
        audits_waiting=counts_of(project, Facet.FLAG)[Hold.AUDIT],
        signed=signed,
        unsigned=project.cases.filter(signed_verdict=None).count() if signed else cases,
        undeclared_gold=0 if is_declared else labelled(project).exclude(gold="").count(),
    )


def is_unchecked(project: Project) -> bool:
    """Whether nothing tells how many of the cleared verdicts are wrong, and no sign-off is about to."""
    budget = project.policy.rules.budget
    return not (
        (budget and budget.threshold is not None)
        or project.sign_offs.exclude(state=SignOffState.ABANDONED).exists()
        or labelled(project).filter(random_ones(project))[:_TELLING].count() == _TELLING
        or is_all_labelled(project)
    )
