"""Turning a ruling into a result: its flags, whether it needs review, and the fields that all kinds have."""

from aggregation.cases import Case
from aggregation.flags import LOW_CONFIDENCE, OVER_BUDGET, RISKY, Flag
from aggregation.policy import Policy
from aggregation.result import Exclusion, Result, Share
from aggregation.voting.ruling import Ruling
from aggregation.voting.tally import reaches, rounded


def assemble(
    case: Case,
    policy: Policy,
    ruling: Ruling,
    *,
    verdict: str | None,
    breakdown: list[Share],
    excluded: list[Exclusion],
    explanation: str,
    hidden_segment: bool = False,
) -> Result:
    undecided = verdict in (None, case.kind.spec.labels.undecided)
    flags = _flags(ruling, policy, undecided=undecided, hidden_segment=hidden_segment)
    reasons = _review_reasons(flags, ruling, policy)
    counted = ruling.tally.counted
    result: Result = {
        "id": case.id,
        "kind": str(case.kind),
        "verdict": verdict,
        "strategy": ruling.strategy,
        "confidence": ruling.pick.confidence,
        "confidence_basis": ruling.basis,
        "agreement": rounded(ruling.tally.count(ruling.label) / counted) if counted else 0.0,
        "probability": ruling.probability,
        "has_conflict": ruling.conflict,
        "flags": [str(flag) for flag in flags],
        "needs_review": bool(reasons),
        "review_reasons": reasons,
        "breakdown": breakdown,
        "counted": counted,
        "excluded": excluded,
        "explanation": explanation,
        "error": ruling.error,
    }
    if ruling.fallback_from is not None:
        result["fallback_from"] = ruling.fallback_from
    if estimate := ruling.pick.estimate:
        if estimate.interval:
            result["interval"] = list(estimate.interval)
        else:
            result["influences"] = list(estimate.influences)
        if estimate.cost is not None:
            result["expected_cost"] = estimate.cost
    return result


def assemble_labelled(
    case: Case,
    policy: Policy,
    ruling: Ruling,
    *,
    excluded: list[Exclusion],
    explanation: str,
    hidden_segment: bool = False,
) -> Result:
    """The result of a case whose verdict is a label."""
    tally = ruling.tally
    result = assemble(
        case,
        policy,
        ruling,
        verdict=ruling.label,
        breakdown=[
            {"label": label, "count": tally.count(label), "share": share}
            for label, share in tally.shares.items()
        ],
        excluded=excluded,
        explanation=explanation,
        hidden_segment=hidden_segment,
    )
    if case.gold is not None:
        result["correct"] = ruling.label == case.gold
    return result


def _flags(ruling: Ruling, policy: Policy, *, undecided: bool, hidden_segment: bool) -> list[Flag]:
    confidence = ruling.pick.confidence
    flags = []
    if ruling.conflict:
        flags.append(Flag.CONFLICT)
    if ruling.pick.tie:
        flags.append(Flag.TIE)
    if confidence is not None and not reaches(confidence, LOW_CONFIDENCE):
        flags.append(Flag.LOW_CONFIDENCE)
    if ruling.tally.counted < policy.min_judgments:
        flags.append(Flag.THIN_EVIDENCE)
    if undecided:
        flags.append(Flag.UNDECIDED)
    if hidden_segment:
        flags.append(Flag.SYNTHETIC_SEGMENT)
    if ruling.guessed:
        flags.append(Flag.GUESSED)
    return flags


def _review_reasons(flags: list[Flag], ruling: Ruling, policy: Policy) -> list[str]:
    if not policy.has_probabilities:
        return [str(flag) for flag in flags if _sends_to_review(flag, ruling, policy)]
    reasons = [str(flag) for flag in flags if flag in policy.always_review]
    if budget := policy.budget:
        return reasons if budget.clears(ruling.probability, ruling.cost) else [*reasons, OVER_BUDGET]
    return [*reasons, RISKY] if ruling.is_risky(policy) else reasons


def _sends_to_review(flag: Flag, ruling: Ruling, policy: Policy) -> bool:
    if flag is Flag.CONFLICT and reaches(ruling.pick.share, policy.review_below):
        return False
    return flag in policy.review_flags or flag in policy.reviewed_flags
