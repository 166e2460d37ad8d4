"""How fast aggregation is, and that its time grows linearly. Exits with 1 if a target is missed.

From the top of the repository: python -m benchmarks.aggregation_speed
"""

import random
import sys
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

from aggregation import NLILabel, NLIResult, Policy, aggregate, get_verdict_aggregation_service
from aggregation.engine import aggregate_case
from aggregation.labels import Kind
from aggregation.parsing import parse_case

MAX_TIMES_BARE_LOOP = 5.0
# Time per judgment at the largest size over that at the smallest. Quadratic growth would give 100.
MAX_GROWTH = 3.0
SIZES = (1_000, 10_000, 100_000)

Work = Callable[[], object]


def best_times(*works: Work, rounds: int, calls: int = 1) -> list[float]:
    """Each one's least seconds a call. They take turns, so that a busy spell slows all of them alike."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for position, work in enumerate(works):
            start = perf_counter()
            for _ in range(calls):
                work()
            best[position] = min(best[position], (perf_counter() - start) / calls)
    return best


def nli_results(size: int) -> list[NLIResult]:
    chance = random.Random(size)
    return [NLIResult(chance.choice(list(NLILabel)), chance.uniform(0.34, 1.0)) for _ in range(size)]


def case_of(kind: Kind, size: int) -> dict[str, Any]:
    chance = random.Random(size)

    def judgment(position: int) -> dict[str, Any]:
        if kind is Kind.CLAIM:
            return {"label": chance.choice(list(NLILabel)).value, "confidence": chance.uniform(0.34, 1.0)}
        if kind is Kind.VIDEO:
            return {"score": chance.random(), "index": position // 4, "source": f"detector-{position % 4}"}
        if kind is Kind.ITEM:
            return {
                "label": chance.choice(("good", "bad", "unclear")),
                "confidence": chance.uniform(0.34, 1.0),
            }
        # Distinct answers grow with the case: comparing them in pairs is the likely way to go quadratic.
        return {"text": f"Adding up.\nThe answer is {chance.randrange(size // 2)}.", "score": chance.random()}

    return {"id": "benchmark", kind.spec.list_name: [judgment(position) for position in range(size)]}


def bare_loop(results: list[NLIResult]) -> object:
    sums: dict[str, float] = dict.fromkeys(NLILabel, 0.0)
    for result in results:
        sums[result.label] += result.confidence
    return sums


def service_keeps_up() -> bool:
    results = nli_results(200)
    service = get_verdict_aggregation_service()
    bare, ours = best_times(
        partial(bare_loop, results), partial(service.aggregate, results), rounds=1_000, calls=10
    )
    print(f"Service on 200 results: {ours * 1e6:.1f} µs; a bare summing loop: {bare * 1e6:.1f} µs")
    print(f"  {ours / bare:.2f} times the loop (at most {MAX_TIMES_BARE_LOOP:g})")
    return ours / bare <= MAX_TIMES_BARE_LOOP


def report_stored_cases() -> None:
    print("A parsed case of 10 judgments:")
    for kind in Kind:
        work = partial(aggregate_case, parse_case(case_of(kind, 10)), Policy().for_kind(kind))
        print(f"  {kind:<20}{best_times(work, rounds=300, calls=10)[0] * 1e6:>9.1f} µs")


def grows_linearly(name: str, work_of_size: Callable[[int], Work]) -> bool:
    times = best_times(*map(work_of_size, SIZES), rounds=3)
    each = [seconds / size * 1e6 for seconds, size in zip(times, SIZES, strict=True)]
    growth = each[-1] / each[0]
    print(f"  {name:<20}{''.join(f'{micros:>9.2f}' for micros in each)}{growth:>9.2f}")
    return growth <= MAX_GROWTH


def main() -> int:
    met = [service_keeps_up()]
    report_stored_cases()
    print(
        f"{'µs a judgment':<22}{''.join(f'{size:>9,}' for size in SIZES)}   growth (at most {MAX_GROWTH:g})"
    )
    service = get_verdict_aggregation_service()
    met.append(grows_linearly("service", lambda size: partial(service.aggregate, nli_results(size))))
    for kind in Kind:
        met.append(grows_linearly(f"aggregate, {kind}", partial(_aggregating, kind)))
    print("Every target is met." if all(met) else "A target is missed.")
    return 0 if all(met) else 1


def _aggregating(kind: Kind, size: int) -> Work:
    return partial(aggregate, case_of(kind, size))


if __name__ == "__main__":
    sys.exit(main())
