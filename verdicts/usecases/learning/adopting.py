"""Putting a fitted model in force, and taking it back. Each is a new policy version, so old results keep theirs."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction

from aggregation.labels import Kind
from aggregation.learning.model import Model, parse_model
from aggregation.policy import OTHER_CONDITIONS, RELIABILITY
from verdicts.models import Job, JobKind, JobStatus, Policy, Project, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.learning.refitting import labels_read_at, still_fits
from verdicts.usecases.learning.weighing import still_weighs, wants_weighing
from verdicts.usecases.projects.configuring import lock_project, set_policy
from verdicts.usecases.work.jobs import last_job, start_once

# Weights that are fitted on fewer say more about chance than about the judges.
MIN_LABELS = 20


@dataclass(frozen=True)
class Proposal:
    job: Job
    model: Model
    comparison: dict[str, Any] | None
    # How many decided cases would go back to the queue if they were aggregated again, as of the fit.
    reopens: int | None


def proposal_for(project: Project) -> Proposal | None:
    """The newest model, unless it is in force, was dismissed, rests on too little or has been overtaken.

    One that learned from labels goes before one that did not, unless the policy waits for the second kind.
    """
    rules, jobs = project.policy.rules, []
    if (fit := last_job(project, JobKind.FIT, JobStatus.DONE)) and still_fits(fit, project):
        jobs += [fit] * (fit.outcome["model"]["labels"] >= MIN_LABELS)
    weighing = last_job(project, JobKind.WEIGH, JobStatus.DONE)
    if (
        weighing
        and "model" in weighing.outcome
        and wants_weighing(project)
        and still_weighs(weighing, project)
    ):
        jobs.insert(0 if rules.strategy == RELIABILITY and rules.lacks_a_model else len(jobs), weighing)
    for job in jobs:
        model = parse_model(job.outcome["model"])
        if not job.outcome.get("dismissed") and (rules.strategy, rules.model) != (model.strategy, model):
            return Proposal(job, model, job.outcome["comparison"], job.outcome.get("reopens"))
    return None


def _on_offer(project: Project, proposal: int) -> Proposal:
    found = proposal_for(project)
    if found is None or found.job.pk != proposal:
        raise Conflict.at("", "that model is no longer the one on offer; look at the page or the route again")
    return found


@transaction.atomic
def adopt_model(*, project: Project, proposal: int, by: User) -> Policy:
    _lock(project)
    found = _on_offer(project, proposal)
    return _put_in_force(project, found.model.strategy, found.model, by, labels_read_at(found.job))


@transaction.atomic
def dismiss_model(*, project: Project, proposal: int) -> None:
    """Nothing is on offer until the next fit. Dismissing twice is harmless."""
    _lock(project)
    job = project.jobs.filter(kind__in=(JobKind.FIT, JobKind.WEIGH), pk=proposal).first()
    if job is None or not job.outcome.get("dismissed"):
        job = _on_offer(project, proposal).job
        project.jobs.filter(pk=job.pk).update(outcome=job.outcome | {"dismissed": True})


def earlier_policy(project: Project) -> Policy | None:
    """The newest version before the model in force came in, passing over those that were rolled back."""
    rules = project.policy.rules
    if rules.model is None or rules.strategy != rules.model.strategy:
        return None
    earlier = None
    for policy in project.own_policies.order_by("version").iterator():
        if policy.rules.strategy == rules.strategy and rules.model.weighs_like(policy.rules.model):
            break
        earlier = policy
    return earlier


@transaction.atomic
def roll_back(*, project: Project, by: User, to: int | None = None) -> Policy:
    """Only the strategy and the model go back. With `to`, only if they are that version's."""
    _lock(project)
    if (earlier := earlier_policy(project)) is None:
        raise Conflict.at("", "no fitted model is in force, so there is nothing to roll back")
    if to not in (None, earlier.version):
        message = f"rolling back would now restore version {earlier.version}, not {to}; nothing was changed"
        raise Conflict.at("", message)
    rules = earlier.rules
    if not rules.clears_like(project.policy.rules, Kind(project.kind)):
        rules = rules.clearing_nothing(OTHER_CONDITIONS)
    return _put_in_force(project, rules.strategy, rules.model, by)


def _lock(project: Project) -> None:
    lock_project(project)
    project.policy = project.own_policies.latest("version")


def _put_in_force(
    project: Project,
    strategy: str | None,
    model: Model | None,
    by: User,
    certified_at: datetime | None = None,
) -> Policy:
    rules = project.policy.rules.model_copy(update={"strategy": strategy, "model": model})
    if rules.budget:
        # Labels that have come since it was fitted may already contradict it.
        start_once(project=project, kind=JobKind.WATCH_BUDGET)
    return set_policy(
        project=project, settings=rules.model_dump(mode="json"), by=by, certified_at=certified_at
    )
