"""Celery's workers and scheduler as threads of the web process. All use of Celery's internals is here."""

import socket
from threading import Thread

from celery import Celery
from celery.beat import Scheduler, Service
from celery.worker import WorkController
from django.conf import settings

from verdicts.site.celery import app, make_app


def start() -> None:
    """A thread for each queue. They are daemons: work that is cut short is still pending in the database."""
    app.set_default()
    for queue in app.conf.task_queues:
        Thread(target=_worker(make_app(), queue).start, name=queue, daemon=True).start()
    Thread(target=Service(app, scheduler_cls=Scheduler).start, name="beat", daemon=True).start()


def _worker(own_app: Celery, queue: str) -> WorkController:
    """Each needs an application of its own, because that is where Celery keeps the choice of queues."""
    if not settings.REDIS_URL and queue != own_app.conf.task_default_queue:
        # The broker in memory is polled, and each poll interrupts a request. Only verdicts are that urgent.
        own_app.conf.update(CELERY_BROKER_TRANSPORT_OPTIONS={"polling_interval": 0.4})
    return WorkController(
        app=own_app,
        hostname=f"{queue}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        # Celery's event loop belongs to a process's main thread.
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
