"""The CPU time of whole results for a DataFrame, beside crowd-kit's bare majority vote on the same votes.

    python -m benchmarks.data_frames TABLE --crowd-kit PYTHON

TABLE has the columns `id`, `query` and `gold`, and then one for each judge. PYTHON is the interpreter of an
environment that has crowd-kit. The three take turns, and each time is the least of seven.
"""

import subprocess
import time
from argparse import ArgumentParser
from typing import Any

import pandas as pd

from aggregation import aggregate_many

RUNS = 7
MAJORITY_VOTE = """
import sys, time, pandas
from crowdkit.aggregation.classification.majority_vote import MajorityVote
table = pandas.read_csv(sys.argv[1]).drop(columns=["query", "gold"]).rename(columns={"id": "task"})
votes = table.melt("task", var_name="worker", value_name="label")
for _ in sys.stdin:
    start = time.process_time()
    MajorityVote().fit_predict(votes)
    print(time.process_time() - start, flush=True)
"""


def seconds(frame: pd.DataFrame, **options: Any) -> float:
    start = time.process_time()
    aggregate_many(frame, quiet=True, **options)
    return time.process_time() - start


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--crowd-kit", metavar="PYTHON", required=True)
    options = parser.parse_args()
    wide = pd.read_csv(options.table)
    judges = list(wide.columns[3:])
    long = wide.melt("id", judges, var_name="judge", value_name="label")
    runs = []
    command = [options.crowd_kit, "-c", MAJORITY_VOTE, options.table]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as theirs:
        assert theirs.stdin
        assert theirs.stdout
        for _ in range(RUNS):
            print(file=theirs.stdin, flush=True)
            runs.append(
                (float(theirs.stdout.readline()), seconds(wide, judgment_columns=judges), seconds(long))
            )
    least = [min(times) for times in zip(*runs, strict=True)]
    print(f"{len(long):,} votes")
    for name, taken in zip(
        ("crowd-kit", "A column for each judge", "A row for each vote"), least, strict=True
    ):
        print(f"{name:25}{taken:6.2f} s{taken / least[0]:6.1f}")


if __name__ == "__main__":
    main()
