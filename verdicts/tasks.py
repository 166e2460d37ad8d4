"""Celery tasks. They take no arguments: each looks in the database for its work."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from celery import shared_task
from django.db import InterfaceError, OperationalError

from verdicts.models import JobKind
from verdicts.usecases.fact_checking.duplicates import follow_originals
from verdicts.usecases.importing.uploads import run_import_job
from verdicts.usecases.judging.turns import do_some_judging
from verdicts.usecases.learning.audit import draw_stored_cases
from verdicts.usecases.learning.budget_alarm import watch_budget
from verdicts.usecases.learning.panel import run_assessment_job
from verdicts.usecases.learning.quality import run_evaluation_job
from verdicts.usecases.learning.refitting import run_fit_job, start_due_fits
from verdicts.usecases.learning.weighing import run_weighing_job
from verdicts.usecases.operating.deleting import purge_some
from verdicts.usecases.signing.advancing import advance_all
from verdicts.usecases.signing.teaching import run_sign_off_job
from verdicts.usecases.webhooks.sending import send_due
from verdicts.usecases.work.aggregating import decide_batch
from verdicts.usecases.work.capacity import share_out_places
from verdicts.usecases.work.jobs import Handler, run_next_job
from verdicts.usecases.work.urgency import read_stored_cases
from verdicts.usecases.work.wake import (
    AGGREGATE_PENDING,
    PURGE_PROJECTS,
    RUN_JOBS,
    RUN_JUDGES,
    SEND_WEBHOOKS,
    wake_worker,
)

REFIT_DUE = "verdicts.refit_due"
_TURN_SECONDS = 5
_WATCH_WAITS = timedelta(seconds=3)

logger = logging.getLogger(__name__)

HANDLERS: dict[str, Handler] = {
    JobKind.IMPORT: run_import_job,
    JobKind.DRAW_AUDITS: draw_stored_cases,
    JobKind.READ_URGENCY: read_stored_cases,
    JobKind.FIT: run_fit_job,
    JobKind.WATCH_BUDGET: watch_budget,
    JobKind.EVALUATE: run_evaluation_job,
    JobKind.ASSESS: run_assessment_job,
    JobKind.WEIGH: run_weighing_job,
    JobKind.SIGN_OFF: run_sign_off_job,
}


@shared_task(name=AGGREGATE_PENDING)
def aggregate_pending() -> None:
    """Cases must not go on being cleared while the budget's watch waits behind a long import or a fit."""
    watch = partial(run_next_job, {JobKind.WATCH_BUDGET: watch_budget}, waited=_WATCH_WAITS)
    _take_a_turn(AGGREGATE_PENDING, lambda: decide_batch() + watch())


@shared_task(name=RUN_JOBS)
def run_jobs() -> None:
    _take_a_turn(RUN_JOBS, partial(run_next_job, HANDLERS))


@shared_task(name=REFIT_DUE)
def refit_due() -> None:
    _take_a_turn(REFIT_DUE, start_due_fits)
    _take_a_turn(REFIT_DUE, advance_all)
    _take_a_turn(REFIT_DUE, share_out_places)
    _take_a_turn(REFIT_DUE, follow_originals)


@shared_task(name=RUN_JUDGES)
def run_judges() -> None:
    _take_a_turn(RUN_JUDGES, do_some_judging)


@shared_task(name=PURGE_PROJECTS)
def purge_projects() -> None:
    _take_a_turn(PURGE_PROJECTS, purge_some)


@shared_task(name=SEND_WEBHOOKS)
def send_webhooks() -> None:
    _take_a_turn(SEND_WEBHOOKS, send_due)


def _take_a_turn(task: str, step: Callable[[], object]) -> None:
    """Step while there is work, handing on after a few seconds so that a worker can shut down promptly."""
    deadline = time.monotonic() + _TURN_SECONDS
    try:
        while step():
            if time.monotonic() > deadline:
                wake_worker(task)
                return
    except (OperationalError, InterfaceError) as error:
        # One line and no traceback, since every message fails like this until the database is back.
        logger.error("%s failed, and will be tried again: %s", task, error)
