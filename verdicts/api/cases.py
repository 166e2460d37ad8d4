from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.limits import MAX_REQUEST_CASES
from aggregation.parsing.case import ForAJudge, case_shape, parse_case, parse_each
from aggregation.parsing.scores import LabelOrder
from verdicts.api.aggregate import ReadingOptions
from verdicts.api.base import ProjectView
from verdicts.api.case_serializers import (
    SHOWN_RELATIONS,
    CaseDetailSerializer,
    CasePageSerializer,
    HistoryOption,
    HistoryPageSerializer,
    ReceiptSerializer,
)
from verdicts.api.schema import operation
from verdicts.http import export_response
from verdicts.models import Case, attach_results
from verdicts.usecases.exporting import FORMATS
from verdicts.usecases.operating.deleting import delete_case
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.search import CaseFilter, is_a_filter
from verdicts.usecases.review.history import fill_in, history_of
from verdicts.usecases.store.ingest import ingest

FILTERS = [
    OpenApiParameter(
        name,
        description=each.extra.get("help_text", ""),
        enum=[value for value, _ in each.extra.get("choices", ())] or None,
    )
    for name, each in CaseFilter.base_filters.items()
]


_Case: Any = case_shape()


class OneOrMoreCases(RootModel[_Case | list[_Case]]):
    """One case, or a list of at most 5,000."""


class IngestOptions(ReadingOptions):
    replace = serializers.BooleanField(default=False, help_text="Make each case exactly what is sent.")


class Paging(serializers.Serializer[None]):
    cursor = serializers.IntegerField(default=0, min_value=0, max_value=2**62, help_text="Taken from `next`.")
    page_size = serializers.IntegerField(default=50, min_value=1, max_value=1000)


class CasesView(ProjectView):
    needs = {"GET": Action.READ, "POST": Action.INGEST}

    @operation("list_cases", {200: CasePageSerializer}, query=[*FILTERS, Paging])
    def get(self, request: Request, slug: str) -> Response:
        """Cases in the order in which they first arrived. Following `next` never skips or repeats one.

        `metadata.FIELD=VALUE` filters by a field of the metadata.
        """
        if "page" in request.query_params:
            raise InvalidInput.at("page", "is not a parameter; follow the link in `next`")
        paging = self.parameters(Paging, also=CaseFilter.base_filters)
        size = paging["page_size"]
        # Given a range, even one from 0, SQLite walks it instead of going straight to a search's hits.
        after = {"pk__gt": paging["cursor"]} if paging["cursor"] else {}
        rest = filtered_cases(self).filter(**after).select_related(*SHOWN_RELATIONS)
        found = list(rest.order_by("pk")[: size + 1])
        cases, link = found[:size], self.link_from(found[size - 1].pk) if len(found) > size else None
        attach_results(cases)
        return Response(CasePageSerializer({"results": cases, "next": link}, context=self.context).data)

    @operation(
        "send_cases", {202: ReceiptSerializer}, body=OneOrMoreCases, query=[IngestOptions], refusals=[409]
    )
    def post(self, request: Request, slug: str) -> Response:
        """Store cases, all or nothing. A 202 means stored for good; results follow. Sending again is safe."""
        options = self.parameters(IngestOptions)
        with _as_list(self.body) as sent:
            cases = _parse_all(sent, options.get("label_order"), self.project.for_its_judge)
            receipt = ingest(project=self.project, cases=cases, by=self.user, replace=options["replace"])
        return Response(ReceiptSerializer(receipt, context=self.context).data, 202)


class ExportView(ProjectView):
    needs = {"GET": Action.READ}

    @operation(
        "export_cases",
        {(200, each.content_type.partition(";")[0]): OpenApiTypes.BINARY for each in FORMATS.values()},
        query=[OpenApiParameter("extension", enum=list(FORMATS), location="path"), *FILTERS],
    )
    def get(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """Stream the cases that match the filters, with their results and reviews."""
        self.parameters(serializers.Serializer, also=CaseFilter.base_filters)
        return export_response(request, self.project, filtered_cases(self), extension, self.user)


class CaseView(ProjectView):
    needs = {"GET": Action.READ, "DELETE": Action.MANAGE}

    @operation("get_case", {200: CaseDetailSerializer}, query=[HistoryOption])
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A case with its judgments and history."""
        context = self.context | self.checked(HistoryOption, request.query_params)
        return Response(CaseDetailSerializer(self.case(pk), context=context).data)

    @operation("delete_case", {204: None}, refusals=[409])
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a case for good, with its reviews, history and media. A published one is a 409."""
        delete_case(case=self.case(pk), by=self.user)
        return Response(status=204)


class HistoryPaging(Paging):
    page_size = serializers.IntegerField(default=20, min_value=1, max_value=100)


class HistoryView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("get_history", {200: HistoryPageSerializer}, query=[HistoryPaging])
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A case's history a page at a time, oldest first."""
        case, paging = self.case(pk), self.parameters(HistoryPaging)
        history, end = history_of(case, self.context["sight"]), paging["cursor"] + paging["page_size"]
        entries = history[paging["cursor"] : end]
        fill_in(case, entries, with_replaced=True)
        link = self.link_from(end) if end < len(history) else None
        return Response(HistoryPageSerializer({"results": entries, "next": link}).data)


def filtered_cases(view: ProjectView) -> QuerySet[Case]:
    if not any(map(is_a_filter, view.request.query_params)):
        # Building the filters' form takes longer than the query.
        return view.project.cases.defer("search_text")
    search = CaseFilter(view.request.query_params, project=view.project, viewer=view.user)
    if not search.is_valid():
        raise serializers.ValidationError(search.errors)
    cases: QuerySet[Case] = search.qs
    return cases


@contextmanager
def _as_list(body: Any) -> Iterator[list[Any]]:
    """A lone case is handled as a list of one, but its errors' paths do not start with `[0]`."""
    try:
        yield body if isinstance(body, list) else [body]
    except InvalidInput as error:
        if isinstance(body, list):
            raise
        moved = (
            replace(each, path=each.path.removeprefix("[0]").removeprefix(".")) for each in error.problems
        )
        raise type(error)(moved) from None


def _parse_all(sent: list[Any], order: LabelOrder | None, judge: ForAJudge | None) -> list[values.Case]:
    if len(sent) > MAX_REQUEST_CASES:
        raise InvalidInput.at(
            "", f"the request has {len(sent):,} cases, and the limit is {MAX_REQUEST_CASES:,}"
        )
    return parse_each(sent, lambda data: parse_case(data, label_order=order, judge=judge))
