"""Every strategy against the truth."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from aggregation.cases import Case
from aggregation.engine import aggregate_case
from aggregation.kinds.spec import Side
from aggregation.learning import metrics
from aggregation.learning.examples import Example, usable
from aggregation.learning.fitting import fit
from aggregation.learning.metrics import Mark
from aggregation.learning.report import Baseline, Outvoted, Report, StrategyScore
from aggregation.learning.voters import by_candidates, source_scores
from aggregation.policy import LEARNED, Policy
from aggregation.result import Result
from aggregation.wording import excerpt, listing

_FOLDS = 5
_MIN_CASES_TO_LEARN = 10
_OUTVOTED_LISTED = 100
_TRUTHS = ("a candidate is right", "no candidate is right")
_OUTCOMES = ("right", "wrong", "no answer")


def evaluate(examples: Iterable[Example], policy: Policy) -> Report:
    """A policy's model is taken as it is, so give it examples that it has not seen. Raises InvalidInput."""
    ordered = usable(examples)
    cases, kind = [example.case for example in ordered], ordered[0].case.kind
    policy = policy.for_kind(kind)
    polls = [case.kind.spec.sides(case, policy) for case in cases]
    chosen = cast(str, policy.strategy)
    scores: list[StrategyScore] = []
    outvoted: list[Outvoted] = []
    scoreless: list[str] = []
    for name in kind.spec.strategies_under(policy):
        results = _results(ordered, policy.model_copy(update={"strategy": name}))
        if name != chosen and not any(result["counted"] for result in results):
            scoreless += [name] if any(result["error"] == "no_scores" for result in results) else []
            continue
        scores.append(_strategy_score(name, cases, polls, results))
        if name == chosen and kind.spec.has_answers:
            outvoted = sorted(_outvoted(cases, polls, results), key=lambda each: -each["gold_votes"])
    return {
        "kind": str(kind),
        "cases": len(cases),
        "strategy": chosen,
        "max_error": policy.budget.max_error if policy.budget else policy.max_error,
        "baseline": _baseline(cases),
        "strategies": scores,
        "sources": source_scores(polls),
        "by_candidates": by_candidates(polls) if kind.spec.has_answers else [],
        "outvoted_count": len(outvoted),
        "outvoted": outvoted[:_OUTVOTED_LISTED],
        "notes": list(_notes(policy, len(cases), scoreless)),
    }


def score_policy(examples: Sequence[Example], policy: Policy) -> StrategyScore:
    """One policy, as it would run."""
    cases = [example.case for example in examples]
    policy = policy.for_kind(cases[0].kind)
    results = [aggregate_case(case, policy) for case in cases]
    return _strategy_score(
        results[0]["strategy"], cases, [case.kind.spec.sides(case, policy) for case in cases], results
    )


def _results(examples: Sequence[Example], policy: Policy) -> list[Result]:
    if policy.strategy != LEARNED or policy.model or len(examples) < _MIN_CASES_TO_LEARN:
        return [aggregate_case(example.case, policy) for example in examples]
    folds = ([each for place, each in enumerate(examples) if place % _FOLDS != n] for n in range(_FOLDS))
    fitted = [policy.model_copy(update={"model": fit(taught, policy).model}) for taught in folds]
    return [aggregate_case(each.case, fitted[place % _FOLDS]) for place, each in enumerate(examples)]


def _strategy_score(
    name: str, cases: Sequence[Case], polls: Sequence[Sequence[Side]], results: Sequence[Result]
) -> StrategyScore:
    labels = cases[0].kind.spec.labels
    marks = [_mark(*each) for each in zip(cases, polls, results, strict=True)]
    bins = metrics.reliability(marks)
    return {
        "strategy": name,
        **metrics.score(marks, has_labels=bool(labels)),
        "calibration_error": metrics.calibration_error(bins),
        "review": metrics.review_load(marks),
        "confusion": metrics.confusion(marks, labels.names or _TRUTHS, labels.names or _OUTCOMES),
        "reliability": bins,
        "review_curve": metrics.review_curve(marks),
    }


def _mark(case: Case, votes: Sequence[Side], result: Result) -> Mark:
    truth, verdict = cast(str, case.gold), result["verdict"] or ""
    if case.kind.spec.has_answers:
        truth = _TRUTHS[not any(vote.right for vote in votes)]
        verdict = _OUTCOMES[not result["correct"]] if verdict else _OUTCOMES[-1]
    return Mark(truth, verdict, result["correct"], result["confidence"], result["needs_review"])


def _baseline(cases: Sequence[Case]) -> Baseline:
    truths = [cast(str, case.gold) for case in cases]
    counts = Counter(filter(None, truths))
    label = min(counts, key=lambda each: (-counts[each], each), default="")
    marks = [Mark(truth, label, bool(truth) and truth == label) for truth in truths]
    return {"label": excerpt(label), **metrics.score(marks, has_labels=bool(cases[0].kind.spec.labels))}


def _outvoted(
    cases: Sequence[Case], polls: Sequence[Sequence[Side]], results: Sequence[Result]
) -> Iterator[Outvoted]:
    for case, votes, result in zip(cases, polls, results, strict=True):
        if not result["correct"] and (backers := sum(vote.right for vote in votes)):
            yield {
                "id": case.id,
                "gold": excerpt(case.gold or ""),
                "gold_votes": backers,
                "verdict": result["verdict"] and excerpt(result["verdict"]),
                "verdict_votes": round(result["agreement"] * result["counted"]),
            }


def _notes(policy: Policy, cases: int, scoreless: Sequence[str]) -> Iterator[str]:
    if policy.model is None and cases < _MIN_CASES_TO_LEARN:
        yield f"With fewer than {_MIN_CASES_TO_LEARN} labels, the learned strategy is the plain vote."
    elif policy.model is None:
        yield (
            "The learned strategy is cross-validated: each fifth of the cases is judged by a model "
            "that was fitted on the rest."
        )
    if scoreless:
        yield f"No candidate has a score, so {listing(scoreless)} could not run."
