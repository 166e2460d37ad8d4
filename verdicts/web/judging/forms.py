"""The forms for a judge's settings."""

from typing import Any

from django import forms
from django.http import QueryDict

from verdicts.judges.settings import JudgeSettings, judges_of
from verdicts.kinds.forms import LongText
from verdicts.models import Project
from verdicts.usecases.judging.choosing import judge_settings, roster
from verdicts.web.wording import words

_FIELDS: dict[Any, type[forms.Field]] = {
    int: forms.IntegerField,
    float: forms.FloatField,
    bool: forms.BooleanField,
}
_ITEMS_READ_FOR_FIELDS = 50


class JudgeForm(forms.Form):
    """It has the plain options of every judge that serves the project's kind."""

    def __init__(self, project: Project, data: QueryDict | None) -> None:
        super().__init__(data, initial=judge_settings(project).model_dump())
        for name in {name: None for judge in judges_of(project.kind).values() for name in judge.options}:
            field = JudgeSettings.model_fields[name]
            self.fields[name] = _FIELDS[field.annotation](
                label=words(name), help_text=field.description or "", required=field.annotation is not bool
            )

    @property
    def settings(self) -> dict[str, Any]:
        return self.cleaned_data

    @property
    def places(self) -> dict[str, tuple[forms.Form, str | None]]:
        """Where a refusal is shown, for the settings that have no field of their own name."""
        return {}


def _compared(label: str) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.TextInput({"list": "field-names"}))


class RubricForm(JudgeForm):
    instruction = LongText(
        label="Instruction",
        rows=6,
        help_text="Say what to judge and how. The labels and the item’s text and fields are added for you.",
    )
    models = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    first_field, second_field = _compared("First field"), _compared("Second field")
    on_arrival = forms.BooleanField(required=False)

    def __init__(self, project: Project, data: QueryDict | None) -> None:
        super().__init__(project, data)
        saved, rules, self.roster = judge_settings(project), project.policy.rules, roster()
        self.fields["max_tokens"].label = "Longest reply"
        self.fields["max_tokens"].help_text = "In tokens. A reasoning model needs several thousand."
        # One that the operator has withdrawn stays in sight until the lead takes it off.
        self.fields["models"].choices = [  # type: ignore[attr-defined]
            (name, name if name in self.roster.members else f"{name} (no longer on offer)")
            for name in dict.fromkeys((*self.roster.members, *saved.models))
        ]
        self.labels = dict.fromkeys(rules.labels or (), "")
        known = project.labels
        self.labels |= {known.named(name) or name: text for name, text in rules.label_descriptions.items()}
        pairs = [(known.named(one), known.named(other)) for one, other in saved.swapped_labels.items()]
        becomes = dict(pairs) | {other: one for one, other in pairs}
        self._swaps = {f"swap_{place}": label for place, label in enumerate(rules.labels or ())}
        for name, label in self._swaps.items():
            choices = [("", "Choose…"), *((each, each) for each in rules.labels or ())]
            self.fields[name] = forms.ChoiceField(
                label=f"“{label}” changes places with",
                choices=choices,
                required=False,
                initial=becomes.get(label),
            )
        self.initial.update(zip(("first_field", "second_field"), saved.compared_fields, strict=False))
        newest = project.cases.order_by("-pk").values_list("fields", flat=True)[:_ITEMS_READ_FOR_FIELDS]
        self.field_names = list({name: None for fields in newest for name in fields})

    @property
    def swaps(self) -> list[forms.BoundField]:
        return [self[name] for name in self._swaps]

    @property
    def compares(self) -> bool:
        return any(field.value() for field in (self["first_field"], self["second_field"], *self.swaps))

    @property
    def settings(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        compared = [name for each in ("first_field", "second_field") if (name := given.pop(each))]
        swapped = {label: other for name, label in self._swaps.items() if (other := given.pop(name))}
        return given | {"compared_fields": compared, "swapped_labels": swapped}

    @property
    def places(self) -> dict[str, tuple[forms.Form, str | None]]:
        return {
            "compared_fields": (self, "second_field"),
            "swapped_labels": (self, next(iter(self._swaps), None)),
        }
