"""How accurate and how well calibrated the learned strategy is, beside the plain vote.

    python -m benchmarks.learning DATA_FOLDER

Each JSON Lines file of cases with gold is split in random halves five times. A model is fitted on one half and
tested on the other, and the figures are the means.
"""

import json
import random
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from aggregation.cases import Case
from aggregation.learning.evaluation import score_policy
from aggregation.learning.examples import Example
from aggregation.learning.fitting import fit
from aggregation.parsing import parse_case
from aggregation.policy import LEARNED, Policy

SPLITS = 5
MAX_ERROR = 0.05


def measure(examples: Sequence[Example], policy: Policy) -> dict[str, float]:
    score = score_policy(examples, policy)
    cleared = 1 - score["review"]["reviewed"]
    figures = {
        "accuracy": score["accuracy"],
        "calibration": score["calibration_error"] or 0.0,
        "cleared": cleared,
        "wrongly cleared": cleared * (score["review"]["error"] or 0.0),
    }
    return figures if score["macro_f1"] is None else figures | {"macro-F1": score["macro_f1"]}


def one_split(cases: Sequence[Case], seed: int) -> dict[str, dict[str, float]]:
    shuffled = [Example(case, is_random=True) for case in random.Random(seed).sample(cases, len(cases))]
    half = len(cases) // 2
    examples = shuffled[:half]
    policies = {
        "plain vote": Policy(),
        "learned": Policy(strategy=LEARNED, model=fit(examples, Policy()).model),
        f"{MAX_ERROR:.0%} budget": Policy(
            strategy=LEARNED, model=fit(examples, Policy(), max_error=MAX_ERROR).model
        ),
    }
    return {name: measure(shuffled[half:], policy) for name, policy in policies.items()}


def report(path: Path) -> None:
    with path.open(encoding="utf-8") as lines:
        parsed = (parse_case(json.loads(line)) for line in lines if line.strip())
        cases = [case for case in parsed if case.gold is not None]
    if len(cases) < 2:
        return
    splits = [one_split(cases, seed) for seed in range(SPLITS)]
    print(f"\n{path.stem} ({len(cases):,} cases)")
    print(f"{'':12}{'accuracy':>10}{'macro-F1':>10}{'calibration':>13}{'cleared':>9}{'their error':>13}")
    for name, first in splits[0].items():
        mean = {figure: fmean(split[name][figure] for split in splits) for figure in first}
        f1 = f"{mean['macro-F1']:.3f}" if "macro-F1" in mean else "-"
        error = f"{mean['wrongly cleared'] / mean['cleared']:.1%}" if mean["cleared"] else "-"
        print(
            f"{name:12}{mean['accuracy']:>10.1%}{f1:>10}{mean['calibration']:>13.3f}{mean['cleared']:>9.1%}{error:>13}"
        )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of JSON Lines files of cases with gold")
    paths = sorted(parser.parse_args().folder.glob("*.jsonl"))
    if not paths:
        parser.error("the folder holds no .jsonl file")
    for path in paths:
        report(path)


if __name__ == "__main__":
    main()
