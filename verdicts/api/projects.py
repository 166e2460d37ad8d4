from datetime import datetime
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.policy import Policy
from verdicts.api.base import DeskView, ProjectView
from verdicts.api.schema import operation
from verdicts.models import Project
from verdicts.usecases.operating.deleting import delete_project
from verdicts.usecases.people.access import Action, projects_of, require_administrator
from verdicts.usecases.projects.configuring import aggregate_again, create_project, set_policy
from verdicts.usecases.projects.stats import Stats, project_stats


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ["slug", "name", "kind", "created_at"]
        # A slug that is taken is a 409, which the use case finds without a race.
        extra_kwargs: dict[str, Any] = {"slug": {"validators": []}, "name": {"required": False}}


class ProjectListSerializer(serializers.Serializer[dict[str, Any]]):
    results = ProjectSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Null: all projects come at once.")


class StoredPolicy(Policy):
    """The policy in force. It can be edited and sent back as it is."""

    version: int
    created_at: datetime
    created_by: str | None


class AgainOptions(serializers.Serializer[None]):
    only_failed = serializers.BooleanField(default=False, help_text="Retry only the cases that failed.")


class AgainSerializer(serializers.Serializer[dict[str, int]]):
    cases = serializers.IntegerField(help_text="How many cases are now pending.")


class StatsSerializer(serializers.Serializer[Stats]):
    total = serializers.IntegerField()
    pending = serializers.IntegerField(source="statuses.pending")
    decided = serializers.IntegerField(source="statuses.decided")
    needs_review = serializers.IntegerField(source="statuses.needs_review")
    deferred = serializers.IntegerField(source="statuses.deferred")
    reviewed = serializers.IntegerField(source="statuses.reviewed")
    failed = serializers.IntegerField(source="statuses.failed")
    verdicts = serializers.DictField(child=serializers.IntegerField(), help_text="Cases by final verdict.")
    flags = serializers.DictField(child=serializers.IntegerField(), help_text="Cases by flag.")


class ProjectsView(DeskView):
    @operation("list_projects", {200: ProjectListSerializer}, in_a_project=False)
    def get(self, request: Request) -> Response:
        """The projects that this key is a member of."""
        return Response(ProjectListSerializer({"results": projects_of(self.user), "next": None}).data)

    @operation(
        "create_project",
        {201: ProjectSerializer},
        body=ProjectSerializer,
        refusals=[403, 409],
        in_a_project=False,
    )
    def post(self, request: Request) -> Response:
        """Create a project with the default policy. Needs an administrator's key."""
        require_administrator(self.user)
        project = create_project(by=self.user, **self.checked(ProjectSerializer, self.body))
        return Response(ProjectSerializer(project).data, 201)


class ProjectDetailView(ProjectView):
    needs = {"GET": Action.READ, "DELETE": Action.READ}

    @operation("get_project", {200: ProjectSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """One project."""
        return Response(ProjectSerializer(self.project).data)

    @operation("delete_project", {204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Delete a project for good, with its cases and media. Needs an administrator's key."""
        require_administrator(self.user)
        delete_project(project=self.project, by=self.user)
        return Response(status=204)


class PolicyView(ProjectView):
    needs = {"GET": Action.READ, "PUT": Action.MANAGE}

    @operation("get_policy", {200: StoredPolicy})
    def get(self, request: Request, slug: str) -> Response:
        """The policy in force."""
        policy = self.project.policy
        by = str(policy.created_by) if policy.created_by else None
        stamp = {"version": policy.version, "created_at": policy.created_at, "created_by": by}
        return Response(stamp | policy.rules.model_dump(mode="json"))

    @operation("set_policy", {200: StoredPolicy}, body=Policy)
    def put(self, request: Request, slug: str) -> Response:
        """Put a new version in force; what is left out goes back to its default. Stored results stay as they are."""
        set_policy(project=self.project, settings=self.body, by=self.user)
        return self.get(request, slug)


class AggregateAgainView(ProjectView):
    needs = {"POST": Action.MANAGE}

    @operation("aggregate_again", {202: AgainSerializer}, query=[AgainOptions])
    def post(self, request: Request, slug: str) -> Response:
        """Aggregate the stored cases under the policy in force. `pending` in the stats shows the progress."""
        options = self.parameters(AgainOptions)
        return Response({"cases": aggregate_again(project=self.project, **options)}, 202)


class StatsView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("get_stats", {200: StatsSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """Counts of cases by status, verdict and flag."""
        return Response(StatsSerializer(project_stats(self.project)).data)
