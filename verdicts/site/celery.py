"""The Celery application: `celery -A verdicts.site.celery worker`."""

import logging
import os
from pathlib import Path
from typing import Any

from celery import Celery, signals
from kombu.transport import virtual

from verdicts.site.environment import exit_if_unsound
from verdicts.site.tuning import tune_garbage_collector

exit_if_unsound()

# The sweep replaces a lost message. Putting one back when Redis has just failed would crash the worker.
virtual.Channel.do_restore = False


def make_app() -> Celery:
    made = Celery("verdicts")
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = make_app()


@signals.celeryd_init.connect
@signals.setup_logging.connect
def _keep_our_logging(**_: Any) -> None:
    """With a receiver of `setup_logging`, Celery leaves logging as Django has set it up."""
    logging.captureWarnings(True)


@signals.worker_ready.connect
def _when_ready(sender: Any, **_: Any) -> None:
    sender.timer.call_repeatedly(10, _show_life)


@signals.after_task_publish.connect
def _show_life(**_: Any) -> None:
    """For a container's health check: a worker touches the file on a timer, and beat whenever it sends a sweep."""
    if path := os.environ.get("VERDICTS_ALIVE_FILE"):
        Path(path).touch()


@signals.worker_process_init.connect
def _tune(**_: Any) -> None:
    tune_garbage_collector()
