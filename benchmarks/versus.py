"""The default desk beside Label Studio, one after the other, each on SQLite.

    python -m venv /tmp/studio && /tmp/studio/bin/pip install 'label-studio==1.23.*'
    python -m benchmarks.versus FOLDER --label-studio /tmp/studio/bin/label-studio

Storing is timed on the first batches and everything else once the cases are loaded. FOLDER must be new.
"""

import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from statistics import median

from tabulate import tabulate

from benchmarks.desks import BATCH, LabelStudio, VerdictDesk, invented_cases, milliseconds

_ROUNDS = 7


def measure(desk: VerdictDesk | LabelStudio, cases: int) -> dict[str, float]:
    try:
        stored, aggregated = [], []
        for first in range(desk.count(), cases, BATCH):
            body = desk.encode(invented_cases(first))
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
            "A list page of 50": milliseconds(desk.list_page, 21),
            "Search, 1 case in 1,000 matching": milliseconds(lambda: desk.search("lighthouse"), _ROUNDS),
            "Search, 1 case in 25 matching": milliseconds(lambda: desk.search("banter"), _ROUNDS),
            "Search, none matching": milliseconds(lambda: desk.search("zeppelin"), _ROUNDS),
            "Lease and decide": milliseconds(desk.lease_and_decide, 21),
            "Memory, MB": desk.megabytes(),
        }
    finally:
        desk.stop()


def bare_insert(desk_database: Path, folder: Path) -> float:
    """The rows that the first batch left in the tables of cases and evidence, into copies of those tables."""
    tables = {"verdicts_case": "id", "verdicts_evidence": "case_id"}
    with closing(sqlite3.connect(desk_database)) as source:
        schema = [
            sql
            for (sql,) in source.execute(
                "SELECT sql FROM sqlite_master WHERE tbl_name IN (?, ?) AND type != 'trigger'", [*tables]
            )
            if sql
        ]
        rows = {
            name: source.execute(f"SELECT * FROM {name} WHERE {key} <= {BATCH}").fetchall()
            for name, key in tables.items()
        }

    def once(number: int) -> float:
        with closing(sqlite3.connect(folder / f"bare-{number}.sqlite3")) as target:
            target.executescript(";".join(["PRAGMA journal_mode=WAL", *schema]))

            def insert() -> None:
                with target:
                    for name, values in rows.items():
                        target.executemany(
                            f"INSERT INTO {name} VALUES ({','.join('?' * len(values[0]))})", values
                        )

            return milliseconds(insert)

    return median(map(once, range(_ROUNDS)))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--label-studio", metavar="PROGRAM")
    parser.add_argument("--cases", type=int, default=100_000)
    options = parser.parse_args()
    ours = measure(VerdictDesk(options.folder / "desk"), options.cases)
    bare = bare_insert(options.folder / "desk" / "verdicts.sqlite3", options.folder)
    theirs = {}
    if options.label_studio:
        theirs = measure(LabelStudio(options.folder / "studio", options.label_studio), options.cases)
        del theirs["Store and aggregate them"]
    rows = [
        (work, ms, theirs.get(work), theirs[work] / ms if work in theirs else None)
        for work, ms in ours.items()
    ]
    print(tabulate(rows, ["ms", "Verdict Desk", "Label Studio", "ratio"], floatfmt=",.1f"))
    stored, aggregated = ours["Store 1,000 cases"] / bare, ours["Store and aggregate them"] / bare
    print(
        f"A bare executemany takes {bare:.0f} ms: storing {stored:.1f} times that, with aggregating {aggregated:.1f}."
    )


if __name__ == "__main__":
    main()
