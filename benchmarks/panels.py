"""How well `reliability` and `learned` weigh a panel of judges, beside the vote and crowd-kit's Dawid-Skene.

    python -m benchmarks.panels DATA_FOLDER [--crowd-kit PYTHON]

It reads items-trivia.jsonl, items-llmbar.jsonl and items-relevance.csv, and invents panels of other shapes. PYTHON
is the interpreter of an environment that has crowd-kit.
"""

import csv
import json
import subprocess
import time
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from aggregation.cases import Case
from aggregation.engine import aggregate_case
from aggregation.learning.examples import Example
from aggregation.learning.fitting import fit
from aggregation.learning.grid import Grid
from aggregation.learning.unlabelled import fit_unlabelled
from aggregation.parsing import parse_case
from aggregation.policy import LEARNED, RELIABILITY, Policy

SEEDS = 10
LABELS = 200
SAMPLE = 1_000
# Each judge's accuracy; a bloc's size, accuracy and how often a member follows it; how often a judge just says "0".
SHAPES: dict[str, dict[str, Any]] = {
    "5 equal judges": {"skills": [0.7] * 5},
    "3 unequal judges": {"skills": [0.9, 0.65, 0.65]},
    "3 good, 6 at random": {"skills": [0.85] * 3 + [0.5] * 6},
    "4 of 6 lean to one label": {"skills": [0.8] * 2, "leans": [0.6, 0.6, 0.7, 1.0]},
    "60% of votes missing": {"skills": [0.9, 0.9, 0.8, 0.7, 0.6, 0.6, 0.55, 0.5], "missing": 0.6},
    "92% have one label": {"skills": [0.85, 0.8, 0.7, 0.65, 0.6], "odds": [92, 8]},
    "6 labels": {"skills": [0.8, 0.6, 0.4, 0.3, 0.2], "odds": [1] * 6},
    "4 copies of a weak judge": {"skills": [0.8] * 5, "bloc": (4, 0.6, 1.0)},
    "4 loose copies of one": {"skills": [0.8] * 5, "bloc": (4, 0.6, 0.85)},
}
DAWID_SKENE = """
import json, sys, time, pandas
from crowdkit.aggregation.classification.dawid_skene import DawidSkene
for line in sys.stdin:
    votes = pandas.DataFrame(json.loads(line), columns=["task", "worker", "label"])
    start = time.process_time()
    labels = DawidSkene().fit_predict(votes)
    print(json.dumps([time.process_time() - start, labels.to_dict()]))
"""


def invent(
    seed: int,
    skills: Sequence[float],
    odds: Sequence[float] = (1, 1),
    leans: Sequence[float] = (),
    bloc: tuple[int, float, float] = (0, 0, 0),
    missing: float = 0,
) -> Iterator[Case]:
    chance, labels = Random(seed), len(odds)

    def judge(truth: int, skill: float) -> int:
        return truth if chance.random() < skill else (truth + chance.randrange(1, labels)) % labels

    for number, truth in enumerate(chance.choices(range(labels), odds, k=500)):
        size, skill, loyalty = bloc
        line = judge(truth, skill)
        said = [judge(truth, each) for each in skills]
        said += [line if chance.random() < loyalty else judge(truth, skill) for _ in range(size)]
        said += [0 if chance.random() < lean else judge(truth, 0.85) for lean in leans]
        votes = [
            {"source": f"j{n}", "label": str(one)} for n, one in enumerate(said) if chance.random() >= missing
        ]
        if votes:
            yield parse_case({"id": str(number), "gold": str(truth), "votes": votes})


def read(folder: Path) -> Iterator[tuple[str, list[Case], Policy]]:
    for name in ("items-trivia", "items-llmbar"):
        with (folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
            yield name, [parse_case(json.loads(line)) for line in lines], Policy()
    with (folder / "items-relevance.csv").open(encoding="utf-8", newline="") as table:
        cases = [
            {"id": row.pop("id"), "text": row.pop("query"), "gold": row.pop("gold")}
            | {"votes": [{"source": source, "label": label} for source, label in row.items()]}
            for row in csv.DictReader(table)
        ]
    yield "items-relevance", list(map(parse_case, cases)), Policy(labels=tuple("0123"), ordered=True)


def some_judges(cases: Sequence[Case], count: int, seed: int) -> list[Case]:
    chance = Random(seed)
    kept = chance.sample(sorted({each.source for each in cases[0].judgments}), count)
    return [
        replace(case, judgments=tuple(each for each in case.judgments if each.source in kept))
        for case in chance.sample(cases, min(len(cases), SAMPLE))
    ]


def accuracy(cases: Sequence[Case], policy: Policy) -> float:
    policy = policy.for_kind(cases[0].kind)
    return fmean(aggregate_case(case, policy)["correct"] for case in cases)


def compare(name: str, panels: Sequence[Sequence[Case]], policy: Policy, crowd_kit: str | None) -> None:
    votes, ours, seconds = [accuracy(cases, policy) for cases in panels], [], []
    for cases in panels:
        start = time.process_time()
        model = fit_unlabelled(Grid(cases, policy))
        seconds.append(time.process_time() - start)
        ours.append(accuracy(cases, policy.model_copy(update={"strategy": RELIABILITY, "model": model})))
    worst = 100 * min(one - vote for one, vote in zip(ours, votes, strict=True))
    theirs = "{:>13.1%}{:>9.2f}".format(*dawid_skene(panels, crowd_kit)) if crowd_kit else ""
    print(
        f"{name:28}{fmean(votes):>7.1%}{fmean(ours):>13.1%}{worst:>+8.1f}{fmean(seconds):>9.2f}{theirs}",
        flush=True,
    )


def dawid_skene(panels: Sequence[Sequence[Case]], python: str) -> tuple[float, float]:
    sent = (
        json.dumps(
            [
                [case.id, vote.source, label]
                for case in cases
                for vote in case.judgments
                if (label := getattr(vote, "label", ""))
            ]
        )
        for cases in panels
    )
    done = subprocess.run(
        [python, "-c", DAWID_SKENE], input="\n".join(sent), stdout=subprocess.PIPE, text=True, check=True
    )
    seconds, answers = zip(*map(json.loads, done.stdout.splitlines()), strict=True)
    right = (
        fmean(found.get(case.id) == case.gold for case in cases)
        for cases, found in zip(panels, answers, strict=True)
    )
    return fmean(right), fmean(seconds)


def learned(cases: Sequence[Case], policy: Policy, seed: int) -> float:
    shuffled = Random(seed).sample(cases, len(cases))
    model = fit([Example(case) for case in shuffled[:LABELS]], policy).model
    return accuracy(shuffled[LABELS:], policy.model_copy(update={"strategy": LEARNED, "model": model}))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--crowd-kit", metavar="PYTHON")
    options = parser.parse_args()
    real = list(read(options.folder))
    print(f"{'':28}{'vote':>7}{'reliability':>13}{'worst':>8}{'seconds':>9}{'Dawid-Skene':>13}{'seconds':>9}")
    for name, cases, policy in real:
        compare(name, [cases], policy, options.crowd_kit)
        for count in (3, 7):
            panels = [some_judges(cases, count, seed) for seed in range(SEEDS)]
            compare(f"  {count} of its judges", panels, policy, options.crowd_kit)
    for name, shape in SHAPES.items():
        compare(name, [list(invent(seed, **shape)) for seed in range(SEEDS)], Policy(), options.crowd_kit)
    for name, cases, policy in real:
        found = [learned(cases, policy, seed) for seed in range(SEEDS)]
        print(
            f"{name}: learned from {LABELS} labels {fmean(found):.1%} ({min(found):.1%} to {max(found):.1%})",
            flush=True,
        )


if __name__ == "__main__":
    main()
