"""How often a series of fits ever certifies a bad threshold.

    python -m benchmarks.refits [--runs 200]

The judges agree on each invented item or are split two to one, and either way the majority is wrong at one rate, just
over the budget. So every threshold is bad. Labels arrive in steps, and each step is followed by a whole fit.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from random import Random

from aggregation.learning.allowance import Allowance
from aggregation.learning.examples import Example
from aggregation.learning.fitting import fit
from aggregation.learning.softmax import Spreads
from aggregation.parsing import parse_case
from aggregation.policy import Policy


def _example(name: str, chance: Random, error: float) -> Example:
    said, other = chance.sample(["yes", "no"], 2)
    votes = [said, said, chance.choice([said, other])]
    gold = other if chance.random() < error else said
    case = {
        "id": name,
        "gold": gold,
        "votes": [{"source": f"j{n}", "label": each} for n, each in enumerate(votes)],
    }
    return Example(parse_case(case), is_random=True)


def share_ever_certified(
    *, runs: int, max_error: float, error: float, sizes: Sequence[int], accounting: bool = True
) -> float:
    certified = 0
    for seed in range(runs):
        chance, allowance = Random(seed), Allowance() if accounting else None
        labels = [_example(f"{seed}-{number}", chance, error) for number in range(sizes[-1])]
        for size in sizes:
            fitted = fit(labels[:size], Policy(), max_error=max_error, spreads=Spreads(), allowance=allowance)
            allowance = fitted.allowance
            if fitted.model.budget and fitted.model.budget.threshold is not None:
                certified += 1
                break
    return certified / runs


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    for accounting in (False, True):
        share = share_ever_certified(
            runs=runs, max_error=0.2, error=0.202, sizes=range(20, 201, 15), accounting=accounting
        )
        print(
            f"{'With' if accounting else 'Without'} the allowance: {share:.1%} of {runs} series", flush=True
        )


if __name__ == "__main__":
    main()
