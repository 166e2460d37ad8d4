"""The production stack at 100,000 and at a million cases, and what a second worker adds.

    DATABASE_URL=postgres://… REDIS_URL=redis://… python -m benchmarks.scale FOLDER

The database must be empty. Every case has ten judgments and goes in through the API.
"""

import os
import time
from argparse import ArgumentParser
from pathlib import Path

import psycopg
from tabulate import tabulate

from benchmarks.desks import BATCH, VerdictDesk, invented_cases, milliseconds

_BACKLOG = 30_000
_TIMES = 21


def load(desk: VerdictDesk, cases: int) -> None:
    for first in range(desk.count(), cases, BATCH):
        desk.store(desk.encode(invented_cases(first)))


def cases_a_second(desk: VerdictDesk, workers: int) -> float:
    """Over the middle of a backlog, so that starting the workers is left out."""
    load(desk, desk.count() + _BACKLOG)
    for _ in range(workers):
        desk.add_worker()
    marks = []
    for left in (0.8 * _BACKLOG, 0.1 * _BACKLOG):
        while (pending := desk.count("pending")) > left:
            time.sleep(0.2)
        marks.append((pending, time.perf_counter()))
    desk.drain()
    return (marks[0][0] - marks[1][0]) / (marks[1][1] - marks[0][1])


def measure(desk: VerdictDesk, cases: int) -> dict[str, float]:
    load(desk, cases)
    desk.drain(1)
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as database:
        # What autovacuum would do within minutes, and not in the middle of a measurement.
        database.execute("VACUUM ANALYZE")
        [(size,)] = database.execute("SELECT pg_database_size(current_database())").fetchall()
    return {
        "List, API": milliseconds(desk.list_page, _TIMES),
        "List page": milliseconds(lambda: desk.open_page("cases/"), _TIMES),
        "List page, needing review": milliseconds(
            lambda: desk.open_page("cases/?status=needs_review"), _TIMES
        ),
        "Queue page": milliseconds(lambda: desk.open_page("queue/"), _TIMES),
        "Lease and decide": milliseconds(desk.lease_and_decide, _TIMES),
        "Overview": milliseconds(lambda: desk.open_page(""), _TIMES),
        "List page, by verdict": milliseconds(lambda: desk.open_page("cases/?verdict=REFUTED"), 5),
        "List page, by confidence": milliseconds(lambda: desk.open_page("cases/?sort=confidence"), 5),
        "Search, none matching": milliseconds(lambda: desk.search("zeppelin"), 5),
        "Database, MB": size / 2**20,
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=int, nargs=2, default=(100_000, 1_000_000))
    options = parser.parse_args()
    desk = VerdictDesk(options.folder, with_worker=False)
    try:
        desk.sign_in()
        for workers in (1, 2):
            desk.stop(keep=1)
            print(
                f"{workers} workers aggregate {cases_a_second(desk, workers):,.0f} cases a second.",
                flush=True,
            )
        small, large = (measure(desk, cases) for cases in options.cases)
    finally:
        desk.stop()
    rows = [(work, small[work], large[work], large[work] / small[work]) for work in small]
    print(tabulate(rows, ["ms", *(f"{cases:,} cases" for cases in options.cases), "ratio"], floatfmt=",.1f"))


if __name__ == "__main__":
    main()
