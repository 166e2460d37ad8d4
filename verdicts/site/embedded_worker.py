"""Celery's workers and scheduler as threads of the web process. All use of Celery's internals is here."""

import socket
from threading import Thread
from typing import Any

from celery import Celery
from celery.beat import Scheduler, Service
from celery.worker import WorkController
from django.conf import settings
from kombu.transport import memory

from verdicts.site.celery import app, make_app


class WaitingTransport(memory.Transport):
    """The broker in memory, for a worker with one queue. It waits for a message, where Kombu's own would poll."""

    class Channel(memory.Channel):
        def _get(self, queue: str, timeout: float | None = None) -> Any:
            return self._queue_for(queue).get(timeout=1)


def start() -> None:
    """A thread for each queue. They are daemons: work that is cut short is still pending in the database."""
    app.set_default()
    for queue in app.conf.task_queues:
        Thread(target=_worker(make_app(), queue).start, name=queue, daemon=True).start()
    Thread(target=Service(app, scheduler_cls=Scheduler).start, name="beat", daemon=True).start()


def _worker(own_app: Celery, queue: str) -> WorkController:
    """Each needs an application of its own, because that is where Celery keeps the choice of queues."""
    if not settings.REDIS_URL:
        own_app.conf.update(
            CELERY_BROKER_TRANSPORT=f"{__name__}:WaitingTransport",
            CELERY_BROKER_TRANSPORT_OPTIONS={"polling_interval": 0},
        )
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
