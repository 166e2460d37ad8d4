"""Saying how far long work has come."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

T = TypeVar("T")
# Told what the work is doing, and how far along it is from 0 to 1. It costs nothing, so it can be called often.
Progress: TypeAlias = Callable[[str, float], None]

_REPORTS = 200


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

        def show(step: str, done: float) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(int(done * 1000) - bar.n)

        yield show
