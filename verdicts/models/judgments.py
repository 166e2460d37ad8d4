"""Stored judgments. A judge can fill in a missing label. Otherwise replacing one keeps the old row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, ClassVar, Self

from django.apps import apps
from django.db import models
from django.db.models import Q

from aggregation import cases as values
from aggregation.frozen import maker_of
from aggregation.labels import NLILabel, Verdict
from aggregation.limits import MAX_NAME_LENGTH
from verdicts.kinds import KINDS
from verdicts.models.bulk import read_columns
from verdicts.models.cases import Case
from verdicts.models.fields import JSONTextField

CURRENT = Q(replaced_in__isnull=True)
_maker_of: Callable[[Any], Callable[..., Any]] = cache(maker_of)


class JudgmentQuerySet(models.QuerySet[Any]):
    def current(self) -> Self:
        return self.filter(CURRENT)

    def with_values(self, *names: str) -> Iterator[tuple[tuple[Any, ...], values.Judgment]]:
        """The fields `names` of each row, and its value, without the cost of a model instance."""
        columns = read_columns(self, (*names, *self.model.VALUE_FIELDS))
        asked, own = columns[: len(names)], columns[len(names) :]
        return zip(zip(*asked, strict=True), self.model.values_from(own), strict=True)


class Judgment(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="+")
    key = models.CharField(max_length=MAX_NAME_LENGTH)
    position = models.PositiveIntegerField()
    added_in = models.PositiveIntegerField(help_text="The case's revision.")
    replaced_in = models.PositiveIntegerField(null=True, help_text="The case's revision.")
    source = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    metadata = JSONTextField(default=dict)

    objects = JudgmentQuerySet.as_manager()

    # Its value in `aggregation`, whose fields it has too, and how to read those that the two hold differently.
    VALUE: ClassVar[type[values.Judgment]]
    VALUE_FIELDS: ClassVar[tuple[str, ...]]
    READERS: ClassVar[dict[str, Callable[[Any], Any]]] = {}

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(fields=["case", "key"], condition=CURRENT, name="one_%(class)s_per_key")
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def value(self) -> values.Judgment:
        return next(self.values_from([[getattr(self, name)] for name in self.VALUE_FIELDS]))

    @classmethod
    def values_from(cls, columns: Sequence[Iterable[Any]]) -> Iterator[values.Judgment]:
        named = zip(cls.VALUE_FIELDS, columns, strict=True)
        read = (map(cls.READERS[name], column) if name in cls.READERS else column for name, column in named)
        return map(_maker_of(cls.VALUE), *read)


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

    VALUE = values.Evidence
    VALUE_FIELDS = tuple(VALUE.__dataclass_fields__)
    READERS = {"label": {each.value: each for each in NLILabel}.get}

    class Meta(Judgment.Meta):
        verbose_name_plural = "evidence"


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

    VALUE = values.Frame
    VALUE_FIELDS = tuple(VALUE.__dataclass_fields__)
    READERS = {
        "label": {each.value: each for each in Verdict}.get,
        "indicators": tuple,
        "recommendations": tuple,
    }


class Candidate(Judgment):
    case = models.ForeignKey(Case, models.CASCADE, related_name="candidates")
    score = models.FloatField(null=True)
    tokens = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(null=True)
    finish_reason = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    # Null, as in the value, when the answer has to be found in the text.
    answer = models.TextField(null=True)  # noqa: DJ001
    text = models.TextField(blank=True)

    VALUE = values.Candidate
    VALUE_FIELDS = tuple(VALUE.__dataclass_fields__)


class Vote(Judgment):
    case = models.ForeignKey(Case, models.CASCADE, related_name="votes")
    label = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    confidence = models.FloatField(null=True)
    scores = JSONTextField(null=True)
    error = models.TextField(blank=True)
    reasoning = models.TextField(blank=True)

    VALUE = values.Vote
    VALUE_FIELDS = tuple(VALUE.__dataclass_fields__)


_TABLES = {kind: apps.get_registered_model("verdicts", each.table) for kind, each in KINDS.items()}


def judgment_model(kind: str) -> type[Any]:
    return _TABLES[kind]
