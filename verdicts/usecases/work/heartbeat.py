"""Keeping a lease on long work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from django.db import DatabaseError, InterfaceError, connection

from aggregation.progress import Progress

_SECONDS = 0.5


@contextmanager
def heartbeat(renew: Progress) -> Iterator[Progress]:
    """Calls `renew` with the latest progress from a thread, so that quiet work is not taken for dead."""
    stopped, latest = Event(), ("", 0.0)

    def note(step: str, progress: float) -> None:
        nonlocal latest
        latest = step, progress

    def beat() -> None:
        while not stopped.wait(_SECONDS):
            with suppress(DatabaseError, InterfaceError):
                renew(*latest)
        connection.close()

    Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield note
    finally:
        stopped.set()
