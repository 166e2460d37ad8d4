"""Measuring verdicts against the truth."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from math import fsum, sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from aggregation.learning.report import Bin, Cost, Load, Mistakes, Score
from aggregation.own_labels import label_key

BINS = 10
_CURVE_POINTS = 50
_TAIL = 0.025


class Mark(NamedTuple):
    """One verdict beside its truth. For a question, those two are not spellings but the confusion matrix's names."""

    truth: str
    verdict: str
    correct: bool
    confidence: float | None = None
    needs_review: bool = False


def share(part: float, whole: float) -> float:
    return round(part / whole, 6)


def interval(correct: float, cases: int) -> list[float]:
    """Clopper and Pearson's."""
    from scipy.special import betaincinv  # Slow to load, and a desk imports this module as it starts.

    low = betaincinv(correct, cases - correct + 1, _TAIL) if correct else 0.0
    high = betaincinv(correct + 1, cases - correct, 1 - _TAIL) if correct < cases else 1.0
    return [round(float(low), 6), round(float(high), 6)]


def paired_interval(won: int, lost: int, cases: int) -> list[float]:
    """Bonett and Price's, for a difference between two shares of the same cases. It holds up when few cases differ."""
    size = cases + 2
    middle = (won - lost) / size
    reach = NormalDist().inv_cdf(1 - _TAIL) * sqrt(((won + lost + 2) / size - middle**2) / size)
    return [round(max(middle - reach, -1), 6), round(min(middle + reach, 1), 6)]


def score(marks: Sequence[Mark], *, has_labels: bool) -> Score:
    correct = sum(mark.correct for mark in marks)
    return {
        "cases": len(marks),
        "correct": correct,
        "accuracy": share(correct, len(marks)),
        "interval": interval(correct, len(marks)),
        "macro_f1": macro_f1(marks) if has_labels else None,
    }


def macro_f1(marks: Sequence[Mark]) -> float:
    """Over the labels that occur as truth. Any other verdict costs recall, and is no class of its own."""
    truths, verdicts = Counter(mark.truth for mark in marks), Counter(mark.verdict for mark in marks)
    hits = Counter(mark.truth for mark in marks if mark.correct)
    return round(fmean(2 * hits[label] / (truths[label] + verdicts[label]) for label in truths), 6)


def confusion(
    marks: Sequence[Mark], truths: Sequence[str], verdicts: Sequence[str]
) -> dict[str, dict[str, int]]:
    counts = Counter((mark.truth, mark.verdict) for mark in marks)
    return {truth: {verdict: counts[truth, verdict] for verdict in verdicts} for truth in truths}


def mistakes(marks: Sequence[Mark], labels: Sequence[str]) -> list[Mistakes]:
    wrong = [mark for mark in marks if not mark.correct]
    cases = Counter(mark.truth for mark in marks)
    missed = Counter((mark.truth, mark.needs_review) for mark in wrong)
    raised = Counter((mark.verdict, mark.needs_review) for mark in wrong)
    return [
        {
            "label": label,
            "cases": cases[label],
            "misses": missed[label, True] + missed[label, False],
            "false_alarms": raised[label, True] + raised[label, False],
            "cleared_misses": missed[label, False],
            "cleared_false_alarms": raised[label, False],
        }
        for label in labels
    ]


def cost(marks: Sequence[Mark], costs: Mapping[str, float]) -> Cost:
    paid = [(costs.get(label_key(mark.truth), 1.0), mark.needs_review) for mark in marks if not mark.correct]
    return {
        "verdicts": share(fsum(each for each, _ in paid), len(marks)),
        "after_review": share(fsum(each for each, is_reviewed in paid if not is_reviewed), len(marks)),
    }


def reliability(marks: Sequence[Mark]) -> list[Bin]:
    """Bins of equal size. There are none if a confidence is missing, as with raw rewards."""
    ranked = _ranked(marks)
    edges = sorted({len(ranked) * place // BINS for place in range(BINS + 1)})
    return [
        {
            "cases": end - start,
            "confidence": share(fsum(confidence for confidence, _ in ranked[start:end]), end - start),
            "accuracy": share(sum(correct for _, correct in ranked[start:end]), end - start),
        }
        for start, end in pairwise(edges)
    ]


def calibration_error(bins: Sequence[Bin]) -> float | None:
    if not bins:
        return None
    gaps = fsum(each["cases"] * abs(each["confidence"] - each["accuracy"]) for each in bins)
    return share(gaps, sum(each["cases"] for each in bins))


def review_load(marks: Sequence[Mark]) -> Load:
    cleared = [mark for mark in marks if not mark.needs_review]
    error = share(sum(not mark.correct for mark in cleared), len(cleared)) if cleared else None
    return {"reviewed": share(len(marks) - len(cleared), len(marks)), "error": error}


def review_curve(marks: Sequence[Mark]) -> list[Load]:
    """A point for each threshold, thinned out. No threshold can part equal confidences."""
    surest = _ranked(marks)[::-1]
    total = len(surest)
    errors = list(accumulate(int(not correct) for _, correct in surest))
    cuts = (size for size in range(1, total + 1) if size == total or surest[size - 1][0] != surest[size][0])
    thinned = {-(-size * _CURVE_POINTS // total): size for size in cuts}
    return [
        {"reviewed": share(total - size, total), "error": share(errors[size - 1], size)}
        for size in sorted(thinned.values(), reverse=True)
    ]


def _ranked(marks: Sequence[Mark]) -> list[tuple[float, bool]]:
    """Least confident first. Equals keep their order, since sorting them by outcome would invent a gap."""
    known = [(mark.confidence, mark.correct) for mark in marks if mark.confidence is not None]
    return sorted(known, key=lambda pair: pair[0]) if len(known) == len(marks) else []
