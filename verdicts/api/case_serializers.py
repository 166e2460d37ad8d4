"""Stored cases as the API shows them."""

from functools import cache, cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from pydantic import RootModel
from rest_framework import serializers

from aggregation import result
from aggregation.labels import Kind
from aggregation.parsing.case import list_names
from aggregation.parsing.writing import judgment_to_json
from verdicts.api.base import address
from verdicts.models import Case, EventKind, Judging, Review, Status
from verdicts.usecases.fact_checking.duplicates import duplicate_of
from verdicts.usecases.review.history import RESULT, REVIEW, fill_in, history_of
from verdicts.usecases.store.analysts_evidence import SOURCES, STANCES
from verdicts.usecases.store.case_values import load_value
from verdicts.usecases.store.ingest import Receipt
from verdicts.usecases.store.resend_rules import Effect, Post


class CaseResult(RootModel[result.Result]):
    """A case's verdict, with how it was reached."""


@extend_schema_field(CaseResult)  # type: ignore[arg-type]
class ResultField(serializers.JSONField):
    pass


class CaseLink(serializers.URLField):
    """An absolute URL of the case at `source`, by the name of its route."""

    def __init__(self, route: str, **kwargs: Any) -> None:
        super().__init__(read_only=True, **kwargs)
        self.route = route

    @cached_property
    def _start(self) -> str:
        # Reversed once, since a reply may list thousands of cases.
        return address(self.context, self.route, 0).removesuffix("0/")

    def to_representation(self, value: Any) -> str:
        return f"{self._start}{value}/"


class OptionalText(serializers.CharField):
    """Null where the column is empty."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_null=True, **kwargs)

    def to_representation(self, value: Any) -> Any:
        return value or None


class ReviewSerializer(serializers.Serializer[Review]):
    verdict = OptionalText()
    typed = OptionalText(help_text="The answer as it was typed, if `verdict` spells it as the result does.")
    rating = OptionalText()
    note = serializers.CharField()
    overrules = serializers.BooleanField()
    by = serializers.CharField(source="author")
    at = serializers.DateTimeField(source="created_at")


class LeaseSerializer(serializers.Serializer[Case]):
    by = serializers.CharField(source="lease_holder")
    expires_at = serializers.DateTimeField(source="lease_expires_at")

    def get_attribute(self, instance: Case) -> Case | None:
        return instance if instance.is_leased else None


# What a list fetches with its cases, so that showing them takes no more queries.
SHOWN_RELATIONS = ("review__by", "assignee", "lease_holder")


class CaseSerializer(serializers.Serializer[Case]):
    id = serializers.CharField(source="external_id", help_text="The sender's id.")
    url = CaseLink("api-case", source="pk")
    page = CaseLink("case", source="pk", help_text="The case in a browser.")
    status = serializers.ChoiceField(Status.choices)
    revision = serializers.IntegerField()
    text = serializers.CharField()
    gold = OptionalText()
    media_url = OptionalText()
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.CharField(), required=False, source="absent", help_text="An item's named texts."
    )
    answer_type = serializers.CharField()
    metadata = serializers.DictField()
    result = ResultField(source="latest_result.data", allow_null=True)
    failure = OptionalText(source="latest_result.failure", help_text="Why aggregation failed, if it did.")
    policy_version = serializers.IntegerField(source="latest_result.policy.version", allow_null=True)
    final_verdict = serializers.CharField(source="full_verdict", allow_null=True)
    review_reasons = serializers.ListField(
        child=serializers.CharField(), help_text="Why it waits for a person."
    )
    review = ReviewSerializer(allow_null=True, help_text="The decision that stands.")
    assignee = serializers.CharField(allow_null=True)
    lease = LeaseSerializer(allow_null=True)
    priority = serializers.FloatField(allow_null=True, help_text="From `priority_field`, while it waits.")
    deadline = serializers.DateTimeField(allow_null=True, help_text="While it waits for a review.")
    is_overdue = serializers.BooleanField()
    urgency_problem = OptionalText(
        help_text="Why its priority or its deadline cannot be read, if one cannot."
    )
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField()

    def to_representation(self, instance: Case) -> dict[str, Any]:
        shown = super().to_representation(self.context["sight"].shown(instance))
        return shown | {"fields": instance.fields} if self.context["project"].spec.has_fields else shown


class EntrySerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField([RESULT, REVIEW, *EventKind.values])
    at = serializers.DateTimeField()
    revision = serializers.IntegerField()
    by = serializers.CharField(allow_null=True)
    note = serializers.CharField()
    details = serializers.DictField()


@cache
def _judgment_field(kind: Kind) -> Any:
    shape: type = kind.spec.shape
    return extend_schema_field(shape)(type("JudgmentField", (serializers.JSONField,), {}))


class JudgingSerializer(serializers.Serializer[Judging]):
    step = serializers.CharField()
    progress = serializers.FloatField(help_text="From 0 to 1.")
    setback = OptionalText(help_text="Why the last attempt failed, while another is to come.")


class CaseDetailSerializer(CaseSerializer):
    """A case with its history, and its kind's list of judgments."""

    history = EntrySerializer(many=True, read_only=True, source="absent")
    history_length = serializers.IntegerField(
        read_only=True, source="absent", help_text="How many entries the whole history has."
    )
    last_review = serializers.IntegerField(
        read_only=True,
        source="absent",
        help_text="The id of its newest review, or 0. Send it back with a review.",
    )
    judging = JudgingSerializer(allow_null=True, read_only=True, help_text="While a built-in judge has it.")
    added_sources = serializers.DictField(
        child=serializers.DictField(),
        required=False,
        source="absent",
        help_text="Those of a claim's analysts, by key.",
    )
    stances = serializers.DictField(
        child=serializers.DictField(),
        required=False,
        source="absent",
        help_text="The `label` that an analyst gave a claim's passage or added source, and `by` whom, by key.",
    )
    duplicate_of = serializers.CharField(
        allow_null=True,
        required=False,
        read_only=True,
        source="absent",
        help_text="The id of a claim's original.",
    )

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            name: serializers.ListField(child=_judgment_field(kind)(), required=False, source="absent")
            for name, kind in list_names().items()
        }

    def to_representation(self, instance: Case) -> dict[str, Any]:
        judgments = [judgment_to_json(judgment) for judgment in load_value(instance).judgments]
        # Read first: a review that comes in meanwhile must not count as seen. The history may leave some out.
        last_review = max(instance.reviews.values_list("pk", flat=True), default=0)
        history = history_of(instance, self.context["sight"])
        entries = history[max(len(history) - self.context.get("history", len(history)), 0) :]
        fill_in(instance, entries, with_replaced=True)
        return super().to_representation(instance) | {
            "history": EntrySerializer(entries, many=True).data,
            "history_length": len(history),
            "last_review": last_review,
            instance.project.spec.list_name: judgments,
            **(self._fact_checking(instance) if instance.project.desk_kind.is_fact_checked else {}),
        }

    def _fact_checking(self, case: Case) -> dict[str, Any]:
        mark = duplicate_of(case, self.context["sight"])
        return {
            "added_sources": case.edits.get(SOURCES, {}),
            "stances": case.edits.get(STANCES, {}),
            "duplicate_of": mark and mark.original,
        }


class HistoryOption(serializers.Serializer[None]):
    history = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="Give only this many of the newest entries of the history. Each result in it is whole, so "
        "ask for few if you send a case in many parts.",
    )


class HistoryPageSerializer(serializers.Serializer[dict[str, Any]]):
    results = EntrySerializer(many=True)
    next = serializers.URLField(allow_null=True)


class CasePageSerializer(serializers.Serializer[dict[str, Any]]):
    results = CaseSerializer(many=True)
    next = serializers.URLField(allow_null=True)


class JudgmentCountsSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    replaced = serializers.IntegerField()


class CaseCountsSerializer(JudgmentCountsSerializer):
    updated = serializers.IntegerField(help_text="Stored cases that got new judgments, gold or metadata.")


class CountsSerializer(serializers.Serializer[Receipt]):
    cases = CaseCountsSerializer()
    judgments = JudgmentCountsSerializer()


class PostSerializer(serializers.Serializer[Post]):
    id = serializers.CharField(source="case.external_id")
    url = CaseLink("api-case", source="case.pk")
    page = CaseLink("case", source="case.pk")
    outcome = serializers.ChoiceField([outcome.value for outcome in Effect])
    revision = serializers.IntegerField()

    def to_representation(self, instance: Post) -> dict[str, Any]:
        """By hand, since going through the fields would take a tenth of a large request's time."""
        case, link = instance.case, self.fields
        return {
            "id": case.external_id,
            "url": link["url"].to_representation(case.pk),
            "page": link["page"].to_representation(case.pk),
            "outcome": instance.outcome.value,
            "revision": instance.revision,
        }


class ReceiptSerializer(serializers.Serializer[Receipt]):
    counts = CountsSerializer(source="*")
    cases = PostSerializer(source="posts", many=True, help_text="One for each case that was sent, in order.")
