"""Signing off a batch."""

import json
from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from verdicts.api.base import ProjectView, TextField, address, found
from verdicts.api.cases import FILTERS
from verdicts.api.schema import operation
from verdicts.http import download_response
from verdicts.models import SignOff, SignOffState
from verdicts.usecases.exporting import FORMATS
from verdicts.usecases.people.access import Action
from verdicts.usecases.signing.record import EXTENSIONS, Record, record_of, verdicts_file
from verdicts.usecases.signing.starting import abandon, give_up_on, start_sign_off


class TermsSerializer(serializers.Serializer[None]):
    """Any other field, here or in the query, is one of the list's filters."""

    max_error = serializers.FloatField(
        help_text="The share of the final verdicts that may be wrong, as in 0.05."
    )
    confidence = serializers.FloatField(default=0.9)
    filters = serializers.DictField(required=False, help_text="The list's filters, which pick the batch.")


class UndecidableSerializer(serializers.Serializer[None]):
    id = TextField(trim_whitespace=False, help_text="The sender's id of a case that the sign-off waits for.")


class SignOffSerializer(serializers.Serializer[SignOff]):
    url = serializers.SerializerMethodField()
    page = serializers.SerializerMethodField()
    state = serializers.ChoiceField(SignOffState.choices)
    max_error = serializers.FloatField()
    confidence = serializers.FloatField()
    error_bound = serializers.FloatField(
        help_text="At most this share of the batch's final verdicts is wrong."
    )
    cases = serializers.IntegerField(help_text="In the batch now.")
    left = serializers.IntegerField(help_text="Changed or deleted meanwhile, and so no longer in the batch.")
    labelled = serializers.IntegerField(help_text="Had a decision or gold from the start.")
    reviewed = serializers.IntegerField(help_text="Since the start.")
    filters = serializers.DictField()
    earlier_attempts = serializers.IntegerField()
    by = serializers.CharField()
    created_at = serializers.DateTimeField()
    closed_at = serializers.DateTimeField(allow_null=True)
    reason = serializers.CharField(help_text="Why it was abandoned.")

    def get_url(self, sign_off: SignOff) -> str:
        return address(self.context, "api-sign-off", sign_off.pk)

    def get_page(self, sign_off: SignOff) -> str:
        return address(self.context, "sign-off", sign_off.pk)


class ForecastSerializer(serializers.Serializer[Any]):
    reviews = serializers.ListField(child=serializers.IntegerField(), help_text="A likely range.")
    minutes = serializers.ListField(child=serializers.IntegerField())


class FindingsSerializer(serializers.Serializer[Record]):
    reviews = serializers.DictField(
        child=serializers.IntegerField(), help_text="By why each case was called."
    )
    errors = serializers.DictField(
        child=serializers.IntegerField(), help_text="Found and mended, by the same."
    )  # type: ignore[assignment]
    undecidable = serializers.IntegerField()
    reviewers = serializers.DictField(child=serializers.IntegerField())
    seed = serializers.CharField(allow_null=True, help_text="Null while it is open.")
    sample = serializers.ListField(child=serializers.CharField(), help_text="Ids, once it is closed.")
    to_go = ForecastSerializer(source="forecast", allow_null=True)


class RecordSerializer(SignOffSerializer, FindingsSerializer):
    """A sign-off, with what it has found."""


class SignOffListSerializer(serializers.Serializer[Any]):
    results = SignOffSerializer(many=True)


class _View(ProjectView):
    needs = {"GET": Action.READ}

    def sign_off(self, pk: int) -> SignOff:
        return found(self.project.sign_offs.filter(pk=pk), "There is no such sign-off.")

    def answer(self, pk: int, status: int = 200) -> Response:
        sign_off = self.sign_off(pk)
        shown = SignOffSerializer(sign_off, context=self.context).data
        return Response(shown | FindingsSerializer(record_of(sign_off)).data, status)


class SignOffsView(_View):
    needs = {"GET": Action.READ, "POST": Action.MANAGE}

    @operation("list_sign_offs", {200: SignOffListSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """The project's sign-offs, the newest first."""
        results = self.project.sign_offs.select_related("by").order_by("-pk")
        return Response(SignOffListSerializer({"results": results}, context=self.context).data)

    @operation("start_sign_off", {201: RecordSerializer}, body=TermsSerializer, query=FILTERS, refusals=[409])
    def post(self, request: Request, slug: str) -> Response:
        """Fix a batch and a limit. `queue/next/` then serves what has to be reviewed. One is open at a time."""
        terms = self.checked(TermsSerializer, self.body)
        beside = {name: each for name, each in self.body.items() if name not in TermsSerializer().fields}
        given = request.query_params.dict() | terms.pop("filters", {}) | beside
        filters = {name: each if isinstance(each, str) else json.dumps(each) for name, each in given.items()}
        return self.answer(
            start_sign_off(project=self.project, filters=filters, by=self.user, **terms).pk, 201
        )


class SignOffView(_View):
    @operation("get_sign_off", {200: RecordSerializer})
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Its progress, or its record."""
        return self.answer(pk)


class AbandonView(_View):
    needs = {"POST": Action.MANAGE}

    @operation("abandon_sign_off", {200: RecordSerializer}, refusals=[409])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Stop it. Its reviews stay. If its sample had begun, another attempt on these cases takes more reviews."""
        abandon(sign_off=self.sign_off(pk), by=self.user)
        return self.answer(pk)


class UndecidableView(_View):
    needs = {"POST": Action.MANAGE}

    @operation("give_up_on_case", {200: RecordSerializer}, body=UndecidableSerializer, refusals=[409])
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Say that nobody can decide one of its cases, which then counts as wrong."""
        sign_off, named = self.sign_off(pk), self.checked(UndecidableSerializer, self.body)["id"]
        case = found(self.project.cases.filter(external_id=named), "There is no case with that id.")
        give_up_on(sign_off=sign_off, case=case, by=self.user)
        return self.answer(pk)


class VerdictsView(_View):
    @operation(
        "export_sign_off",
        {(200, FORMATS[each].content_type.partition(";")[0]): OpenApiTypes.BINARY for each in EXTENSIONS},
        query=[OpenApiParameter("extension", enum=list(EXTENSIONS), location="path")],
        refusals=[409],
    )
    def get(self, request: Request, slug: str, pk: int, extension: str) -> StreamingHttpResponse:
        """The verdicts as they were signed, whatever has become of the cases since."""
        chunks = verdicts_file(self.sign_off(pk), extension, self.user)
        return download_response(chunks, f"{slug}-sign-off-{pk}", FORMATS[extension])


routes = [
    path("sign-offs/", SignOffsView.as_view(), name="api-sign-offs"),
    path("sign-offs/<int:pk>/", SignOffView.as_view(), name="api-sign-off"),
    path("sign-offs/<int:pk>/abandon/", AbandonView.as_view(), name="api-abandon-sign-off"),
    path("sign-offs/<int:pk>/undecidable/", UndecidableView.as_view(), name="api-undecidable"),
    path("sign-offs/<int:pk>/verdicts.<slug:extension>", VerdictsView.as_view(), name="api-signed-verdicts"),
]
