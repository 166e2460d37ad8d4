"""Putting a fitted model in force, and taking it back. Each is a new policy version, so old results keep theirs."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from aggregation.learning.model import Model, parse_model
from aggregation.policy import LEARNED
from verdicts.models import Job, JobKind, JobStatus, Policy, Project, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.jobs import last_job, start_once
from verdicts.usecases.learning.refitting import still_fits
from verdicts.usecases.projects import lock_project, set_policy


@dataclass(frozen=True)
class Proposal:
    job: Job
    model: Model
    comparison: dict[str, Any] | None


def proposal_for(project: Project) -> Proposal | None:
    """The newest model, unless it is in force or the policy has moved on since it was fitted."""
    job = last_job(project, JobKind.FIT, JobStatus.DONE)
    if job is None or not still_fits(job, project):
        return None
    model, rules = parse_model(job.outcome["model"]), project.policy.rules
    is_in_force = rules.strategy == LEARNED and rules.model == model
    # Its threshold may have been withdrawn since, and adopting it again would bring that back.
    was_withdrawn = any(
        model.weighs_like(policy.rules.model)
        for policy in project.own_policies.filter(version__gt=job.outcome["version"], created_by=None)
    )
    return None if is_in_force or was_withdrawn else Proposal(job, model, job.outcome["comparison"])


@transaction.atomic
def adopt_model(*, project: Project, proposal: int, by: User) -> Policy:
    _lock(project)
    found = proposal_for(project)
    if found is None or found.job.pk != proposal:
        raise Conflict.at("", "that model is no longer the one on offer; look at the page or the route again")
    return _put_in_force(project, LEARNED, found.model, by)


def earlier_policy(project: Project) -> Policy | None:
    """The newest version before the model in force came in, passing over those that were rolled back."""
    rules = project.policy.rules
    if rules.strategy != LEARNED or rules.model is None:
        return None
    earlier = None
    for policy in project.own_policies.order_by("version").iterator():
        if policy.rules.strategy == LEARNED and rules.model.weighs_like(policy.rules.model):
            break
        earlier = policy
    return earlier


@transaction.atomic
def roll_back(*, project: Project, by: User) -> Policy:
    """Only the strategy and the model go back. What else was changed since stays."""
    _lock(project)
    if (earlier := earlier_policy(project)) is None:
        raise Conflict.at("", "no fitted model is in force, so there is nothing to roll back")
    rules = earlier.rules
    if not rules.counts_like(project.policy.rules):
        rules = rules.clearing_nothing("Its threshold was certified when judgments were counted otherwise.")
    return _put_in_force(project, rules.strategy, rules.model, by)


def _lock(project: Project) -> None:
    lock_project(project)
    project.policy = project.own_policies.latest("version")


def _put_in_force(project: Project, strategy: str | None, model: Model | None, by: User) -> Policy:
    rules = project.policy.rules.model_copy(update={"strategy": strategy, "model": model})
    if rules.budget:
        # A model that comes back may have been contradicted meanwhile.
        start_once(project=project, kind=JobKind.WATCH_BUDGET)
    return set_policy(project=project, settings=rules.model_dump(mode="json"), by=by)
