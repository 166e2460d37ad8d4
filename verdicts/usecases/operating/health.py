"""Whether work is getting done."""

from datetime import datetime, timedelta

from django.utils import timezone

from verdicts.models import Case, Job, JobStatus, VerificationResult

PATIENCE = timedelta(seconds=30)


def oldest_pending() -> datetime | None:
    return Case.objects.pending().order_by("updated_at").values_list("updated_at", flat=True).first()


def stalled_queue() -> str | None:
    """The queue that has had work for a while and done none of it. A long backlog that is draining is no stall."""
    long_ago = timezone.now() - PATIENCE
    if (waiting_since := oldest_pending()) and waiting_since < long_ago:
        last = VerificationResult.objects.order_by("pk").values_list("created_at", flat=True).last()
        if last is None or last < long_ago:
            return "aggregation"
    if Job.objects.filter(due_at__lt=long_ago).exists():
        at_work = Job.objects.filter(status=JobStatus.RUNNING, due_at__gt=timezone.now())
        if not (at_work | Job.objects.filter(finished_at__gt=long_ago)).exists():
            return "jobs"
    return None
