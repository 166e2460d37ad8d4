"""A policy in words. Settings that do nothing for the project's kind or strategy are not listed."""

from collections.abc import Iterator

from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.learning.model import Model
from aggregation.policy import BAYESIAN, FITTED, Policy
from aggregation.text import shorten
from verdicts.web.wording import counted, percent, words

FIELD_NAMES = {
    "min_confidence": "Minimum confidence",
    "min_evidence": "Judgments needed for a verdict",
    "min_judgments": "Thin evidence under",
    "review_below": "Review conflicts under",
    "min_segment_frames": "Frames in a segment",
    "uncertain_below": "Uncertain under",
    "half_life_days": "Half-life in days",
    "review_flags": "Review reasons",
    "review_guesses": "Review guessed answers",
    "second_review": "Blind second review",
    "second_review_share": "Share reviewed twice",
    "priority_field": "Priority field",
    "due_field": "Deadline field",
    "due_hours": "Due within hours",
    "ratings": "Rating words",
    "max_error": "Error budget",
    "max_risk": "Risk limit",
    "reviews_per_day": "Reviews a day",
    "audit_rate": "Share that is audited",
    "gold_is_random": "Gold is a random sample",
    "always_review": "Always reviewed",
    "ordered": "The labels are a scale",
    "aliases": "Other spellings",
}
_WEIGHTS_SHOWN = 8


def describe_policy(policy: Policy, kind: str) -> list[tuple[str, str]]:
    return [*_counting(policy, kind), *_doubting(policy, kind)]


def describe_changes(old: Policy, new: Policy) -> list[tuple[str, str, str]]:
    """Each field that differs, with its old and new values. Of a mapping, only the entries that differ."""
    changes = []
    before = old.model_dump(mode="json")
    for name, now in new.model_dump(mode="json").items():
        if (was := before[name]) == now:
            continue
        if name == "model":
            was, now = describe_model(old.model), describe_model(new.model)
        elif isinstance(was, dict) and isinstance(now, dict):
            was, now = _not_in(was, now), _not_in(now, was)
        changes.append((FIELD_NAMES.get(name) or words(name), _spelled(name, was), _spelled(name, now)))
    return changes


def describe_model(model: Model | None) -> str:
    if model is None:
        return "None"
    if model.unlabelled:
        return f"Fitted on {counted(model.unlabelled.cases, 'case')}, without labels"
    fitted = f"Fitted on {counted(model.labels, 'label')}"
    if model.calibration:
        fitted = f"The plain vote, measured on {counted(model.labels, 'label')}"
    if model.budget is None:
        return fitted
    if model.budget.threshold is None:
        return f"{fitted}, clearing nothing"
    return f"{fitted}, clearing from {percent(model.budget.threshold)}"


def _not_in(entries: dict[str, object], other: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in entries.items() if other.get(name) != value}


def _spelled(name: str, value: object) -> str:
    if value is None or isinstance(value, bool):
        return "On" if value else "Off"
    if isinstance(value, dict):
        value = shorten(", ".join(f"{key}: {_spelled('', each)}" for key, each in value.items()), 300)
    elif isinstance(value, list):
        value = ", ".join(value if name == "labels" else map(words, value))
    if isinstance(value, float):
        return f"{value:g}"
    return (words(str(value)) if name == "strategy" else str(value)) or "None"


def _counting(policy: Policy, kind: str) -> Iterator[tuple[str, str]]:
    yield "Strategy", words(policy.strategy or "")
    if policy.labels:
        yield "Scale" if policy.ordered else "Labels", shorten(", ".join(policy.labels), 300)
    if policy.strategy == "ensemble":
        yield "Members", _factors({words(name): weight for name, weight in policy.ensemble.items()})
    if policy.strategy in FITTED:
        yield "Model", describe_model(None if policy.lacks_a_model else policy.model)
    if policy.strategy == BAYESIAN and policy.prior:
        yield "Prior", _factors(policy.prior)
    if policy.strategy == "confidence_threshold":
        yield "High confidence", f"From {percent(policy.high_confidence)}"
    if policy.min_confidence and not Kind(kind).spec.has_answers:
        yield "Left out", f"Under {percent(policy.min_confidence)} confidence"
    if policy.source_weights:
        yield "Source weights", _factors(policy.source_weights)
    if policy.half_life_days and "half_life_days" in Kind(kind).spec.settings:
        yield "Half-life", f"{policy.half_life_days:g} days"


def _doubting(policy: Policy, kind: str) -> Iterator[tuple[str, str]]:
    noun = Kind(kind).spec.noun
    yield "Conflict", f"Two sides with {percent(policy.conflict_threshold)} or more each"
    yield "Conflict review", f"When the winner has under {percent(policy.review_below)}"
    yield "Thin evidence", f"Under {counted(policy.min_judgments, noun)}"
    if policy.min_evidence > 1:
        yield "Undecided", f"Under {counted(policy.min_evidence, noun)}"
    if "min_segment_frames" in Kind(kind).spec.settings:
        yield "Segment", f"{counted(policy.min_segment_frames, 'generated frame')} in a row"
        if policy.uncertain_below:
            yield "Uncertain", f"When the winner has under {percent(policy.uncertain_below)}"
    if policy.learning:
        yield "Audited", f"{percent(policy.audit_rate)} of all cases"
    if policy.error_costs:
        yield "Error costs", _factors(policy.error_costs)
    if policy.reviews_per_day is not None:
        yield FIELD_NAMES["reviews_per_day"], f"{policy.reviews_per_day:,}, the riskiest first"
    always = "".join(f", and on {words(flag).lower()}" for flag in policy.always_review)
    if policy.budget:
        yield (
            "Sent to review",
            f"Unless the {percent(policy.budget.max_error)} error budget clears it{always}",
        )
    elif policy.has_probabilities and policy.costs(Kind(kind)):
        yield "Sent to review", f"With an expected cost above {policy.max_risk:g}{always}"
    elif policy.has_probabilities:
        yield "Sent to review", f"When more than {percent(policy.max_risk)} likely to be wrong{always}"
    else:
        yield "Sent to review", _review_reasons(policy, kind)
    if policy.second_review:
        share = policy.second_review_share
        yield (
            "Second review",
            "Blind, on every review" if share == 1 else f"Blind, on {percent(share)} of cases",
        )
    for name in ("priority_field", "due_field", "due_hours"):
        if value := getattr(policy, name):
            yield FIELD_NAMES[name], _spelled(name, value)
    if policy.ratings:
        yield "Ratings", ", ".join(policy.ratings)


def flags_of(kind: str) -> list[Flag]:
    """The flags that a case of this kind can have."""
    of_others = {flag for each in Kind for flag in each.spec.flags} - {*Kind(kind).spec.flags}
    return [flag for flag in Flag if flag not in of_others]


def _review_reasons(policy: Policy, kind: str) -> str:
    possible = flags_of(kind)
    chosen = [flag for flag in policy.reviewed_flags if flag in possible]
    return "On any flag" if chosen == possible else ", ".join(map(words, chosen)) or "Only by a person"


def _factors(weights: dict[str, float]) -> str:
    shown = ", ".join(f"{name} × {weight:g}" for name, weight in list(weights.items())[:_WEIGHTS_SHOWN])
    more = len(weights) - _WEIGHTS_SHOWN
    return f"{shown} and {more:,} more" if more > 0 else shown
