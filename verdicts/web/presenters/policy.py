"""A policy's fields, and the changes to them, in words."""

from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.learning.model import Model
from aggregation.policy import Policy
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


def flags_of(kind: str) -> list[Flag]:
    """The flags that a case of this kind can have."""
    of_others = {flag for each in Kind for flag in each.spec.flags} - {*Kind(kind).spec.flags}
    return [flag for flag in Flag if flag not in of_others]
