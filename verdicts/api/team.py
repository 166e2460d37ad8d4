"""The team's figures, and the caller's inbox."""

from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path, reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from verdicts.api.base import DeskView, ProjectView
from verdicts.api.cases import Paging
from verdicts.api.schema import operation
from verdicts.http import origin, team_response
from verdicts.models import Notice, NoticeKind
from verdicts.usecases.exporting import FORMATS
from verdicts.usecases.people.access import Action
from verdicts.usecases.review.inbox import assignments_of, clear_notices, notices_of
from verdicts.usecases.team.figures import MOST_WEEKS, USUAL_WEEKS, team_figures
from verdicts.usecases.team.sheet import WRITERS


class Span(serializers.Serializer[None]):
    weeks = serializers.IntegerField(
        default=USUAL_WEEKS, min_value=1, max_value=MOST_WEEKS, help_text="How many, this one included."
    )


class EstimateSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True, help_text="Of the 95% interval.")
    high = serializers.FloatField(allow_null=True)
    count = serializers.IntegerField(help_text="How many reviews it rests on.")


class TeamRowSerializer(serializers.Serializer[Any]):
    week = serializers.DateField(allow_null=True, help_text="Its Monday, in UTC. Null in the totals.")
    person = serializers.CharField()
    decided = serializers.IntegerField()
    median_seconds = EstimateSerializer()
    kappa = EstimateSerializer(help_text="Against the other of two blind reviews.")
    accuracy = EstimateSerializer(help_text="On gold.")


class TeamSerializer(serializers.Serializer[Any]):
    since = serializers.DateField()
    totals = TeamRowSerializer(many=True)
    weeks = TeamRowSerializer(many=True)


class TeamView(ProjectView):
    needs = {"GET": Action.MANAGE}

    @operation("get_team", {200: TeamSerializer}, query=[Span])
    def get(self, request: Request, slug: str) -> Response:
        """Each reviewer's figures, by week and in total."""
        return Response(TeamSerializer(team_figures(project=self.project, **self.parameters(Span))).data)


class TeamSheetView(ProjectView):
    needs = {"GET": Action.MANAGE}

    @operation(
        "export_team",
        {(200, FORMATS[name].content_type.partition(";")[0]): OpenApiTypes.BINARY for name in WRITERS},
        query=[OpenApiParameter("extension", enum=list(WRITERS), location="path"), Span],
    )
    def get(self, request: Request, slug: str, extension: str) -> StreamingHttpResponse:
        """The same figures as a spreadsheet, with a row for each week and person."""
        return team_response(self.project, format=extension, **self.parameters(Span))


class AssignedSerializer(serializers.Serializer[Any]):
    project = serializers.CharField(source="project.slug")
    cases = serializers.IntegerField()


class NoticeSerializer(serializers.Serializer[Notice]):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(NoticeKind.choices)
    project = serializers.CharField(source="case.project.slug")
    case = serializers.CharField(source="case.external_id")
    url = serializers.SerializerMethodField(help_text="The case's.")
    by = serializers.CharField(source="author")
    at = serializers.DateTimeField(source="created_at")
    note = serializers.CharField(source="text")

    def get_url(self, notice: Notice) -> str:
        return str(self.context["origin"]) + reverse(
            "api-case", args=[notice.case.project.slug, notice.case_id]
        )


class InboxSerializer(serializers.Serializer[Any]):
    assigned = AssignedSerializer(many=True, help_text="How many cases wait for you in each project.")
    results = NoticeSerializer(many=True)
    next = serializers.URLField(allow_null=True)


class InboxView(DeskView):
    @operation("get_inbox", {200: InboxSerializer}, query=[Paging], in_a_project=False)
    def get(self, request: Request) -> Response:
        """The caller's assignments, then mentions of them and their reversed decisions, in order of arrival."""
        paging = self.parameters(Paging)
        size = paging["page_size"]
        found = list(notices_of(self.user).filter(pk__gt=paging["cursor"]).order_by("pk")[: size + 1])
        link = self.link_from(found[size - 1].pk) if len(found) > size else None
        inbox = {"assigned": assignments_of(self.user), "results": found[:size], "next": link}
        return Response(InboxSerializer(inbox, context={"origin": origin(request)}).data)


class ClearingSerializer(serializers.Serializer[None]):
    ids = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62), max_length=1000)


class ClearedSerializer(serializers.Serializer[Any]):
    cleared = serializers.IntegerField()


class ClearInboxView(DeskView):
    @operation("clear_inbox", {200: ClearedSerializer}, body=ClearingSerializer, in_a_project=False)
    def post(self, request: Request) -> Response:
        """Take entries out of the caller's inbox. The cases' histories keep what they told of."""
        return Response(
            {"cleared": clear_notices(user=self.user, **self.checked(ClearingSerializer, self.body))}
        )


routes = [
    path("team/", TeamView.as_view(), name="api-team"),
    path("team.<slug:extension>", TeamSheetView.as_view(), name="api-team-sheet"),
]
inbox_routes = [
    path("inbox/", InboxView.as_view(), name="api-inbox"),
    path("inbox/clear/", ClearInboxView.as_view(), name="api-clear-inbox"),
]
