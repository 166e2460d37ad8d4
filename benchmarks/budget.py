"""What an error budget clears with few labels, and how the model routes cases without one.

    python -m benchmarks.budget FILE [--labels 250] [--draws 20]

The labels are drawn at random from a JSON Lines file of cases with gold. A model is fitted on them with a 5% budget,
and tried on the other cases. The figures are over all draws.
"""

import json
import random
from argparse import ArgumentParser
from pathlib import Path

from aggregation.engine import aggregate_case
from aggregation.learning.examples import Example
from aggregation.learning.fitting import fit
from aggregation.parsing import parse_case
from aggregation.policy import LEARNED, Policy
from aggregation.result import Result

MAX_ERROR = 0.05
_TRIED = 400


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--labels", type=int, default=250)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--no-budget", action="store_true", help="let the model route the cases without one")
    options = parser.parse_args()
    with options.file.open(encoding="utf-8") as lines:
        cases = [case for case in map(parse_case, map(json.loads, lines)) if case.gold is not None]
    results: list[Result] = []
    for seed in range(options.draws):
        drawn = random.Random(seed).sample(cases, len(cases))
        labels = [Example(case, is_random=True) for case in drawn[: options.labels]]
        model = fit(labels, Policy(), max_error=None if options.no_budget else MAX_ERROR).model
        policy = Policy(strategy=LEARNED, model=model).for_kind(model.kind)
        results += [aggregate_case(case, policy) for case in drawn[options.labels :][:_TRIED]]
    wrong = [not result["correct"] for result in results]
    cleared = [not result["correct"] for result in results if not result["needs_review"]]
    print(
        f"{options.file.stem}: {sum(wrong) / len(wrong):.1%} wrong in all, {len(cleared) / len(wrong):.1%} cleared, "
        f"{sum(cleared) / max(len(cleared), 1):.1%} wrong among those"
    )


if __name__ == "__main__":
    main()
