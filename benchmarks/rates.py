"""How often the rates' 90% intervals cover the truth, and how wide they are beside those of the labels alone.

python -m benchmarks.rates DATA_FOLDER [--runs 300] [--sign-offs 70]
"""

import json
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean

from scipy.stats import binomtest

from aggregation import sign_off
from aggregation.engine import aggregate_case
from aggregation.many.batches import read_batch
from aggregation.shares.estimating import Shares
from aggregation.shares.rows import Row
from aggregation.voting.doubt import doubt_of

LABEL = "True"


def report(name: str, whole: list[Row], samples: list[list[Row]]) -> None:
    groups: dict[object, list[bool]] = defaultdict(list)
    for row in whole:
        groups[row.group].append(row.truth == LABEL)
    truth = {group: fmean(each) for group, each in groups.items()} | {
        None: fmean(row.truth == LABEL for row in whole)
    }
    overall, by_group, differences, widths, alone = [], [], [], [], []
    for run, rows in enumerate(samples):
        shares = Shares(rows, [LABEL], 0.9)
        by_group += [each["low"] <= truth[each["group"]] <= each["high"] for each in shares.rates()]
        first, second = Random(run).sample(sorted(map(str, groups)), 2)
        [gap] = shares.differences(first, second)
        differences.append(gap["low"] <= truth[first] - truth[second] <= gap["high"])
        [rate] = Shares([row._replace(group=None) for row in rows], [LABEL], 0.9).rates()
        overall.append(rate["low"] <= truth[None] <= rate["high"])
        widths.append(rate["high"] - rate["low"])
        labels = [row.truth == LABEL for row in rows if row.is_sampled]
        plain = binomtest(sum(labels), len(labels)).proportion_ci(0.9, "wilson")
        alone.append(plain.high - plain.low)
    print(
        f"{name}, {len(samples)} runs: covers {fmean(overall):.1%} overall, {fmean(by_group):.1%} by model and "
        f"{fmean(differences):.1%} for a difference; {fmean(widths):.3f} wide, against {fmean(alone):.3f} by Wilson"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--sign-offs", type=int, default=70)
    options = parser.parse_args()
    cases, policy = read_batch(
        map(json.loads, (options.data / "items-trivia.jsonl").read_text().splitlines()), None
    )
    whole = []
    for case in cases:
        result, model = aggregate_case(case, policy), (case.metadata or {})["model"]
        whole.append(Row(model, result["verdict"], result["confidence"], doubt_of(result), case.gold, True))
    for size in (50, 200):
        picks = (set(Random(run).sample(range(len(whole)), size)) for run in range(options.runs))
        samples = [
            [
                row if place in picked else row._replace(truth=None, is_sampled=False)
                for place, row in enumerate(whole)
            ]
            for picked in picks
        ]
        report(f"{size} random labels", whole, samples)
    gold, samples = {case.id: case.gold for case in cases}, []
    for seed in range(options.sign_offs):
        record = sign_off([replace(case, gold=None) for case in cases], gold.get, max_error=0.05, seed=seed)
        reviewed, sample = set(record["reviewed"]), set(record["sample"])
        samples.append(
            [
                row._replace(
                    truth=row.truth if case.id in reviewed else None, is_sampled=case.id in sample, pool=1
                )
                for case, row in zip(cases, whole, strict=True)
            ]
        )
    if samples:
        report("The reviews of a sign-off at 5%", whole, samples)


if __name__ == "__main__":
    main()
