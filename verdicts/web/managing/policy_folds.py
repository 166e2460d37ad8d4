"""The folded sections of the policy editor. Each says what is set in it, and opens when it needs looking at."""

from dataclasses import dataclass

from aggregation.policy import Policy
from verdicts.web.managing.forms import Rows
from verdicts.web.managing.policy_form import PolicyForm
from verdicts.web.wording import counted

_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Fold:
    """`in_force` names what differs from the defaults. A section that was just edited stays open, like a faulty one."""

    in_force: str
    is_open: bool


def folds_of(form: PolicyForm) -> dict[str, Fold]:
    return {
        "thresholds": _of_fields(form, *(field.name for field in form.thresholds)),
        "queue": _of_fields(form, "reviews_per_day", "priority_field", "due_field", "due_hours"),
        "learning": _of_fields(
            form, "learning", "gold_is_random", "max_error", "audit_rate", "max_risk", "always_review"
        ),
        "explanation": _of_fields(form, "explanation_template"),
        "weights": _of_rows(form.weights, len(form.rules.source_weights), "weight"),
        "costs": _of_rows(form.costs, len(form.rules.error_costs), "cost"),
        "ratings": _of_rows(form.ratings, len(form.rules.ratings), "word"),
    }


def _of_fields(form: PolicyForm, *names: str) -> Fold:
    rules, usual = (each.for_kind(form.kind) for each in (form.rules, Policy()))
    labels = [str(form[name].label) for name in names if getattr(rules, name) != getattr(usual, name)]
    if len(labels) > _NAMES_SHOWN:
        labels[_NAMES_SHOWN:] = [f"{len(labels) - _NAMES_SHOWN} more"]
    touched = {*form.errors, *form.changed_data} if form.is_bound else set()
    return Fold(", ".join(labels), not touched.isdisjoint(names))


def _of_rows(rows: Rows, in_force: int, noun: str) -> Fold:
    is_faulty = any(row.errors for row in rows.forms)
    is_added_to = len([row for row in rows.filled if row.is_bound]) > in_force
    return Fold(counted(in_force, noun) if in_force else "", is_faulty or is_added_to)
