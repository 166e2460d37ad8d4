"""Settings of the interpreter for a process that stores or aggregates many cases."""

import ctypes
import gc
import platform

_M_ARENA_MAX = -8


def tune_garbage_collector() -> None:
    """Call once start-up is over.

    A batch makes hundreds of thousands of short-lived objects and hardly any cycles. By default the collector
    would walk them, and everything that was imported, again and again. But a request is a cycle that holds its
    whole body, so the older generations are not left to pile up.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(100_000, 0, 0)


def share_one_heap() -> None:
    """Call before starting threads. glibc would give each a heap of its own, and keep each at its largest."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
