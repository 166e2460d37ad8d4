"""The policy editor's fields. They give the changes to a policy, and `parse_policy` checks the whole."""

from itertools import islice
from typing import Any

from django import forms
from django.http import QueryDict

from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.policy import ENSEMBLE_MEMBERS, MAX_LABELS, MAX_RATINGS, MAX_WEIGHT, Policy
from aggregation.voting.bayesian import DEFAULT_PRIOR, verdict_prior
from verdicts.kinds.forms import LongText
from verdicts.models import Project
from verdicts.web.managing.forms import Rows
from verdicts.web.managing.label_rows import label_changes, label_rows, refuse_shared_aliases
from verdicts.web.managing.policy_words import THRESHOLD_MEANINGS
from verdicts.web.presenters.policy import FIELD_NAMES, flags_of
from verdicts.web.wording import words

_PRIORS_SHOWN = 10
_WEIGHTS_SHOWN = 300
_SHARED = ("conflict_threshold", "review_below", "min_evidence", "min_judgments")
_THRESHOLDS = (
    "min_confidence",
    *_SHARED,
    "half_life_days",
    "high_confidence",
    "min_segment_frames",
    "uncertain_below",
)
_COUNTS = {"min_evidence", "min_judgments", "min_segment_frames"}
_FLAG_LISTS = {
    "review_flags": "Send a case to review on",
    "always_review": "Whatever the model clears, review on",
}
_OPTIONAL = {"half_life_days", "uncertain_below"}


def _weight(label: str, *, required: bool = True) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=0, max_value=MAX_WEIGHT, required=required)


class WeightForm(forms.Form):
    name = forms.CharField(
        label="Source", max_length=MAX_NAME_LENGTH, strip=False, widget=forms.TextInput({"list": "sources"})
    )
    value = _weight("Weight")


class RatingForm(forms.Form):
    name = forms.CharField(label="Word", max_length=MAX_NAME_LENGTH)

    def __init__(self, *, kind: Kind, **options: Any) -> None:
        super().__init__(**options)
        choices = [
            ("", "Choose…"),
            *((verdict, kind.spec.labels.spoken(verdict)) for verdict in kind.spec.labels),
        ]
        self.fields["value"] = forms.ChoiceField(label="Stands for", choices=choices)


class CostForm(forms.Form):
    name = forms.CharField(label="When the truth is", max_length=MAX_NAME_LENGTH)
    value = _weight("A wrong verdict costs")

    def __init__(self, *, kind: Kind, **options: Any) -> None:
        super().__init__(**options)
        if labels := kind.spec.labels:
            choices = [("", "Choose…"), *((verdict, labels.spoken(verdict)) for verdict in labels)]
            self.fields["name"] = forms.ChoiceField(label=self.fields["name"].label, choices=choices)


class PolicyForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)
    second_review = forms.BooleanField(label=FIELD_NAMES["second_review"], required=False)
    second_review_share = forms.FloatField(
        label=FIELD_NAMES["second_review_share"],
        help_text="1 is every case, and 0.1 is a random tenth.",
        required=False,
    )
    priority_field = forms.CharField(
        label=FIELD_NAMES["priority_field"],
        help_text="A metadata field, such as views. Larger numbers are served first.",
        required=False,
    )
    due_field = forms.CharField(
        label=FIELD_NAMES["due_field"],
        help_text="A metadata field that holds a date or a time, such as 2030-01-31T17:00Z.",
        required=False,
    )
    due_hours = forms.FloatField(
        label=FIELD_NAMES["due_hours"],
        help_text="From joining the queue, for a case with no deadline of its own.",
        required=False,
    )
    explanation_template = LongText(label="Template", rows=3, strip=False)
    learning = forms.BooleanField(label="Learn from this project", required=False)
    gold_is_random = forms.BooleanField(label=FIELD_NAMES["gold_is_random"], required=False)
    max_error = forms.FloatField(
        label=FIELD_NAMES["max_error"], help_text=THRESHOLD_MEANINGS["max_error"], required=False
    )
    audit_rate = forms.FloatField(label=FIELD_NAMES["audit_rate"], help_text=THRESHOLD_MEANINGS["audit_rate"])
    max_risk = forms.FloatField(
        label=FIELD_NAMES["max_risk"], help_text=THRESHOLD_MEANINGS["max_risk"], required=False
    )
    reviews_per_day = forms.IntegerField(
        label=FIELD_NAMES["reviews_per_day"], help_text=THRESHOLD_MEANINGS["reviews_per_day"], required=False
    )

    def __init__(self, data: QueryDict | None, *, project: Project) -> None:
        kind, rules, version = Kind(project.kind), project.policy.rules, project.policy.version
        labels = kind.spec.labels_under(rules)
        # Priors for a long list are left to the API.
        self.priors = {
            f"prior_{place if kind.spec.own_labels else name}": name
            for place, name in enumerate(labels if len(labels) <= _PRIORS_SHOWN else ())
        }
        initial = rules.model_dump(mode="json") | {"version": version}
        initial |= {f"ensemble_{name}": weight for name, weight in rules.ensemble.items()}
        initial |= {
            field: verdict_prior(rules, labels).get(name, DEFAULT_PRIOR)
            for field, name in self.priors.items()
        }
        initial["is_listed"] = bool(rules.labels)
        super().__init__(data, initial=initial)
        self.kind, self.rules = kind, rules
        self.flags = flags_of(kind)
        self.threshold_names = [name for name in _THRESHOLDS if name in (*_SHARED, *kind.spec.settings)]
        self.members = ENSEMBLE_MEMBERS if "ensemble" in kind.spec.strategies else ()
        for name, ticked in (("review_flags", rules.reviewed_flags), ("always_review", rules.always_review)):
            self.initial[name] = [flag.value for flag in ticked if flag in self.flags]
        self._add_fields()
        # A text box cannot hold every name, nor a form every weight. The others are kept as they are.
        typeable = (name for name in rules.source_weights if name and name.isprintable())
        shown = {name: rules.source_weights[name] for name in islice(typeable, _WEIGHTS_SHOWN)}
        self.kept_weights = {name: each for name, each in rules.source_weights.items() if name not in shown}
        self.weights = Rows(WeightForm, "weight", data, _entries(shown), limit=_WEIGHTS_SHOWN + 100)
        self.ratings = Rows(RatingForm, "rating", data, _entries(rules.ratings), limit=MAX_RATINGS, kind=kind)
        costs = {labels.named(name) or name: cost for name, cost in rules.error_costs.items()}
        self.costs = Rows(CostForm, "cost", data, _entries(costs), limit=MAX_LABELS, kind=kind)
        self.labels = label_rows(data, project.labels if kind.spec.own_labels else (), rules)

    def _add_fields(self) -> None:
        self.fields["strategy"] = forms.ChoiceField(
            choices=[(name, words(name)) for name in self.kind.spec.strategies], widget=forms.RadioSelect
        )
        for name, label in _FLAG_LISTS.items():
            self.fields[name] = forms.MultipleChoiceField(
                label=label,
                choices=[(flag.value, words(flag)) for flag in self.flags],
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )
        for field, name in self.priors.items():
            self.fields[field] = _weight(
                f"Prior votes for {self.kind.spec.labels.spoken(name)}", required=False
            )
        if self.kind.spec.own_labels:
            self.fields["is_listed"] = forms.BooleanField(label="Count only these labels", required=False)
            self.fields["ordered"] = forms.BooleanField(label=FIELD_NAMES["ordered"], required=False)
        for name in self.threshold_names:
            self.fields[name] = (forms.IntegerField if name in _COUNTS else forms.FloatField)(
                label=FIELD_NAMES.get(name) or words(name),
                help_text=THRESHOLD_MEANINGS[name],
                required=name not in _OPTIONAL,
            )
        for name in self.members:
            self.fields[f"ensemble_{name}"] = _weight(f"Weight of {words(name)}", required=False)

    @property
    def thresholds(self) -> list[forms.BoundField]:
        """Two of them stand elsewhere: one with its strategy, and one with the flags."""
        return [
            self[name] for name in self.threshold_names if name not in ("high_confidence", "review_below")
        ]

    @property
    def ensemble(self) -> list[forms.BoundField]:
        return [self[f"ensemble_{name}"] for name in self.members]

    @property
    def prior(self) -> list[forms.BoundField]:
        return [self[field] for field in self.priors]

    @property
    def problems(self) -> list[str]:
        """Every error, each with its field's label."""
        parts = (self, *self.weights.forms, *self.ratings.forms, *self.costs.forms, *self.labels.forms)
        labelled = [f"{field.label}: {error}" for part in parts for field in part for error in field.errors]
        return [*map(str, self.non_field_errors()), *labelled]

    def is_valid(self) -> bool:
        return super().is_valid() and all(
            rows.is_valid() for rows in (self.weights, self.ratings, self.costs, self.labels)
        )

    def clean(self) -> dict[str, Any]:
        _refuse_repeats(self.weights)
        _refuse_repeats(self.ratings)
        _refuse_repeats(self.costs)
        _refuse_repeats(self.labels)
        refuse_shared_aliases(self.labels)
        return self.cleaned_data

    def changes(self) -> dict[str, object]:
        given = self.cleaned_data
        changes = {name: value for name, value in given.items() if name in Policy.model_fields}
        lists = {
            name: [*given[name], *(flag for flag in getattr(self.rules, name) if flag not in self.flags)]
            for name in _FLAG_LISTS
        }
        changes |= lists
        if Flag.GUESSED in self.flags:
            changes["review_guesses"] = Flag.GUESSED in given["review_flags"]
            changes["review_flags"] = [flag for flag in lists["review_flags"] if flag != Flag.GUESSED]
        if prior := {name: given[field] for field, name in self.priors.items()}:
            changes["prior"] = {
                name: votes for name, votes in prior.items() if votes not in (None, DEFAULT_PRIOR)
            }
        if self.kind.spec.own_labels:
            changes |= label_changes(self.labels, is_listed=given["is_listed"])
        changes["source_weights"] = self.kept_weights | _mapping(self.weights)
        changes["ratings"] = _mapping(self.ratings)
        changes["error_costs"] = _mapping(self.costs)
        for name in ("max_risk", "second_review_share"):
            if given[name] is None:
                changes[name] = getattr(Policy(), name)
        if weights := {name: given[f"ensemble_{name}"] for name in self.members}:
            changes["ensemble"] = {name: weight for name, weight in weights.items() if weight is not None}
        return changes

    def places(self) -> dict[str, tuple[forms.Form, str | None]]:
        """Where the problems go that name no field of this form."""
        places: dict[str, tuple[forms.Form, str | None]] = {
            f"ratings.{row.cleaned_data['name']}": (row, "name") for row in self.ratings.filled
        }
        places |= {f"error_costs.{row.cleaned_data['name']}": (row, "value") for row in self.costs.filled}
        if self.members and self.cleaned_data["strategy"] == "ensemble":
            places["ensemble"] = (self, self.ensemble[0].name)
        return places


def _entries(mapping: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"name": name, "value": value} for name, value in mapping.items()]


def _mapping(rows: Rows) -> dict[str, Any]:
    return {row.cleaned_data["name"]: row.cleaned_data["value"] for row in rows.filled}


def _refuse_repeats(rows: Rows) -> None:
    seen = set()
    for row in filter(forms.Form.is_valid, rows.filled):
        name = row.cleaned_data["name"]
        if name in seen:
            row.add_error("name", "This is in the list twice.")
        seen.add(name)
