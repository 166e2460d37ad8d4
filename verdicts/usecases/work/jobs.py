"""Long work, kept in the database like all work, and run apart from aggregation so that it never delays it."""

import logging
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, TypeAlias

from django.db import InterfaceError, OperationalError
from django.db.models import F, QuerySet
from django.utils import timezone

from aggregation.errors import InvalidInput
from aggregation.progress import Progress
from aggregation.text import clean_text, shorten
from verdicts.models import Job, JobKind, JobStatus, Project, User
from verdicts.models.jobs import JUDGES_JOBS
from verdicts.usecases.work.heartbeat import heartbeat
from verdicts.usecases.work.leases import LEASE, take_lease
from verdicts.usecases.work.wake import RUN_JOBS, RUN_JUDGES, wake_worker

# Does a job and gives its outcome as JSON values. It must be safe to run again after an interruption.
Handler: TypeAlias = Callable[[Job, Progress], dict[str, Any]]

MAX_ATTEMPTS = 3

logger = logging.getLogger(__name__)


class Unfinished(Exception):
    """A handler has done a part and noted it in the job's arguments. Other work has a turn before it goes on."""

    def __init__(self, delay: timedelta = timedelta(0)) -> None:
        self.delay = delay


def start_job(*, project: Project, kind: JobKind, by: User | None, **arguments: Any) -> Job:
    job = project.jobs.create(kind=kind, by=by, arguments=arguments)
    wake_worker(RUN_JUDGES if kind in JUDGES_JOBS else RUN_JOBS)
    return job


def start_once(*, project: Project, kind: JobKind, by: User | None = None) -> Job:
    """For work that looks at the project as it is then: one that is waiting will do, and old ones are dropped."""
    jobs = project.jobs.filter(kind=kind)
    if waiting := jobs.filter(status=JobStatus.QUEUED).first():
        return waiting
    if done := last_job(project, kind, JobStatus.DONE):
        jobs.filter(pk__lt=done.pk, due_at=None).delete()
    return start_job(project=project, kind=kind, by=by)


def last_job(project: Project, kind: JobKind, status: JobStatus | None = None) -> Job | None:
    jobs = project.jobs.filter(kind=kind).order_by("pk")
    return (jobs.filter(status=status) if status else jobs).last()


def run_next_job(handlers: Mapping[str, Handler], *, waited: timedelta = timedelta(0)) -> bool:
    """Run the job of these kinds that has waited longest, and at least so long. False when there is none."""
    job = (
        Job.objects.filter(kind__in=handlers, due_at__lte=timezone.now() - waited).order_by("due_at").first()
    )
    if job is None:
        return False
    if take_lease(job, "due_at", status=JobStatus.RUNNING, attempts=F("attempts") + 1):
        job.attempts += 1
        _run(job, handlers[job.kind])
    return True


def _run(job: Job, handler: Handler) -> None:
    if job.attempts > MAX_ATTEMPTS:
        return _finish(job, failure=f"It was interrupted {MAX_ATTEMPTS} times, and has been given up.")

    def renew(step: str, progress: float) -> None:
        _ours(job).update(step=step, progress=progress, due_at=timezone.now() + LEASE)

    try:
        with heartbeat(renew) as progress:
            outcome = handler(job, progress)
    except (OperationalError, InterfaceError):
        # The database may be back by the time the lease runs out, and the job then runs again.
        raise
    except Unfinished as pause:
        _ours(job).update(status=JobStatus.QUEUED, attempts=0, due_at=timezone.now() + pause.delay)
        return None
    except InvalidInput as error:
        return _finish(job, failure=str(error))
    except Exception as error:
        logger.exception("Job %s failed.", job.pk)
        return _finish(job, failure=f"{type(error).__name__}: {error}")
    return _finish(job, outcome=outcome)


def _ours(job: Job) -> QuerySet[Job]:
    """The job, unless its lease ran out and another worker took it."""
    return Job.objects.filter(pk=job.pk, attempts=job.attempts, status=JobStatus.RUNNING)


def _finish(job: Job, *, outcome: dict[str, Any] | None = None, failure: str = "") -> None:
    _ours(job).update(
        status=JobStatus.FAILED if failure else JobStatus.DONE,
        outcome=outcome or {},
        failure=shorten(clean_text(failure), 10_000),
        progress=1,
        step="",
        due_at=None,
        finished_at=timezone.now(),
    )
