"""Fitting a new model when enough labels have arrived. It is only proposed: a lead puts it in force."""

from dataclasses import asdict, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.utils import timezone

from aggregation.labels import Kind
from aggregation.learning.allowance import Allowance
from aggregation.learning.examples import Example
from aggregation.learning.model import parse_model
from aggregation.policy import LEARNED, OTHER_CONDITIONS, RELIABILITY, Policy
from aggregation.progress import Progress
from verdicts.models import Job, JobKind, JobStatus, Project, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.learning.budget_alarm import watch_new_labels
from verdicts.usecases.learning.labels import count_labels, judged_after, labelled, load_examples, random_ones
from verdicts.usecases.learning.weighing import weigh_if_due
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.projects.policy_preview import count_reopened
from verdicts.usecases.work.jobs import last_job, start_once

if TYPE_CHECKING:
    from aggregation.learning.fitting import Fitted

NEW_LABELS = 20
_GROWTH = 1.1
# Every test of a budget uses up some confidence, so a few large steps clear more than many small ones.
_GROWTH_WITH_A_BUDGET = 1.5
_MAX_LABELS = 10_000
_RETRY_AFTER = timedelta(hours=1)


def start_fit(*, project: Project, by: User) -> Job:
    if project.policy.rules.strategy == RELIABILITY and project.cases.exists():
        weighing = start_once(project=project, kind=JobKind.WEIGH, by=by)
        if not labelled(project).exists():
            return weighing
    if not labelled(project).exists():
        raise Conflict.at(
            "", "there is nothing to learn from yet: decide some cases, or send cases with gold"
        )
    return start_once(project=project, kind=JobKind.FIT, by=by)


def start_due_fits() -> None:
    for project in Project.objects.all():
        watch_new_labels(project)
        if project.policy.rules.learning and _is_due(project):
            start_once(project=project, kind=JobKind.FIT)
        if project.policy.rules.learning or project.policy.rules.strategy == RELIABILITY:
            weigh_if_due(project)


def _is_due(project: Project) -> bool:
    last = last_job(project, JobKind.FIT)
    if last and last.status != JobStatus.DONE:
        return last.finished_at is not None and last.finished_at < timezone.now() - _RETRY_AFTER
    labels = _counts(project)
    if last is None:
        return labels["total"] >= NEW_LABELS
    before = last.outcome["labels"]
    growth = _GROWTH_WITH_A_BUDGET if project.policy.rules.max_error else _GROWTH
    has_grown = any(
        now >= max(before.get(name, 0) + NEW_LABELS, before.get(name, 0) * growth)
        for name, now in labels.items()
    )
    return has_grown or (labels["total"] > 0 and not still_fits(last, project))


def _counts(project: Project) -> dict[str, int]:
    counts = asdict(count_labels(project))
    if project.alarmed_at:
        random = labelled(project).filter(random_ones(project))
        counts["since_alarm"] = judged_after(project.alarmed_at, random).count()
    return counts


def labels_read_at(fit: Job) -> datetime:
    return datetime.fromisoformat(fit.outcome["read_at"]) if "read_at" in fit.outcome else fit.created_at


def still_fits(job: Job, project: Project) -> bool:
    """Whether the policy in force asks for what this fit was given, and no alarm has come since."""
    then, now = project.own_policies.get(version=job.outcome["version"]).rules, project.policy.rules
    fitted = now.model_copy(update={"strategy": LEARNED, "model": parse_model(job.outcome["model"])})
    return (
        not (project.alarmed_at and labels_read_at(job) <= project.alarmed_at)
        and now.clears_like(then, Kind(project.kind))
        and (now.max_error, now.gold_is_random) == (then.max_error, then.gold_is_random)
        and not (fitted.budget and fitted.budget.reason == OTHER_CONDITIONS)
    )


def run_fit_job(job: Job, progress: Progress) -> dict[str, Any]:
    # Taken first: an alarm that this fit does not know of is then later.
    read_at = timezone.now()
    project = Project.with_deleted.get(pk=job.project_id)
    rules = project.policy.rules
    progress("Reading the labels", 0.1)
    labels, cases, random = _counts(project), labelled(project), random_ones(project)
    # Apart, so that a flood of ordinary reviews cannot crowd out the few that can certify.
    examples = [
        example
        for part in (cases.filter(random), cases.exclude(random))
        for example in load_examples(project, part, most=_MAX_LABELS)
    ]
    if project.alarmed_at:
        # Nobody knows when the judges drifted, so a long good past must not outvote what came after.
        ids = set(judged_after(project.alarmed_at, cases).values_list("external_id", flat=True))
        examples = [replace(each, is_random=each.is_random and each.case.id in ids) for each in examples]
    progress("Fitting", 0.3)
    fitted = _fit(project, examples)
    progress("Trying it on held-out labels", 0.8)
    proposed = rules.model_copy(update={"strategy": LEARNED, "model": fitted.model})
    return {
        "version": project.policy.version,
        "read_at": read_at.isoformat(),
        "labels": labels,
        "model": fitted.model.model_dump(mode="json"),
        "comparison": _compare(fitted.held_out, rules, proposed),
        "reopens": count_reopened(project=project, rules=proposed),
    }


def _fit(project: Project, examples: list[Example]) -> "Fitted":
    """Each budget has an allowance, which starts afresh after an alarm, since only new labels count then."""
    from aggregation.learning.fitting import fit

    rules, row = project.policy.rules, Project.with_deleted.filter(pk=project.pk)
    if rules.max_error is None:
        return fit(examples, rules, hold_out=True)
    promise = f"{rules.max_error} {project.alarmed_at}"

    def allowances() -> dict[str, list[Any]]:
        return row.values_list("allowances", flat=True).get() or {}

    while True:
        before = allowances().get(promise, [])
        fitted = fit(examples, rules, max_error=rules.max_error, allowance=Allowance(*before))
        with transaction.atomic():
            lock_project(project)
            # Otherwise another worker's fit has spent the same part.
            if (now := allowances()).get(promise, []) == before:
                row.update(allowances=now | {promise: fitted.allowance})
                return fitted


def _compare(held_out: list[Example], current: Policy, proposed: Policy) -> dict[str, Any] | None:
    """On the random labels, unless they are too few to tell anything."""
    from aggregation.learning.evaluation import score_policy

    random = [example for example in held_out if example.is_random]
    tried = random if len(random) >= NEW_LABELS else held_out
    if not tried:
        return None
    return {
        "is_random": all(example.is_random for example in tried),
        "current": score_policy(tried, current),
        "proposed": score_policy(tried, proposed),
    }
