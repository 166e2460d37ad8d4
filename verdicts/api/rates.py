"""Each label's true share, and drawing the random labels that correct it."""

from typing import Any

from django.urls import path
from pydantic import RootModel
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.shares.rows import Difference, Rate
from verdicts.api.base import ProjectView
from verdicts.api.schema import operation
from verdicts.usecases.learning.audit import start_blind_check
from verdicts.usecases.learning.rates import shares_in
from verdicts.usecases.people.access import Action

_LONGEST = 1_000


class Rates(RootModel[list[Rate]]):
    """One for each group and label."""


class Differences(RootModel[list[Difference]]):
    """For each label, its share in the first group less that in the second."""


class Grouping(serializers.Serializer[None]):
    by = serializers.CharField(
        max_length=_LONGEST, required=False, trim_whitespace=False, help_text="A field of the metadata."
    )
    confidence = serializers.FloatField(default=0.9)


class TwoGroups(Grouping):
    by = serializers.CharField(
        max_length=_LONGEST, trim_whitespace=False, help_text="A field of the metadata."
    )
    first = serializers.CharField(
        max_length=_LONGEST, trim_whitespace=False, allow_blank=True, help_text="One of its values."
    )
    second = serializers.CharField(
        max_length=_LONGEST, trim_whitespace=False, allow_blank=True, help_text="Another."
    )


class RatesView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("get_rates", {200: Rates}, query=[Grouping])
    def get(self, request: Request, slug: str) -> Response:
        """The machine's counts, corrected by the random labels and by the reviews of sign-offs."""
        return Response(shares_in(self.project, viewer=self.user, **self.parameters(Grouping)).rates())


class DifferenceView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("compare_rates", {200: Differences}, query=[TwoGroups])
    def get(self, request: Request, slug: str) -> Response:
        """How far two groups differ."""
        asked = self.parameters(TwoGroups)
        groups = asked.pop("first"), asked.pop("second")
        return Response(shares_in(self.project, viewer=self.user, **asked).differences(*groups))


class DrawnSerializer(serializers.Serializer[Any]):
    drawn = serializers.IntegerField()


class BlindCheckView(ProjectView):
    needs = {"POST": Action.MANAGE}

    @operation("start_blind_check", {201: DrawnSerializer}, refusals=[409])
    def post(self, request: Request, slug: str) -> Response:
        """Send 30 random cases to be reviewed blind. While earlier ones wait, it is a 409."""
        return Response({"drawn": start_blind_check(project=self.project)}, 201)


routes = [
    path("quality/check/", BlindCheckView.as_view(), name="api-blind-check"),
    path("rates/", RatesView.as_view(), name="api-rates"),
    path("rates/difference/", DifferenceView.as_view(), name="api-rate-difference"),
]
