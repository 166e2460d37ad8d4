"""Settings of the interpreter for a process that stores or aggregates many cases."""

import gc


def tune_garbage_collector() -> None:
    """Call once start-up is over.

    A batch makes hundreds of thousands of short-lived objects and hardly any cycles. By default the collector
    would walk them, and everything that was imported, again and again.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(100_000, 5, 5)
