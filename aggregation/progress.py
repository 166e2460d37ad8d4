"""Saying how far long work has come."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import TypeAlias, TypeVar

T = TypeVar("T")
# Told what the work is doing, and how far along it is from 0 to 1. It costs nothing, so it can be called often.
Progress: TypeAlias = Callable[[str, float], None]

_REPORTS = 200
_TICK_SECONDS = 0.5


def unheeded(step: str, done: float) -> None:
    pass


def tracked(items: Collection[T], step: str, progress: Progress) -> Iterator[T]:
    every = len(items) // _REPORTS + 1
    for done, item in enumerate(items):
        if not done % every:
            progress(step, done / len(items))
        yield item


def is_watched() -> bool:
    """Whether a person sees standard error: on a terminal, or in a notebook."""
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def progress_bar(first_step: str, *, delay: float = 0, quiet: bool = False) -> Iterator[Progress]:
    """One bar on standard error that starts again at each step. Work that is over within `delay` shows none."""
    if quiet or not is_watched():
        yield unheeded
        return
    from tqdm import tqdm

    shape = "{l_bar}{bar}| {elapsed}"
    # Without `miniters`, it would wait after a quick step for more progress than a slow one makes.
    with tqdm(desc=first_step, total=1000, bar_format=shape, leave=False, delay=delay, miniters=0) as bar:
        is_over, in_turn = Event(), Lock()

        def show(step: str, done: float) -> None:
            with in_turn:
                bar.set_description_str(step, refresh=False)
                bar.update(int(min(done, 1) * 1000) - bar.n)

        def keep_time() -> None:
            """One long step, such as fitting, reports nothing until it is over."""
            while not is_over.wait(_TICK_SECONDS):
                with in_turn:
                    bar.update(0)

        clock = Thread(target=keep_time, daemon=True)
        clock.start()
        try:
            yield show
        finally:
            is_over.set()
            clock.join()


@contextmanager
def above_the_bar() -> Iterator[None]:
    """For printing a line, which a bar on the same terminal would tear."""
    if "tqdm" not in sys.modules or not is_watched():
        yield
        return
    from tqdm import tqdm

    with tqdm.external_write_mode(file=sys.stderr):
        yield
