"""`verdicts evaluate --sign-off`: what a sign-off would cost, with gold as the reviewer."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from aggregation import sign_off
from aggregation.answers.sameness import plainly_same
from aggregation.cases import Case
from aggregation.engine import aggregate_case, gold_as_a_verdict
from aggregation.policy import Policy
from aggregation.progress import Progress, tracked, unheeded
from aggregation.wording import amount


def replay(
    cases: Sequence[Case],
    policy: Policy,
    max_error: float,
    seed: int | None = None,
    progress: Progress = unheeded,
) -> dict[str, Any]:
    """The record, and how many of its verdicts are in truth `wrong`."""
    gold = {case.id: gold_as_a_verdict(case, policy) for case in tracked(cases, "Aggregating", progress)}
    reviews = count(1)

    def ask(case_id: str) -> str:
        # Nothing knows how many reviews it will take, so this is the share of the cases that have had one.
        progress("Reviewing", next(reviews) / len(cases))
        return gold[case_id]

    progress("Reviewing", 0)
    unlabelled = [replace(case, gold=None) for case in cases]
    record = sign_off(unlabelled, ask, max_error=max_error, policy=policy, seed=seed, quiet=True)
    wrong = sum(
        not plainly_same(verdict, gold[case.id], aggregate_case(case, policy))
        for case in cases
        if (verdict := record["verdicts"][case.id]) != gold[case.id]
    )
    return {**record, "cases": len(cases), "wrong": wrong}


def replay_text(replayed: dict[str, Any]) -> str:
    cases, reviews, wrong = replayed["cases"], len(replayed["reviewed"]), replayed["wrong"]
    return (
        f"Signing off {amount(cases, 'case')} at {replayed['max_error']:.1%} took {amount(reviews, 'review')}, "
        f"or {reviews / cases:.1%} of them.\n"
        f"Of those, {len(replayed['sample']):,} were the random sample. "
        f"The reviews mended {amount(len(replayed['errors']), 'error')}.\n"
        f"With {replayed['confidence']:.0%} confidence, at most {replayed['error_bound']:.1%} of the verdicts "
        f"is wrong. By the gold, {wrong / cases:.1%} is.\n"
        "The cost varies from one random sample to the next, and --seed repeats one."
    )
