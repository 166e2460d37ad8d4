"""Stored judgments. A judge can fill in a missing label. Otherwise replacing one keeps the old row."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

from django.apps import apps
from django.db import models
from django.db.models import Q

from aggregation import cases as values
from aggregation.frozen import maker_of
from aggregation.labels import NLILabel, Verdict
from aggregation.limits import MAX_NAME_LENGTH
from verdicts.kinds import KINDS
from verdicts.models.bulk import read_rows
from verdicts.models.cases import Case
from verdicts.models.fields import JSONTextField

CURRENT = Q(replaced_in__isnull=True)

_NLI_LABELS = {label.value: label for label in NLILabel}
_evidence, _frame = maker_of(values.Evidence), maker_of(values.Frame)
_candidate, _vote = maker_of(values.Candidate), maker_of(values.Vote)


class JudgmentQuerySet(models.QuerySet[Any]):
    def current(self) -> Self:
        return self.filter(CURRENT)

    def with_values(self, *names: str) -> Iterator[tuple[tuple[Any, ...], values.Judgment]]:
        """The fields `names` of each row, and its value, without the cost of a model instance."""
        split, value_from = len(names), self.model.value_from
        for row in read_rows(self, (*names, *self.model.VALUE_FIELDS)):
            yield row[:split], value_from(row[split:])


class Judgment(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    key = models.CharField(max_length=MAX_NAME_LENGTH)
    position = models.PositiveIntegerField()
    added_in = models.PositiveIntegerField(help_text="The case's revision.")
    replaced_in = models.PositiveIntegerField(null=True, help_text="The case's revision.")
    source = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    metadata = JSONTextField(default=dict)

    objects = JudgmentQuerySet.as_manager()

    # The fields that the row shares with its value in `aggregation`, in that value's order.
    VALUE_FIELDS: ClassVar[tuple[str, ...]]

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["case", "key"], condition=CURRENT, name="one_%(class)s_per_key")
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def value(self) -> values.Judgment:
        return self.value_from([getattr(self, name) for name in self.VALUE_FIELDS])

    @staticmethod
    def value_from(row: Sequence[Any]) -> values.Judgment:
        raise NotImplementedError


class Evidence(Judgment):
    case = models.ForeignKey(Case, models.CASCADE, related_name="evidence")
    # Null until a judge has read it.
    label = models.CharField(  # noqa: DJ001
        max_length=16, null=True, choices=[(each.value, each.value) for each in NLILabel]
    )
    confidence = models.FloatField(null=True)
    scores = JSONTextField(null=True)
    published_at = models.DateTimeField(null=True)
    url = models.TextField(blank=True)
    text = models.TextField(blank=True)

    VALUE_FIELDS = tuple(values.Evidence.__dataclass_fields__)

    class Meta(Judgment.Meta):
        verbose_name_plural = "evidence"

    @staticmethod
    def value_from(row: Sequence[Any]) -> values.Evidence:
        return _evidence(_NLI_LABELS.get(row[0]), *row[1:])


class Frame(Judgment):
    case = models.ForeignKey(Case, models.CASCADE, related_name="frames")
    # Null, as in the value, for a frame whose detector failed.
    label = models.CharField(max_length=16, null=True, choices=[(each.value, each.value) for each in Verdict])  # noqa: DJ001
    confidence = models.FloatField(null=True)
    score = models.FloatField(null=True)
    index = models.PositiveBigIntegerField(null=True)
    time = models.FloatField(null=True)
    error = models.TextField(blank=True)
    indicators = JSONTextField(default=list)
    recommendations = JSONTextField(default=list)
    reasoning = models.TextField(blank=True)
    image_url = models.TextField(blank=True)

    VALUE_FIELDS = tuple(values.Frame.__dataclass_fields__)

    @staticmethod
    def value_from(row: Sequence[Any]) -> values.Frame:
        label, confidence, score, index, time, indicators, recommendations, *rest = row
        verdict = Verdict(label) if label else None
        return _frame(
            verdict, confidence, score, index, time, tuple(indicators), tuple(recommendations), *rest
        )


class Candidate(Judgment):
    case = models.ForeignKey(Case, models.CASCADE, related_name="candidates")
    score = models.FloatField(null=True)
    tokens = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(null=True)
    finish_reason = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    # Null, as in the value, when the answer has to be found in the text.
    answer = models.TextField(null=True)  # noqa: DJ001
    text = models.TextField(blank=True)

    VALUE_FIELDS = tuple(values.Candidate.__dataclass_fields__)

    @staticmethod
    def value_from(row: Sequence[Any]) -> values.Candidate:
        return _candidate(*row)


class Vote(Judgment):
    case = models.ForeignKey(Case, models.CASCADE, related_name="votes")
    label = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    confidence = models.FloatField(null=True)
    scores = JSONTextField(null=True)
    error = models.TextField(blank=True)
    reasoning = models.TextField(blank=True)

    VALUE_FIELDS = tuple(values.Vote.__dataclass_fields__)

    @staticmethod
    def value_from(row: Sequence[Any]) -> values.Vote:
        return _vote(*row)


_TABLES = {kind: apps.get_registered_model("verdicts", each.table) for kind, each in KINDS.items()}


def judgment_model(kind: str) -> type[Any]:
    return _TABLES[kind]
