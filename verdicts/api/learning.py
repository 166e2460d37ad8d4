"""Fitted models, the error budget, and the project's quality."""

from dataclasses import asdict
from datetime import datetime

from django.urls import path
from pydantic import BaseModel, Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.explanations.estimates import advise_on
from aggregation.learning.model import Budget
from aggregation.learning.panel_report import PanelReport
from aggregation.learning.report import Report, StrategyScore
from verdicts.api.base import ProjectView
from verdicts.api.schema import operation
from verdicts.usecases.learning.adopting import adopt_model, dismiss_model, roll_back
from verdicts.usecases.learning.labels import Labels
from verdicts.usecases.learning.panel import panel_of
from verdicts.usecases.learning.quality import quality_of
from verdicts.usecases.learning.refitting import start_fit
from verdicts.usecases.learning.standing import standing_of
from verdicts.usecases.people.access import Action
from verdicts.usecases.work.capacity import Capacity


class Comparison(BaseModel):
    """The policy that was in force and the new model, on labels that neither was fitted on."""

    is_random: bool = Field(
        description="If not, the figures compare the two, and are not the project's accuracy."
    )
    current: StrategyScore
    proposed: StrategyScore


class ProposedModel(BaseModel):
    id: int
    strategy: str = Field(
        description="`learned`, or `reliability` for a model that was fitted without labels."
    )
    advice: str | None = Field(
        description="What to bear in mind about a model that was fitted without labels."
    )
    fitted_at: datetime
    labels: int
    budget: Budget | None
    comparison: Comparison | None
    reopens: int | None = Field(
        description="How many reviewed cases would go back to the queue if they were aggregated again, as of the fit."
    )


class Learning(BaseModel):
    policy_version: int
    labels: Labels
    budget: Budget | None = Field(description="The error budget in force.")
    alarm: str | None = Field(
        description="How random labels contradicted the budget, while no threshold keeps it."
    )
    warning: str | None = Field(description="Why a budget that is named is not kept, or not checked.")
    is_fitting: bool
    failure: str | None = Field(description="Why the last fit failed, if it did.")
    proposal: ProposedModel | None
    too_few_labels: str | None = Field(
        description="Why the last fit is not on offer, if it had too few labels."
    )
    roll_back_to: int | None = Field(description="The version whose strategy and model a roll-back restores.")
    capacity: Capacity | None = Field(
        description="With `reviews_per_day`: the day so far, and the error that the model expects outside the queue."
    )


class ProjectQuality(BaseModel):
    random: Report | None = Field(description="On audits, and gold declared random: the project's accuracy.")
    all_labels: Report | None = Field(
        description="Biased towards doubtful cases. Null if all labels are random."
    )
    policy_version: int | None
    measured_at: datetime | None
    is_measuring: bool = Field(description="Newer figures are on their way; ask again.")
    failure: str | None


class ProjectJudges(BaseModel):
    panel: PanelReport | None = Field(
        description="Null until it is measured. Cases under audit are left out."
    )
    is_random: bool = Field(description="Whether every label behind it is a random one.")
    policy_version: int | None
    measured_at: datetime | None
    is_measuring: bool = Field(description="Newer figures are on their way; ask again.")
    failure: str | None


class AdoptionSerializer(serializers.Serializer[None]):
    proposal = serializers.IntegerField(
        min_value=0, max_value=2**62, help_text="The id of the proposal that you saw."
    )


class RollBackSerializer(serializers.Serializer[None]):
    to = serializers.IntegerField(
        required=False,
        help_text="The `roll_back_to` that you saw. With it, asking twice cannot go back twice.",
    )


class _LearningView(ProjectView):
    needs = {"POST": Action.MANAGE}

    def answer(self, status: int = 200) -> Response:
        standing = standing_of(self.project)
        proposal = None
        if found := standing.proposal:
            proposal = {
                "id": found.job.pk,
                "strategy": found.model.strategy,
                "advice": advise_on(found.model.unlabelled) if found.model.unlabelled else None,
                "fitted_at": found.job.finished_at,
                "labels": found.model.labels,
                "budget": found.model.budget,
                "comparison": found.comparison,
                "reopens": found.reopens,
            }
        shown = Learning(
            policy_version=self.project.policy.version,
            labels=standing.labels,
            capacity=standing.capacity,
            budget=self.project.policy.rules.budget,
            alarm=standing.alarm or None,
            warning=standing.warning or None,
            too_few_labels=standing.too_few or None,
            is_fitting=standing.fitting is not None,
            failure=standing.failure or None,
            proposal=ProposedModel(**proposal) if proposal else None,
            roll_back_to=standing.earlier.version if standing.earlier else None,
        )
        return Response(shown.model_dump(mode="json"), status)


class LearningView(_LearningView):
    needs = {"GET": Action.READ}

    @operation("get_learning", {200: Learning})
    def get(self, request: Request, slug: str) -> Response:
        """The labels, the error budget in force, and the new model on offer."""
        return self.answer()


class FitView(_LearningView):
    @operation("fit_model", {202: Learning}, refusals=[409])
    def post(self, request: Request, slug: str) -> Response:
        """Fit a model now, without waiting for more labels. It then appears as the proposal."""
        start_fit(project=self.project, by=self.user)
        return self.answer(202)


class AdoptView(_LearningView):
    @operation("adopt_model", {200: Learning}, body=AdoptionSerializer, refusals=[409])
    def post(self, request: Request, slug: str) -> Response:
        """Put the proposal in force as a new policy version. Stored results stay as they are."""
        adopt_model(project=self.project, by=self.user, **self.checked(AdoptionSerializer, self.body))
        return self.answer()


class DismissView(_LearningView):
    @operation("dismiss_model", {200: Learning}, body=AdoptionSerializer, refusals=[409])
    def post(self, request: Request, slug: str) -> Response:
        """Take the proposal off offer. The next fit makes another."""
        dismiss_model(project=self.project, **self.checked(AdoptionSerializer, self.body))
        return self.answer()


class RollBackView(_LearningView):
    @operation("roll_back_model", {200: Learning}, query=[RollBackSerializer], refusals=[409])
    def post(self, request: Request, slug: str) -> Response:
        """Go back to the strategy and model from before the one in force, as a new policy version."""
        roll_back(project=self.project, by=self.user, **self.parameters(RollBackSerializer))
        return self.answer()


class QualityView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("get_quality", {200: ProjectQuality})
    def get(self, request: Request, slug: str) -> Response:
        """Every strategy against the project's labels, in the shape of `verdicts evaluate --json`."""
        quality = quality_of(self.project)
        return Response(asdict(quality) | {"failure": quality.failure or None})


class JudgesView(ProjectView):
    needs = {"GET": Action.READ}

    @operation("get_judges", {200: ProjectJudges})
    def get(self, request: Request, slug: str) -> Response:
        """The project's sources beside each other and against its labels, as in `verdicts evaluate --json`."""
        found = asdict(panel_of(self.project))
        return Response({"panel": found.pop("report"), **found, "failure": found["failure"] or None})


routes = [
    path("learning/", LearningView.as_view(), name="api-learning"),
    path("learning/fit/", FitView.as_view(), name="api-fit"),
    path("learning/adopt/", AdoptView.as_view(), name="api-adopt"),
    path("learning/dismiss/", DismissView.as_view(), name="api-dismiss"),
    path("learning/roll-back/", RollBackView.as_view(), name="api-roll-back"),
    path("quality/", QualityView.as_view(), name="api-quality"),
    path("judges/", JudgesView.as_view(), name="api-judges"),
]
