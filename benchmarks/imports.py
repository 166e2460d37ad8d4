"""Time and peak memory of importing a million judgments, and of exporting their 100,000 cases.

From the top of the repository: python -m benchmarks.imports [CASES]
Each command is a process of its own, on SQLite in a scratch folder. Exits with 1 if one takes 300 MB or more.
"""

import csv
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

from benchmarks.desks import BATCH
from benchmarks.versus import BareTable

MAX_MEGABYTES = 300
JUDGMENTS_A_CASE = 10
LABELS = ("entailment", "contradiction", "neutral")
# ClaimReview holds reviewed claims only, so here it measures passing over the others.
EXPORTS = ("jsonl", "csv", "xlsx", "parquet", "claimreview")


def claims(count: int) -> Iterator[dict[str, Any]]:
    chance = random.Random(0)
    for number in range(count):
        evidence = [
            {
                "text": f"Report {chance.getrandbits(40)} gives the year in which bridge {number} was opened.",
                "label": chance.choices(LABELS, (6, 2, 2))[0],
                "confidence": round(chance.uniform(0.4, 1), 3),
            }
            for _ in range(JUDGMENTS_A_CASE)
        ]
        yield {"id": f"c-{number}", "text": f"Bridge {number} opened in 1932.", "evidence": evidence}


def write_files(folder: Path, count: int) -> None:
    with (folder / "in.jsonl").open("w") as lines, (folder / "in.csv").open("w", newline="") as table:
        rows = csv.writer(table)
        rows.writerow(["id", "claim", "evidence", "label", "confidence"])
        for case in claims(count):
            lines.write(json.dumps(case) + "\n")
            rows.writerows([case["id"], case["text"], *each.values()] for each in case["evidence"])


def write_panel(path: Path, count: int) -> None:
    chance = random.Random(0)
    with path.open("w", newline="") as table:
        rows = csv.writer(table)
        rows.writerow(["id", "text", *(f"judge-{number}" for number in range(JUDGMENTS_A_CASE))])
        for number in range(count):
            votes = chance.choices(("correct", "incorrect"), (8, 2), k=JUDGMENTS_A_CASE)
            rows.writerow([f"i-{number}", f"When did bridge {number} open?", *votes])


def print_baseline(folder: Path) -> None:
    """Decodes the JSON Lines and puts their judgments into one table with one unique index. It checks nothing."""
    started, busy = perf_counter(), process_time()
    table = BareTable(folder / "bare.sqlite3")
    with (folder / "in.jsonl").open() as lines:
        while cases := [json.loads(line) for line in islice(lines, BATCH)]:
            table.milliseconds(cases)
    print(
        f"| decode jsonl, and insert bare | {perf_counter() - started:.1f} | {process_time() - busy:.1f} | |",
        flush=True,
    )


def measure_panel(folder: Path, count: int) -> float:
    write_panel(folder / "panel.csv", count)
    arguments = ("import_cases", "panel.csv", "--judgment-columns", "judge-*")
    return measure("import and aggregate items, a column per judge", folder, "panel", *arguments)


def measure(title: str, folder: Path, desk: str, *arguments: str, out: str = os.devnull) -> float:
    """Prints a row of the table, and gives the command's peak in megabytes."""
    env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    env["VERDICTS_DATA_DIR"] = str(folder / desk)
    command = [sys.executable, str(Path("manage.py").resolve()), *arguments, "--project", "bench"]
    started = perf_counter()
    with (folder / out).open("wb") as file:
        process = subprocess.Popen(command, env=env, cwd=folder, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title} failed")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    seconds, busy = perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"| {title} | {seconds:.0f} | {busy:.0f} | {megabytes:.0f} |", flush=True)
    return megabytes


def main(count: int) -> int:
    print(f"{count:,} claims, {count * JUDGMENTS_A_CASE:,} judgments\n")
    print("| work | seconds | CPU seconds | peak MB |\n|---|---|---|---|", flush=True)
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder, count)
        print_baseline(folder)
        peaks = [
            measure(f"import and aggregate {suffix}", folder, suffix, "import_cases", f"in.{suffix}")
            for suffix in ("jsonl", "csv")
        ]
        peaks.append(measure_panel(folder, count))
        peaks += [
            measure(f"export {each}", folder, "jsonl", "export_cases", "--format", each, out=f"out.{each}")
            for each in EXPORTS
        ]
        peaks.append(measure("import that jsonl export", folder, "restored", "import_cases", "out.jsonl"))
    return int(max(peaks) >= MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
