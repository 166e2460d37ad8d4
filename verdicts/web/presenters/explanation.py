"""How a verdict was reached, in a page's plain words. The breakdown's figures and the doubts are said elsewhere."""

from collections import Counter

from aggregation.answers.written import as_written
from aggregation.cases import Case as CaseValue
from aggregation.labels import Kind
from aggregation.policy import BAYESIAN, LEARNED, RELIABILITY, Policy
from aggregation.result import Reason, Result
from aggregation.template import fill_template
from aggregation.wording import listing, quoted
from verdicts.models import Case
from verdicts.usecases.review.ties import is_a_toss_up
from verdicts.web.wording import counted, judgment_noun, percent, verdict_text, words

_RULES = {
    "majority_vote": "The most votes win.",
    "weighted_vote": "A surer {noun} weighs more, and the heaviest side wins.",
    "decisive_evidence": "A surer {noun} weighs more, and the heaviest side wins.",
    "confidence_threshold": "Only a {noun} that is at least {high} sure counts, and the heaviest side wins.",
    "strict_consensus": "Every {noun} must agree.",
    "unanimous": "Every {noun} must agree.",
    "any_positive": "One generated frame is enough. Without one, the most votes win.",
    "median": "The middle vote wins.",
    "best_of_n": "The answer with the best score wins.",
    "ensemble": "Several strategies vote, each with its own weight.",
    BAYESIAN: "The votes are added to what was expected beforehand.",
    LEARNED: "A model that learned from this project’s labels weighed the votes.",
    RELIABILITY: "Each judge weighs what its agreement with the others has earned it.",
}
_LEFT_OUT: dict[str, str] = {
    Reason.LOW_CONFIDENCE: "too unsure",
    Reason.NEUTRAL: "neutral",
    Reason.DETECTOR_ERROR: "whose detector failed",
    Reason.JUDGE_ERROR: "whose judge failed",
    Reason.UNKNOWN_LABEL: "with a label that is not on the list",
    Reason.ABSTAINED: "with no label",
    Reason.NO_ANSWER: "with no readable answer",
    Reason.CUT_OFF: "cut off",
    Reason.NO_SCORE: "with no score",
    Reason.SOURCE_WEIGHT: "from a source that has no weight",
    Reason.ANALYST: "by an analyst",
}


def explain(case: Case, result: Result, policy: Policy, voters: str = "") -> str:
    """`voters` is a kind's own sentence about who voted. A policy's template is the desk's own wording, and stands."""
    sentences = (
        voters or _voters(result),
        _left_out(result),
        _rule(result, policy) if result["counted"] else "",
        _weights(policy) if result["counted"] else "",
        _tie_break(result) if is_a_toss_up(result) else _certainty(result, policy),
    )
    plain = " ".join(filter(None, sentences))
    if not policy.explanation_template:
        return plain
    value = CaseValue(case.external_id, Kind(result["kind"]), (), case.text)
    return fill_template(policy.explanation_template, value, {**result, "explanation": plain})


def named(result: Result) -> str:
    """The verdict inside a sentence."""
    text = verdict_text(as_written(result, result["verdict"]), result["kind"])
    return text if Kind(result["kind"]).spec.labels else quoted(text)


def _voters(result: Result) -> str:
    judgments = counted(result["counted"], judgment_noun(result["kind"]))
    return f"{judgments} {'was' if result['counted'] == 1 else 'were'} counted." if result["counted"] else ""


def _left_out(result: Result) -> str:
    reasons = Counter(each["reason"] for each in result["excluded"])
    parts = [f"{count:,} {_LEFT_OUT[reason]}" for reason, count in reasons.most_common()]
    return f"Left out: {listing(parts)}." if parts else ""


def _rule(result: Result, policy: Policy) -> str:
    spec, strategy = Kind(result["kind"]).spec, result["strategy"]
    high = percent(max(policy.high_confidence, policy.min_confidence or 0.0))
    noun = judgment_noun(result["kind"])
    if spec.has_answers and result["confidence_basis"] == "weight_share" and strategy != RELIABILITY:
        rule = "A candidate with a better score weighs more, and the heaviest answer wins."
    elif strategy in _RULES:
        rule = _RULES[strategy].format(noun=noun, high=high)
    else:
        rule = spec.strategies.get(strategy) or f"The strategy is {words(strategy).lower()}."
    match result.get("fallback_from"):
        case None:
            return rule
        case "confidence_threshold":
            return f"None was {high} sure, so the less sure ones count too. {rule}"
        case _:
            return f"No model has been fitted yet. {rule}"


def _weights(policy: Policy) -> str:
    causes = ["source"] * bool(policy.source_weights) + ["age"] * (policy.half_life_days is not None)
    return f"The policy also weighs votes by {listing(causes)}." if causes else ""


def _tie_break(result: Result) -> str:
    if result["confidence_basis"] == "score":
        rule = "A tie goes to the shorter or earlier candidate"
    elif result["strategy"] == "median":
        rule = "Of two middle votes the lower is taken"
    elif Kind(result["kind"]).spec.labels:
        return f"Unless a person decides, a tie counts as {named(result)}."
    else:
        rule = "A tie goes to the first"
    return f"{rule}, which is {named(result)}."


def _certainty(result: Result, policy: Policy) -> str:
    if (interval := result.get("interval")) and result["confidence"]:
        low, high = map(percent, interval)
        return f"That puts the leader’s true share between {low} and {high}, with 90% credibility."
    budget = policy.budget
    if budget and budget.clears(result["probability"], result.get("expected_cost")):
        return f"That is sure enough for the {percent(budget.max_error)} error budget."
    return ""
