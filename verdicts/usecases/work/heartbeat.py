"""Keeping a lease on long work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import TypeAlias

from django.db import DatabaseError, InterfaceError, connection

# Told what the work is doing, and how far along it is from 0 to 1. It costs nothing, so it can be called often.
Progress: TypeAlias = Callable[[str, float], None]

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
