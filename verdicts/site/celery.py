"""The Celery application: `celery -A verdicts.site.celery worker`."""

import sys

from verdicts.site.current_folder import never_import_from_it

# Only under the `celery` command: a program that imports the desk may well have modules in its folder.
if "celery.bin.celery" in sys.modules:
    never_import_from_it()

import logging
import os
import time
from pathlib import Path
from typing import Any

from celery import Celery, signals
from kombu.exceptions import OperationalError
from kombu.transport import virtual

from verdicts.site.environment import exit_if_unsound
from verdicts.site.tuning import tune_garbage_collector

exit_if_unsound()

# The sweep replaces a lost message. Putting one back when Redis has just failed would crash the worker.
virtual.Channel.do_restore = False


def make_app() -> Celery:
    path = sys.path.copy()
    made = Celery("verdicts")
    # Celery has put the current folder ahead of the libraries.
    sys.path[:] = path
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = make_app()


class _BriefOutages(logging.Filter):
    """While the broker is away, beat would give a traceback for every sweep: two or three a second."""

    quiet_until = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if error is None or not isinstance(error.__context__, OperationalError):
            return True
        if time.monotonic() < self.quiet_until:
            return False
        self.quiet_until = time.monotonic() + 30
        record.msg = "The broker does not take the sweeps (%s); they go on once it is back."
        record.args, record.exc_info = (error.__context__,), None
        return True


logging.getLogger("celery.beat").addFilter(_BriefOutages())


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
