"""Holding the error budget against the audits that come after it was certified."""

import logging
from datetime import datetime
from typing import Any

from django.db import transaction

from aggregation.engine import aggregate_case
from aggregation.wording import percent
from verdicts.models import Job, JobKind, Policy, Project
from verdicts.usecases.heartbeat import Progress
from verdicts.usecases.jobs import last_job, start_once
from verdicts.usecases.learning.labels import count_labels, labelled, load_examples, newer_than, random_ones
from verdicts.usecases.projects import lock_project, set_policy

CONTRADICTED = "Audits contradict it"
_MAX_AUDITS = 2_000

logger = logging.getLogger(__name__)


def watch_new_gold(project: Project) -> None:
    """An audit's review starts a watch itself. Random gold comes with the cases, so a sweep looks for more of it."""
    rules = project.policy.rules
    if rules.gold_is_random and rules.budget and rules.budget.threshold is not None:
        last = last_job(project, JobKind.WATCH_BUDGET)
        if last is None or (last.is_over and last.outcome.get("labels") != count_labels(project).random):
            start_once(project=project, kind=JobKind.WATCH_BUDGET)


def watch_budget(job: Job, progress: Progress) -> dict[str, Any]:
    """Withdraws the threshold, in a new policy version, if the cases that it clears are wrong too often."""
    from aggregation.learning.budget import contradicts

    project, policy = job.project, job.project.policy
    budget = policy.rules.budget
    if budget is None or budget.threshold is None:
        return {}
    labels = count_labels(project).random
    first = next(
        each for each in project.own_policies.order_by("version") if each.rules.model == policy.rules.model
    )
    later = labelled(project).filter(random_ones(project), newer_than(first.created_at))
    results = (
        aggregate_case(each.case, policy.rules) for each in load_examples(project, later, most=_MAX_AUDITS)
    )
    outcomes = [result["correct"] for result in results if budget.clears(result["probability"])]
    cleared, errors = len(outcomes), outcomes.count(False)
    if contradicts(budget, cleared=cleared, errors=errors):
        found = f"{errors:,} of {cleared:,} sampled cases that it cleared were wrong ({percent(errors / cleared)})"
        _withdraw(project, policy, f"{CONTRADICTED}: {found}.")
    return {"version": first.version, "labels": labels, "cleared": cleared, "errors": errors}


@transaction.atomic
def _withdraw(project: Project, watched: Policy, reason: str) -> None:
    lock_project(project)
    rules = project.own_policies.latest("version").rules
    if rules.model == watched.rules.model:
        logger.warning("Project %s has stopped clearing cases. %s", project.slug, reason)
        set_policy(project=project, settings=rules.clearing_nothing(reason).model_dump(mode="json"), by=None)


def alarm_of(policy: Policy) -> str:
    """Why clearing has stopped, if audits stopped it."""
    budget = policy.rules.budget
    return budget.reason if budget and budget.reason.startswith(CONTRADICTED) else ""


def drifted_since(project: Project) -> datetime | None:
    """When the last model that audits contradicted came in. Older labels show a world that has since changed."""
    policies = list(project.own_policies.order_by("version"))
    alarmed = next((policy.rules.model for policy in reversed(policies) if alarm_of(policy)), None)
    return next(
        (each.created_at for each in policies if alarmed and alarmed.weighs_like(each.rules.model)), None
    )
