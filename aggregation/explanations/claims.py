"""The explanation of a claim's verdict."""

from collections.abc import Mapping, Sequence

from aggregation.explanations.estimates import budget_outcome, grounds
from aggregation.explanations.shared import exclusions, headline, paragraph, shortfall, strength, weighting
from aggregation.labels import CLAIM_LABELS
from aggregation.policy import Policy
from aggregation.result import Reason
from aggregation.voting.ruling import Ruling
from aggregation.wording import amount, listing, percent

_SUPPORTED, _REFUTED, _UNCERTAIN = CLAIM_LABELS
_SIDES = {_SUPPORTED: "supporting", _REFUTED: "refuting", _UNCERTAIN: "neutral"}
_NOUN = "evidence item"


def explain_claim(
    ruling: Ruling, policy: Policy, left_out: Mapping[str, int], factors: Sequence[float] | None
) -> str:
    groups = ruling.tally.confidences
    about = " that the evidence does not settle the claim" if ruling.label == _UNCERTAIN else ""
    return paragraph(
        headline(ruling.label, ruling),
        f"Based on {amount(ruling.tally.counted, _NOUN)}: {len(groups[_SUPPORTED])} supporting, "
        f"{len(groups[_REFUTED])} refuting, {len(groups[_UNCERTAIN])} neutral.",
        exclusions(ruling, left_out, _NOUN),
        _threshold(ruling, policy),
        _weighting(factors, policy) if factors else "",
        shortfall(ruling, policy, _NOUN) or _outcome(ruling, policy, left_out),
        *grounds(ruling, policy),
        _conflict(ruling) if ruling.conflict else "",
        strength(ruling, policy, "item", "gather more evidence before relying on this", about=about),
        budget_outcome(ruling, policy),
    )


def _threshold(ruling: Ruling, policy: Policy) -> str:
    if ruling.fallback_from is None and ruling.strategy != "confidence_threshold":
        return ""
    high = percent(max(policy.high_confidence, policy.min_confidence or 0.0))
    if ruling.fallback_from:
        return f"No evidence reached {high} confidence, so this is a fallback to the weighted vote."
    return f"Only evidence with at least {high} confidence was counted."


def _weighting(factors: Sequence[float], policy: Policy) -> str:
    causes = ["source"] if policy.source_weights else []
    if policy.half_life_days is not None:
        causes.append(f"age, with a {policy.half_life_days:g}-day half-life")
    return weighting(factors, " and by ".join(causes))


def _outcome(ruling: Ruling, policy: Policy, left_out: Mapping[str, int]) -> str:
    tally = ruling.tally
    if not tally.counted:
        if Reason.NEUTRAL in left_out:
            return "Nothing that is left supports or refutes the claim."
        if Reason.LOW_CONFIDENCE in left_out:
            minimum = percent(policy.min_confidence or 0.0)
            return f"No evidence met the minimum confidence threshold of {minimum}."
        return ""
    if ruling.pick.tie and not ruling.pick.estimate:
        return f"The {listing([_SIDES[label] for label in tally.leaders])} sides are tied."
    if ruling.strategy != "strict_consensus":
        return ""
    if ruling.conflict:
        return "There is disagreement, and strict consensus allows none."
    return "The counted items unanimously agree."


def _conflict(ruling: Ruling) -> str:
    shares = ruling.tally.shares
    sides = ruling.tally.voted_for() if ruling.strategy == "strict_consensus" else (_SUPPORTED, _REFUTED)
    parts = [f"{percent(shares[label])} {_SIDES[label]}" for label in sides]
    return f"WARNING: Conflicting evidence, with {listing(parts)}."
