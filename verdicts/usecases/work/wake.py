"""Telling a worker that the database holds work."""

import logging
import time

from django.db import transaction

from verdicts.site.celery import app

AGGREGATE_PENDING = "verdicts.aggregate_pending"
RUN_JOBS = "verdicts.run_jobs"
RUN_JUDGES = "verdicts.run_judges"
PURGE_PROJECTS = "verdicts.purge_projects"
SEND_WEBHOOKS = "verdicts.send_webhooks"
_QUIET_SECONDS = 5

logger = logging.getLogger(__name__)
_quiet_until = 0.0


def wake_worker(task: str = AGGREGATE_PENDING) -> None:
    """Send the message once the transaction has committed. If it is lost, the sweep finds the work."""
    transaction.on_commit(lambda: _send(task))


def _send(task: str) -> None:
    global _quiet_until
    if time.monotonic() < _quiet_until:
        return
    try:
        app.send_task(task)
    except Exception as error:
        # The work is stored, so the caller has succeeded. Later callers are spared the same time-out.
        _quiet_until = time.monotonic() + _QUIET_SECONDS
        logger.warning("The broker did not take a message (%s); the sweep will find the work.", error)
