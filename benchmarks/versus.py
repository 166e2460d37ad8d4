"""The default desk beside Label Studio, one after the other, each on SQLite.

    python -m venv /tmp/studio && /tmp/studio/bin/pip install 'label-studio==1.23.*'
    python -m benchmarks.versus FOLDER --label-studio /tmp/studio/bin/label-studio

Storing is timed on the first and the last batches, each beside a bare insert of its judgments, and everything else once
the cases are loaded. FOLDER must be new.
"""

import sqlite3
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from tabulate import tabulate

from benchmarks.desks import BATCH, Case, LabelStudio, VerdictDesk, invented_cases, milliseconds

_ROUNDS = 7


def measure(desk: VerdictDesk | LabelStudio, cases: int) -> dict[str, float]:
    try:
        table, bare, stored, aggregated = BareTable(desk.folder / "bare.sqlite3"), [], [], []
        for first in range(desk.count(), cases, BATCH):
            body = desk.encode(batch := invented_cases(first))
            bare.append(table.milliseconds(batch))
            stored.append(milliseconds(lambda: desk.store(body)))  # noqa: B023
            aggregated.append(stored[-1] + milliseconds(desk.drain))
        assert (desk.count(), desk.list_page(), desk.search("lighthouse")) == (
            cases,
            50,
            min(cases // 1000, 50),
        )
        return {
            "Store 1,000 cases": median(stored[:_ROUNDS]),
            "Store and aggregate them": median(aggregated[:_ROUNDS]),
            "Store the last 1,000": median(stored[-_ROUNDS:]),
            "Store and aggregate those": median(aggregated[-_ROUNDS:]),
            "A bare insert of their judgments": median(bare[-_ROUNDS:]),
            "A list page of 50": milliseconds(desk.list_page, 21),
            "Search, 1 case in 1,000 matching": milliseconds(lambda: desk.search("lighthouse"), _ROUNDS),
            "Search, 1 case in 25 matching": milliseconds(lambda: desk.search("banter"), _ROUNDS),
            "Search, none matching": milliseconds(lambda: desk.search("zeppelin"), _ROUNDS),
            "Lease and decide": milliseconds(desk.lease_and_decide, 21),
            "Memory, MB": desk.megabytes(),
        }
    finally:
        desk.stop()


class BareTable:
    """The baseline: judgments alone, by `executemany`, into one table with one unique index. Commits are as durable."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE IF NOT EXISTS judgment "
            "(case_id TEXT, key TEXT, label TEXT, confidence REAL, source TEXT, UNIQUE (case_id, key))"
        )

    def milliseconds(self, cases: Sequence[Case]) -> float:
        rows = [
            (case["id"], str(key), each["label"], each["confidence"], each.get("source") or each["text"])
            for case in cases
            for key, each in enumerate(case["evidence"])
        ]

        def insert() -> None:
            with self._database:
                self._database.executemany("INSERT INTO judgment VALUES (?, ?, ?, ?, ?)", rows)

        return milliseconds(insert)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--label-studio", metavar="PROGRAM")
    parser.add_argument("--cases", type=int, default=100_000)
    options = parser.parse_args()
    ours = measure(VerdictDesk(options.folder / "desk"), options.cases)
    bare = ours.pop("A bare insert of their judgments")
    theirs = {}
    if options.label_studio:
        theirs = measure(LabelStudio(options.folder / "studio", options.label_studio), options.cases)
        del theirs["Store and aggregate them"], theirs["Store and aggregate those"]
    rows = [
        (work, ms, theirs.get(work), theirs[work] / ms if work in theirs else None)
        for work, ms in ours.items()
    ]
    print(tabulate(rows, ["ms", "Verdict Desk", "Label Studio", "ratio"], floatfmt=",.1f"))
    stored, aggregated = ours["Store the last 1,000"] / bare, ours["Store and aggregate those"] / bare
    print(
        f"A bare insert takes {bare:.0f} ms: storing {stored:.1f} times that, with aggregating {aggregated:.1f}."
    )


if __name__ == "__main__":
    main()
