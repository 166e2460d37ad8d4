"""Celery's worker and scheduler as threads of the web process. All use of Celery's internals is here."""

from threading import Thread

from celery.beat import Scheduler, Service
from celery.worker import WorkController

from verdicts.site.celery import app


def start() -> None:
    """The threads are daemons: stopping in mid-batch loses nothing, since a batch is one transaction."""
    app.set_default()
    worker = WorkController(
        app=app,
        pool_cls="solo",
        concurrency=1,
        # Celery's event loop belongs to a process's main thread.
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    Thread(target=worker.start, name="worker", daemon=True).start()
    Thread(target=Service(app, scheduler_cls=Scheduler).start, name="beat", daemon=True).start()
