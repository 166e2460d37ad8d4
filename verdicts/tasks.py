"""Celery tasks. They take no arguments: each looks in the database for its work."""

import time

from celery import shared_task

from verdicts.usecases.decide import decide_batch
from verdicts.usecases.jobs import Handler, run_next_job
from verdicts.usecases.wake import AGGREGATE_PENDING, RUN_JOBS, wake_worker

_TURN_SECONDS = 5

HANDLERS: dict[str, Handler] = {}


@shared_task(name=AGGREGATE_PENDING)
def aggregate_pending() -> None:
    """Drain pending cases, handing on after a few seconds so that a worker can shut down promptly."""
    deadline = time.monotonic() + _TURN_SECONDS
    while decide_batch():
        if time.monotonic() > deadline:
            wake_worker()
            return


@shared_task(name=RUN_JOBS)
def run_jobs() -> None:
    while run_next_job(HANDLERS):
        pass
