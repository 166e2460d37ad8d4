"""The production stack at 100,000 and at a million cases, and what a second worker adds.

    DATABASE_URL=postgres://… REDIS_URL=redis://… python -m benchmarks.scale FOLDER

The first 25,000 cases go in through the API and the workers, and 500 of them are reviewed. The rest are copies.
The database must be empty, or be that of an earlier run with this FOLDER, which is then measured as it stands.
"""

import os
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psycopg
from tabulate import tabulate

from benchmarks import copies
from benchmarks.desks import (
    USERNAME,
    VerdictDesk,
    invented_cases,
    invented_metadata,
    invented_text,
    milliseconds,
)

_ORIGINALS = 25_000
_BACKLOG = _ORIGINALS // 2
_AT_A_TIME = _REVIEWED = 500
_TIMES = 21
_POLICY = {"priority_field": "severity", "due_hours": 4}
_LISTS = {
    "List page": "",
    "List page, needing review": "status=needs_review",
    "List page, by a common verdict": "verdict=SUPPORTED",
    "List page, by a rarer verdict": "verdict=REFUTED",
    "List page, lowest confidence first": "sort=confidence",
    "List page, highest confidence first": "sort=-confidence",
    "List page, search with none matching": "q=zeppelin",
    "List page, search with 1 in 1,000 matching": "q=lighthouse",
    "List page, search with 1 in 25 matching": "q=banter",
    "List page, metadata with none matching": "metadata.channel=pigeon",
    "List page, metadata with one matching": "metadata.post=p-4321",
    "List page, metadata with 1 in 25 matching": "metadata.channel=channel-7",
    "List page, metadata with half matching": "metadata.language=en",
}


def load(desk: VerdictDesk, cases: int) -> None:
    for first in range(desk.count(), cases, _AT_A_TIME):
        batch = enumerate(invented_cases(first, _AT_A_TIME), first)
        desk.store(desk.encode([case | {"metadata": invented_metadata(number)} for number, case in batch]))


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


def begin(desk: VerdictDesk) -> None:
    desk.client.put(f"{desk.PROJECT}policy/", json=_POLICY).raise_for_status()
    for workers in (1, 2):
        print(f"{workers} workers aggregate {cases_a_second(desk, workers):,.0f} cases a second.", flush=True)
        desk.stop(keep=1)
    for _ in range(_REVIEWED):
        desk.lease_and_decide()


def measure(desk: VerdictDesk, cases: int) -> dict[str, float]:
    copies.multiply(_ORIGINALS, cases)
    copies.fill_inbox(USERNAME)
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as database:
        # What autovacuum would do within minutes, and not in the middle of a measurement.
        database.execute("VACUUM ANALYZE")
        [(size,)] = database.execute("SELECT pg_database_size(current_database())").fetchall()
    work: dict[str, Callable[[], object]] = {
        "Baseline: a bare query that reads every case": copies.read_every_case,
        "List, API": desk.list_page,
        "Search with none matching, API": partial(desk.search, "zeppelin"),
        **{name: partial(desk.open_page, f"cases/?{query}") for name, query in _LISTS.items()},
        "Queue page": partial(desk.open_page, "queue/"),
        "Lease and decide": desk.lease_and_decide,
        "Overview": partial(desk.open_page, ""),
        "Home page, with an inbox": lambda: desk.client.get("/").raise_for_status(),
        "Team page": partial(desk.open_page, "team/"),
        "Already checked": partial(desk.already_checked, invented_text(cases - 1)),
    }
    return {name: milliseconds(each, _TIMES) for name, each in work.items()} | {"Database, MB": size / 2**20}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", type=int, nargs="+", default=(100_000, 1_000_000))
    options = parser.parse_args()
    desk = VerdictDesk(options.folder, with_worker=False)
    os.environ.update(desk.env)
    copies.set_up()
    try:
        desk.sign_in()
        if not desk.count():
            begin(desk)
        found = {cases: measure(desk, cases) for cases in options.cases if cases >= desk.count()}
    finally:
        desk.stop()
    rows = [(work, *(times[work] for times in found.values())) for work in found[max(found)]]
    print(tabulate(rows, ["ms", *(f"{cases:,} cases" for cases in found)], floatfmt=",.1f"))


if __name__ == "__main__":
    main()
