"""Fitting a model for `reliability`, which needs no labels. Like any other, it is only proposed."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from aggregation.labels import Kind
from aggregation.learning.examples import is_held_out
from aggregation.policy import LEARNED, RELIABILITY
from aggregation.progress import Progress
from verdicts.models import Job, JobKind, JobStatus, Project
from verdicts.usecases.learning.labels import count_labels, labelled, load_examples, load_newest
from verdicts.usecases.projects.policy_preview import count_reopened
from verdicts.usecases.work.jobs import last_job, start_once

# From so many labels on, the desk fits the learned strategy instead.
FEW_LABELS = 20
_NEW_CASES = 20
_GROWTH = 1.5
_MAX_CASES = 10_000
_RETRY_AFTER = timedelta(hours=1)


def wants_weighing(project: Project) -> bool:
    rules = project.policy.rules
    if rules.strategy == RELIABILITY:
        return True
    has_learned = rules.strategy == LEARNED and not rules.lacks_a_model
    return not has_learned and labelled(project)[:FEW_LABELS].count() < FEW_LABELS


def weigh_if_due(project: Project) -> None:
    if wants_weighing(project) and _is_due(project):
        start_once(project=project, kind=JobKind.WEIGH)


def _is_due(project: Project) -> bool:
    last = last_job(project, JobKind.WEIGH)
    if last and last.status != JobStatus.DONE:
        return last.finished_at is not None and last.finished_at < timezone.now() - _RETRY_AFTER
    before = last.outcome["cases"] if last and still_weighs(last, project) else 0
    return project.cases.filter(judge_due_at=None).count() >= max(before + _NEW_CASES, before * _GROWTH)


def still_weighs(job: Job, project: Project) -> bool:
    """Whether the policy in force counts the judgments that this fit was given."""
    then = project.own_policies.get(version=job.outcome["version"]).rules
    return project.policy.rules.clears_like(then, Kind(project.kind))


def run_weighing_job(job: Job, progress: Progress) -> dict[str, Any]:
    from aggregation.learning.evaluation import score_policy
    from aggregation.learning.grid import Grid
    from aggregation.learning.unlabelled import fit_unlabelled, why_not_fit

    project, rules = job.project, job.project.policy.rules
    judged = project.cases.filter(judge_due_at=None)
    outcome = {"version": project.policy.version, "cases": judged.count()}
    progress("Reading the cases", 0.1)
    if not (cases := load_newest(project, judged, most=_MAX_CASES)):
        return outcome | {"obstacle": "there are no cases"}
    grid = Grid(cases, rules)
    if obstacle := why_not_fit(grid):
        return outcome | {"obstacle": obstacle}
    progress("Weighing the judges", 0.5)
    model = fit_unlabelled(grid)
    proposed = rules.model_copy(update={"strategy": RELIABILITY, "model": model})
    comparison = None
    if count_labels(project).total >= FEW_LABELS:
        # Only the held-out ones, since the policy in force may have learned from the others.
        examples = [
            each
            for each in load_examples(project, labelled(project), most=_MAX_CASES)
            if is_held_out(each.case.id)
        ]
        comparison = examples and {
            "is_random": all(each.is_random for each in examples),
            "current": score_policy(examples, rules),
            "proposed": score_policy(examples, proposed),
        }
    return outcome | {
        "model": model.model_dump(mode="json"),
        "comparison": comparison or None,
        "reopens": count_reopened(project=project, rules=proposed),
    }
