"""How often the budget's alarm is false, and how soon it finds a drift.

python -m benchmarks.alarm [--runs 200] [--audits 100000]
"""

from argparse import ArgumentParser
from statistics import median

import numpy as np

from aggregation.learning.alarm import contradiction

BUDGET = 0.05


def audits_to_find(rate: float, earlier: int, chance: np.random.Generator) -> int:
    """After so many earlier audits, the last 500 of them at half the budget."""
    good, drifted = (chance.random(500) > BUDGET / 2).tolist(), (chance.random(5_000) > rate).tolist()
    low, high = 0, len(drifted)
    while low + 1 < high:
        middle = (low + high) // 2
        is_found = contradiction(BUDGET, good + drifted[:middle], earlier=earlier - len(good))
        low, high = (low, middle) if is_found else (middle, high)
    return high


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--audits", type=int, default=100_000)
    options, chance = parser.parse_args(), np.random.default_rng(0)
    runs = ((chance.random(options.audits) > BUDGET).tolist() for _ in range(options.runs))
    false = sum(bool(contradiction(BUDGET, run)) for run in runs)
    print(f"At exactly the budget: {false} false alarms in {options.runs} runs of {options.audits:,} audits.")
    for earlier in (500, options.audits):
        for rate in (0.1, 0.25, 1.0):
            found = median(audits_to_find(rate, earlier, chance) for _ in range(11))
            print(f"After {earlier:,} audits, an error of {rate:.0%} is found in {found:,} more (median).")


if __name__ == "__main__":
    main()
