"""Comparing a project with another."""

from django.urls import path
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.learning.comparison import RunComparison
from verdicts.api.base import ProjectView
from verdicts.api.schema import operation
from verdicts.usecases.learning.comparing import compare_projects
from verdicts.usecases.people.access import Action, open_project


class ProjectComparison(RootModel[RunComparison]):
    """A is the project in the route, and B the other."""


class OtherProject(serializers.Serializer[None]):
    other = serializers.SlugField(help_text="The slug of a project of the same kind.")


class CompareView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("compare_projects", {200: ProjectComparison}, query=[OtherProject])
    def get(self, request: Request, slug: str) -> Response:
        """The difference in accuracy on the ids that two projects share, and the cases whose verdicts differ."""
        other, _ = open_project(
            slug=self.parameters(OtherProject)["other"], user=self.user, action=Action.READ
        )
        return Response(compare_projects(self.project, other, viewer=self.user))


routes = [path("compare/", CompareView.as_view(), name="api-compare")]
