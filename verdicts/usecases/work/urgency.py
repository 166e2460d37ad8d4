"""Bringing the stored cases' priorities and deadlines in line with a new policy."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from aggregation.progress import Progress
from verdicts.models import Case, Job, JobKind, Project
from verdicts.models.bulk import update_rows
from verdicts.usecases.store.case_counts import keeping_counts
from verdicts.usecases.store.urgency import read_urgency
from verdicts.usecases.work.jobs import start_once

_AT_A_TIME = 1_000
_UNREAD = ("search_text", "text", "gold", "media_url", "fields")


def apply_urgency(project: Project, settings: dict[str, Any] | None) -> None:
    """The front of the queue follows at once, and a job does the rest. The caller has locked the project."""
    if settings == project.urgency:
        return
    project.urgency = settings
    project.save(update_fields=["urgency"])
    _read_again(project, _rows(project.cases.waiting().order_by("due_at", "pk")))
    start_once(project=project, kind=JobKind.READ_URGENCY)


def read_stored_cases(job: Job, progress: Progress) -> dict[str, Any]:
    """The queue first. The other cases are read too, since any of them can come to need a review."""
    changed = 0
    for cases in (job.project.cases.waiting(), job.project.cases.all()):
        last = 0
        while rows := _rows(cases.filter(pk__gt=last).order_by("pk")):
            with transaction.atomic():
                project = Project.with_deleted.select_for_update(no_key=True).get(pk=job.project_id)
                changed += _read_again(project, rows)
            last = rows[-1]
    return {"changed": changed}


def _rows(cases: QuerySet[Case]) -> list[int]:
    return list(cases.values_list("pk", flat=True)[:_AT_A_TIME])


def _read_again(project: Project, rows: list[int]) -> int:
    changed = []
    for case in Case.objects.filter(pk__in=rows).defer(*_UNREAD).locked():
        before = case.urgency, case.urgency_problem
        read_urgency(project, case)
        if (case.urgency, case.urgency_problem) != before:
            changed.append(case)
    with keeping_counts(lambda: changed):
        for case in changed:
            case.update_standing()
        update_rows(changed, (*Case.URGENCY_FIELDS, *Case.STANDING_FIELDS))
    return len(changed)
