"""The sentences that every kind of case has. Each function gives "" when it has nothing to say."""

from collections.abc import Mapping, Sequence

from aggregation.flags import LOW_CONFIDENCE
from aggregation.policy import Policy
from aggregation.result import Reason
from aggregation.voting.ruling import Ruling
from aggregation.voting.tally import reaches
from aggregation.wording import amount, listing, percent, was

HIGH_CONFIDENCE = 0.75

_SPOKEN = {
    "bayesian": "the Bayesian vote",
    "learned": "the learned model",
    "reliability": "the judges' estimated reliability",
    "best_of_n": "best of N",
    "any_positive": "the any-positive rule",
    "median": "the median vote",
    "unanimous": "the unanimity rule",
}
# So that one weak passage never reads as certainty.
_MEANT = {
    "weight_share": " (its share of the weight)",
    "vote_share": " (its share of the votes)",
    "mean_confidence": " (the judges' mean)",
    "score": " (its score)",
    "member_weight": " (its share of the ensemble)",
}
_EXCLUDED = {
    Reason.LOW_CONFIDENCE: "due to low confidence",
    Reason.NEUTRAL: "as neutral",
    Reason.DETECTOR_ERROR: "after a detector error",
    Reason.JUDGE_ERROR: "after a judge's error",
    Reason.UNKNOWN_LABEL: "for a label that is not on the list",
    Reason.ABSTAINED: "for giving no label",
    Reason.NO_ANSWER: "for giving no readable answer",
    Reason.CUT_OFF: "for being cut off",
    Reason.NO_SCORE: "for having no score",
    Reason.SOURCE_WEIGHT: "by a source weight of 0",
    Reason.ANALYST: "by an analyst",
}


def paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def headline(verdict: str | None, ruling: Ruling) -> str:
    if ruling.probability is not None:
        return f"{verdict} with a probability of {percent(ruling.probability)}, by the learned model."
    confidence = ruling.pick.confidence
    degree = (
        "" if confidence is None else f" with {percent(confidence)} confidence{_MEANT.get(ruling.basis, '')}"
    )
    return f"{verdict}{degree}, by {spoken(ruling.strategy)}."


def spoken(strategy: str) -> str:
    return _SPOKEN.get(strategy) or strategy.replace("_", " ")


def exclusions(ruling: Ruling, left_out: Mapping[str, int], noun: str) -> str:
    if not left_out:
        return ""
    total = ruling.tally.counted + sum(left_out.values())
    parts = [
        f"{was(left_out[reason])} excluded {why}" for reason, why in _EXCLUDED.items() if reason in left_out
    ]
    return f"Of {amount(total, noun)} in all, {listing(parts)}."


def shortfall(ruling: Ruling, policy: Policy, noun: str) -> str:
    """Why judgments that were counted still could not decide the case."""
    tally = ruling.tally
    if 0 < tally.counted < policy.min_evidence:
        return f"The policy needs {amount(policy.min_evidence, noun)} for a verdict."
    return "What was counted carries no weight at all." if tally.counted and not tally.leaders else ""


def weighting(factors: Sequence[float] | None, by: str = "source") -> str:
    return f"Votes were weighted by {by}." if factors and min(factors) != max(factors) else ""


def strength(ruling: Ruling, policy: Policy, noun: str, advice: str, *, about: str = "") -> str:
    """How far to lean on the verdict. A lone judgment is always called thin, whatever the policy flags."""
    confidence, counted = ruling.pick.confidence, ruling.tally.counted
    thin = ""
    if counted < max(policy.min_judgments, 2):
        thin = f"only {amount(counted, noun)} counted" if counted else "nothing counted"
    if confidence is not None and reaches(confidence, HIGH_CONFIDENCE):
        return f"High confidence{about}, but thin evidence ({thin})." if thin else f"High confidence{about}."
    if confidence is not None and not reaches(confidence, LOW_CONFIDENCE):
        return (
            f"Low confidence and thin evidence ({thin}): {advice}." if thin else f"Low confidence: {advice}."
        )
    return f"This rests on thin evidence ({thin})." if thin else ""
