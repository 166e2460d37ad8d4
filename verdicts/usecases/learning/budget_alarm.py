"""Holding the error budget against the random labels that have come or changed since it was certified."""

import logging
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, QuerySet

from aggregation.engine import aggregate_case
from aggregation.learning.examples import draw
from aggregation.policy import Policy as Rules
from aggregation.progress import Progress
from aggregation.wording import percent
from verdicts.models import Case, Job, JobKind, JobStatus, Policy, Project
from verdicts.usecases.learning.labels import labelled, load_examples, random_ones, with_times
from verdicts.usecases.learning.thresholds import CONTRADICTED
from verdicts.usecases.projects.configuring import lock_project, set_policy
from verdicts.usecases.work.jobs import last_job, start_once

# How many labels that an earlier watch has seen are read again, and the most that are read in all.
_LOOK_BACK = 2_000
_MAX_LABELS = 20_000

logger = logging.getLogger(__name__)


def is_watched(rules: Rules) -> bool:
    return (budget := rules.budget) is not None and budget.threshold is not None


def watch_changed(project: Project, cases: Iterable[Case]) -> None:
    """Start a watch at once if any of these cases may be a random label."""
    rules = project.policy.rules
    if is_watched(rules) and any(
        (case.is_audited and case.review_id) or (rules.gold_is_random and case.gold) for case in cases
    ):
        start_once(project=project, kind=JobKind.WATCH_BUDGET)


def watch_new_labels(project: Project) -> None:
    """The sweep, for labels that came or went in any other way."""
    if is_watched(project.policy.rules):
        last = last_job(project, JobKind.WATCH_BUDGET)
        now = _state(project)
        if last is None or (last.is_over and any(last.outcome.get(name) != now[name] for name in now)):
            start_once(project=project, kind=JobKind.WATCH_BUDGET)


def _random_labels(project: Project) -> QuerySet[Any]:
    return with_times(labelled(project).filter(random_ones(project)))


def _state(project: Project) -> dict[str, Any]:
    found = _random_labels(project).aggregate(labels=Count("pk"), newest=Max("labelled_at"))
    return found | {
        "newest": found["newest"] and found["newest"].isoformat(),
        "policy": project.policy.version,
    }


def watch_budget(job: Job, progress: Progress) -> dict[str, Any]:
    """Withdraws the threshold, in a new policy version, if the cases that it clears are wrong too often."""
    from aggregation.learning.alarm import contradiction

    project, policy = job.project, job.project.policy
    if (budget := policy.rules.budget) is None or budget.threshold is None:
        return {}
    state = _state(project)
    first = next(
        each for each in project.own_policies.order_by("version") if each.rules.model == policy.rules.model
    )
    later = _random_labels(project).filter(labelled_at__gt=first.certified_at or first.created_at)
    seen, unseen = _seen_and_unseen(project, first, later)
    outcomes = _outcomes(project, later, most=min(_LOOK_BACK + unseen, _MAX_LABELS))
    if worst := contradiction(budget.max_error, outcomes, earlier=max(seen + unseen - len(outcomes), 0)):
        found = (
            f"in one stretch, {worst.errors:,} of {worst.cleared:,} sampled cases that it cleared were wrong"
        )
        _withdraw(project, policy, f"{CONTRADICTED}: {found} ({percent(worst.errors / worst.cleared)}).")
    counts = {"cleared": len(outcomes) - outcomes.count(None), "errors": outcomes.count(False)}
    return state | counts | {"version": first.version, "seen": seen + unseen}


def _seen_and_unseen(project: Project, first: Policy, later: QuerySet[Any]) -> tuple[int, int]:
    """A case that is judged again is one more label, so that its earlier self's stake is not placed twice."""
    last = last_job(project, JobKind.WATCH_BUDGET, JobStatus.DONE)
    if last is None or last.outcome.get("version") != first.version or not last.outcome.get("newest"):
        return 0, later.count()
    return last.outcome["seen"], later.filter(
        labelled_at__gt=datetime.fromisoformat(last.outcome["newest"])
    ).count()


def _outcomes(project: Project, cases: QuerySet[Any], *, most: int) -> list[bool | None]:
    """Oldest first. Labels that came together are shuffled, since a file that is sorted by topic is no drift."""
    times = dict(cases.order_by("-labelled_at", "-pk").values_list("external_id", "labelled_at")[:most])
    examples = [each for each in load_examples(project, cases, most=most) if each.case.id in times]
    examples.sort(key=lambda each: (times[each.case.id], draw("order", each.case.id)))
    results = (aggregate_case(each.case, project.policy.rules) for each in examples)
    return [None if result["needs_review"] else result["correct"] for result in results]


@transaction.atomic
def _withdraw(project: Project, watched: Policy, reason: str) -> None:
    lock_project(project)
    rules = project.own_policies.latest("version").rules
    if rules.model == watched.rules.model:
        logger.warning("Project %s has stopped clearing cases. %s", project.slug, reason)
        set_policy(project=project, settings=rules.clearing_nothing(reason).model_dump(mode="json"), by=None)
