"""A project's strategies against its labels. That takes seconds, so a job does it and the outcome is kept."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from aggregation.learning.examples import is_held_out
from aggregation.learning.report import Report
from aggregation.policy import LEARNED
from aggregation.progress import Progress
from verdicts.models import Case, Job, JobKind, JobStatus, Project
from verdicts.usecases.learning.labels import (
    count_labels,
    is_all_labelled,
    labelled,
    load_examples,
    random_ones,
)
from verdicts.usecases.review.blindness import UNDER_AUDIT
from verdicts.usecases.work.jobs import last_job, start_once

MAX_LABELS = 5_000
# Raised whenever a report gains a field that the page needs.
_SHAPE = 2
_FRESH_FOR = timedelta(seconds=30)


@dataclass(frozen=True)
class Quality:
    """`random` is the project's accuracy. `all_labels` is biased, and is None where it would be the same."""

    random: Report | None
    all_labels: Report | None
    policy_version: int | None
    measured_at: datetime | None
    is_measuring: bool
    failure: str


def quality_of(project: Project) -> Quality:
    """The latest figures. If labels or the policy have changed since, new ones are asked for."""
    last, done = last_job(project, JobKind.EVALUATE), last_job(project, JobKind.EVALUATE, JobStatus.DONE)
    # An earlier release's figures lack some of today's.
    if done and done.outcome.get("shape") != _SHAPE:
        last, done = None if last == done else last, None
    if labelled(project).exists() and (last is None or is_outdated(last, project, _fingerprint)):
        last = start_once(project=project, kind=JobKind.EVALUATE)
    outcome = done.outcome if done else {}
    return Quality(
        random=_without_audits(outcome.get("random"), project),
        all_labels=_without_audits(outcome.get("all_labels"), project),
        policy_version=outcome.get("version"),
        measured_at=done.finished_at if done else None,
        is_measuring=last is not None and not last.is_over,
        failure=last.failure if last else "",
    )


def _without_audits(report: Report | None, project: Project) -> Report | None:
    """A case with gold may also wait for its audit, and listing it would give away both verdicts."""
    if report and (listed := [each["id"] for each in report["outvoted"]]):
        waiting = project.cases.filter(UNDER_AUDIT, external_id__in=listed)
        hidden = set(waiting.values_list("external_id", flat=True))
        report["outvoted"] = [each for each in report["outvoted"] if each["id"] not in hidden]
    return report


def is_outdated(job: Job, project: Project, fingerprint: Callable[[Project], str]) -> bool:
    if job.finished_at is None:
        return False
    if job.outcome and job.outcome["version"] != project.policy.version:
        return True
    return job.finished_at < timezone.now() - _FRESH_FOR and job.outcome.get("labels") != fingerprint(project)


def _fingerprint(project: Project) -> str:
    return "{count} {changed} {is_all}".format(
        is_all=is_all_labelled(project),
        **labelled(project).aggregate(count=Count("pk"), changed=Max("updated_at")),
    )


def run_evaluation_job(job: Job, progress: Progress) -> dict[str, Any]:
    project, cases = job.project, labelled(job.project)
    fingerprint, labels = _fingerprint(project), count_labels(project)
    of_all = _report(project, cases) if labels.total > labels.random else None
    return {
        "version": project.policy.version,
        "shape": _SHAPE,
        "labels": fingerprint,
        "random": (is_all_labelled(project) and of_all)
        or _report(project, cases.filter(random_ones(project))),
        "all_labels": of_all,
    }


def _report(project: Project, cases: QuerySet[Case]) -> Report | None:
    from aggregation.learning.evaluation import evaluate

    rules = project.policy.rules
    loaded = load_examples(project, cases, most=MAX_LABELS)
    has_learned = rules.model is not None and rules.model.strategy == LEARNED
    examples = [each for each in loaded if not has_learned or is_held_out(each.case.id)]
    if not examples:
        return None
    report = evaluate(examples, rules)
    report["notes"].append(
        "The judgments are counted as they arrived, without analysts’ edits, since cleared cases have none."
    )
    if has_learned:
        report["notes"].append(
            "These are the held-out half of the labels, which the desk never fits a model’s weights on."
        )
    if len(loaded) < cases.count():
        report["notes"].append(f"Only the newest {len(loaded):,} labelled cases were read.")
    return report
