"""Celery tasks. They take no arguments: each looks in the database for its work."""

import time

from verdicts.site.celery import app
from verdicts.usecases.decide import decide_batch
from verdicts.usecases.wake import AGGREGATE_PENDING, wake_worker

_TURN_SECONDS = 5


@app.task(name=AGGREGATE_PENDING)
def aggregate_pending() -> None:
    """Drain pending cases, handing on after a few seconds so that a worker can shut down promptly."""
    deadline = time.monotonic() + _TURN_SECONDS
    while decide_batch():
        if time.monotonic() > deadline:
            wake_worker()
            return
