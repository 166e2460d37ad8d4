"""Whether work is getting done."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from verdicts.models import Case, Job, JobStatus, Judging, Project, VerificationResult
from verdicts.models.jobs import JUDGES_JOBS

PATIENCE = timedelta(seconds=30)


def oldest_pending() -> datetime | None:
    return Case.objects.pending().order_by("updated_at").values_list("updated_at", flat=True).first()


def stalled_queue() -> str | None:
    """The queue that has had work for a while and done none of it. A long backlog that is draining is no stall."""
    long_ago = timezone.now() - PATIENCE
    if (waiting_since := oldest_pending()) and waiting_since < long_ago and not _has_results_since(long_ago):
        return "aggregation"
    overdue = set(Job.objects.filter(due_at__lt=long_ago).values_list("kind", flat=True).distinct())
    has_jobs = (
        overdue.difference(JUDGES_JOBS) or Project.with_deleted.filter(deleting_at__lt=long_ago).exists()
    )
    if has_jobs and not _has_worked(Job.objects.exclude(kind__in=JUDGES_JOBS), long_ago):
        return "jobs"
    if (
        overdue.intersection(JUDGES_JOBS)
        or Case.objects.with_the_judge().filter(judge_due_at__lt=long_ago).exists()
    ):
        is_judging = Judging.objects.filter(updated_at__gt=long_ago).exists() or _has_results_since(long_ago)
        if not is_judging and not _has_worked(Job.objects.filter(kind__in=JUDGES_JOBS), long_ago):
            return "judges"
    return None


def _has_results_since(moment: datetime) -> bool:
    last = VerificationResult.objects.order_by("pk").values_list("created_at", flat=True).last()
    return last is not None and last > moment


def _has_worked(jobs: QuerySet[Job], since: datetime) -> bool:
    return jobs.filter(
        Q(status=JobStatus.RUNNING, due_at__gt=timezone.now()) | Q(finished_at__gt=since)
    ).exists()
