"""Every strategy against the truth."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, cast

from aggregation.cases import Case
from aggregation.engine import aggregate_case
from aggregation.kinds.spec import Side
from aggregation.learning import metrics
from aggregation.learning.capacity import one_day
from aggregation.learning.examples import Example, usable
from aggregation.learning.fitting import fit_folds, lesson_of
from aggregation.learning.grid import Grid
from aggregation.learning.metrics import Mark
from aggregation.learning.report import Baseline, Outvoted, Report, StrategyScore
from aggregation.learning.spellings import Spellings
from aggregation.learning.unlabelled import fit_unlabelled, why_not_fit
from aggregation.learning.voters import by_candidates, source_scores
from aggregation.policy import LEARNED, RELIABILITY, Policy
from aggregation.progress import Progress, unheeded
from aggregation.result import Result
from aggregation.wording import excerpt, listing

_FOLDS = 5
_MIN_CASES_TO_LEARN = 10
_OUTVOTED_LISTED = 100
_TRUTHS = ("a candidate is right", "no candidate is right")
_OUTCOMES = ("right", "wrong", "no answer")


class _Unexplained(Policy):
    explains: ClassVar[bool] = False


def evaluate(
    examples: Iterable[Example],
    policy: Policy,
    grid: Grid | None = None,
    progress: Progress = unheeded,
) -> Report:
    """A policy's model is taken as it is, so give it examples that it has not seen. Raises InvalidInput.

    A `grid` holds these cases and others without gold, which `reliability` can learn from.
    """
    ordered = usable(examples)
    cases, kind = [example.case for example in ordered], ordered[0].case.kind
    settings: dict[str, Any] = vars(policy.for_kind(kind)) | {"explanation_template": ""}
    policy = _Unexplained.model_construct(**settings)
    grid = grid or Grid(cases, policy)
    sides_of = {case.id: sides for case, sides in zip(grid.cases, grid.polls, strict=True)}
    polls, names = [sides_of[case.id] for case in cases], grid.names
    chosen = cast(str, policy.strategy)
    scores: list[StrategyScore] = []
    outvoted: list[Outvoted] = []
    scoreless: list[str] = []
    strategies = list(kind.spec.strategies_under(policy))
    for place, name in enumerate(strategies):
        progress("Trying each strategy", place / len(strategies))
        tried = policy.model_copy(update={"strategy": name})
        if name == RELIABILITY and tried.lacks_a_model:
            if not why_not_fit(grid):
                tried = tried.model_copy(update={"model": fit_unlabelled(grid)})
            elif name != chosen:
                continue
        results = _results(ordered, tried)
        if name != chosen and not any(result["counted"] for result in results):
            scoreless += [name] if any(result["error"] == "no_scores" for result in results) else []
            continue
        scores.append(_strategy_score(name, policy, cases, polls, results, names))
        if name == chosen and kind.spec.has_answers:
            outvoted = sorted(_outvoted(cases, polls, results), key=lambda each: -each["gold_votes"])
    return {
        "kind": str(kind),
        "cases": len(cases),
        "strategy": chosen,
        "max_error": policy.budget.max_error if policy.budget else policy.max_error,
        "baseline": _baseline(cases, names),
        "strategies": scores,
        "sources": source_scores(polls),
        "by_candidates": by_candidates(cases, polls) if kind.spec.has_answers else [],
        "outvoted_count": len(outvoted),
        "outvoted": outvoted[:_OUTVOTED_LISTED],
        "notes": list(_notes(policy, len(cases), scoreless)),
    }


def score_policy(examples: Sequence[Example], policy: Policy) -> StrategyScore:
    """One policy, as it would run."""
    cases = [example.case for example in examples]
    policy = policy.for_kind(cases[0].kind)
    results = [aggregate_case(case, policy) for case in cases]
    polls = [case.kind.spec.sides(case, policy) for case in cases]
    return _strategy_score(
        results[0]["strategy"], policy, cases, polls, results, Spellings(cases, polls, policy)
    )


def _results(examples: Sequence[Example], policy: Policy) -> list[Result]:
    if policy.strategy != LEARNED or not policy.lacks_a_model or len(examples) < _MIN_CASES_TO_LEARN:
        return [aggregate_case(example.case, policy) for example in examples]
    lessons = [lesson_of(example, policy) for example in examples]
    models = fit_folds(examples[0].case.kind, lessons, _FOLDS)
    fitted = [policy.model_copy(update={"model": model}) for model in models]
    return [aggregate_case(each.case, fitted[place % _FOLDS]) for place, each in enumerate(examples)]


def _strategy_score(
    name: str,
    policy: Policy,
    cases: Sequence[Case],
    polls: Sequence[Sequence[Side]],
    results: Sequence[Result],
    names: Spellings,
) -> StrategyScore:
    has_labels = not cases[0].kind.spec.has_answers
    marks = [_mark(*each, names) for each in zip(cases, polls, results, strict=True)]
    bins = metrics.reliability(marks)
    score: StrategyScore = {
        **cast(StrategyScore, metrics.score(marks, has_labels=has_labels)),
        "strategy": name,
        "calibration_error": metrics.calibration_error(bins),
        "review": metrics.review_load(marks),
        "confusion": metrics.confusion(
            marks, *(_sides(marks, names) if has_labels else (_TRUTHS, _OUTCOMES))
        ),
        "reliability": bins,
        "review_curve": metrics.review_curve(marks),
    }
    if has_labels:
        score["mistakes"] = metrics.mistakes(marks, list(score["confusion"]))
    if costs := policy.costs(cases[0].kind):
        score["cost"] = metrics.cost(marks, costs)
    if policy.reviews_per_day is not None:
        score["day"] = one_day(results, policy.reviews_per_day, policy.audit_share)
    return score


def _sides(marks: Sequence[Mark], names: Spellings) -> tuple[list[str], list[str]]:
    """A confusion matrix's rows and columns. An item can be left without a verdict, which is the column ""."""
    truths, verdicts = {mark.truth for mark in marks}, {mark.verdict for mark in marks}
    labels = names.listed(truths | verdicts)
    return labels, labels + [""] * ("" in verdicts)


def _mark(case: Case, votes: Sequence[Side], result: Result, names: Spellings) -> Mark:
    truth, verdict = names.of(cast(str, case.gold)), names.of(result["verdict"] or "")
    if case.kind.spec.has_answers:
        truth = _TRUTHS[not any(vote.right for vote in votes)]
        verdict = _OUTCOMES[not result["correct"]] if verdict else _OUTCOMES[-1]
    return Mark(truth, verdict, result["correct"], result["confidence"], result["needs_review"])


def _baseline(cases: Sequence[Case], names: Spellings) -> Baseline:
    truths = [names.of(cast(str, case.gold)) for case in cases]
    counts = Counter(filter(None, truths))
    label = min(counts, key=lambda each: (-counts[each], each), default="")
    marks = [Mark(truth, label, bool(truth) and truth == label) for truth in truths]
    return {"label": excerpt(label), **metrics.score(marks, has_labels=not cases[0].kind.spec.has_answers)}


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
    is_fitted_here = policy.model is None or policy.model.strategy != LEARNED
    if is_fitted_here and cases < _MIN_CASES_TO_LEARN:
        yield f"With fewer than {_MIN_CASES_TO_LEARN} labels, the learned strategy is the plain vote."
    elif is_fitted_here:
        yield (
            "The learned strategy is cross-validated: each fifth of the cases is judged by a model "
            "that was fitted on the rest."
        )
    if scoreless:
        yield f"No candidate has a score, so {listing(scoreless)} could not run."
