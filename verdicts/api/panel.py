"""Trying and running the panel of a project of items."""

from typing import Any, TypeVar

from django.http import Http404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from verdicts.api.base import ProjectView, address
from verdicts.api.schema import operation
from verdicts.usecases.judging.choosing import roster
from verdicts.usecases.judging.panel_run import start_run, stop_run
from verdicts.usecases.judging.panel_status import TriedItem, last_run, last_trial, tokens_spent
from verdicts.usecases.judging.panel_trial import start_trial
from verdicts.usecases.people.access import Action

_Work = TypeVar("_Work")


class ModelTokensSerializer(serializers.Serializer[Any]):
    model = serializers.CharField()
    requests = serializers.IntegerField()
    prompt_tokens = serializers.IntegerField(allow_null=True)
    completion_tokens = serializers.IntegerField(allow_null=True)


class TokensSerializer(serializers.Serializer[Any]):
    total = serializers.IntegerField()
    requests = serializers.IntegerField()
    is_complete = serializers.BooleanField(help_text="False if a model's tokens are missing from the total.")
    models = ModelTokensSerializer(many=True)


class PanelSerializer(serializers.Serializer[Any]):
    on_offer = serializers.ListField(child=serializers.CharField(), help_text="What `models` can name.")
    tokens = TokensSerializer(help_text="All that the project's panel has spent, trials included.")


class TriedVoteSerializer(serializers.Serializer[Any]):
    source = serializers.CharField()  # type: ignore[assignment]
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    reasoning = serializers.CharField()
    error = serializers.CharField()
    correct = serializers.BooleanField(allow_null=True)


class TriedItemSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="case.external_id")
    url = serializers.SerializerMethodField()
    known_label = serializers.CharField(allow_null=True, help_text="Its gold, or else a person's decision.")
    votes = TriedVoteSerializer(many=True)

    def get_url(self, item: TriedItem) -> str:
        return address(self.context, "api-case", item.case.pk)


class TrialScoreSerializer(serializers.Serializer[Any]):
    source = serializers.CharField()  # type: ignore[assignment]
    right = serializers.IntegerField()
    labelled = serializers.IntegerField(help_text="How many of the items have a known label.")
    error_votes = serializers.IntegerField()


class _WorkSerializer(serializers.Serializer[Any]):
    status = serializers.CharField(source="state", help_text="`running`, `done`, `stopped` or `failed`.")
    failure = serializers.CharField(source="job.failure")
    started_at = serializers.DateTimeField(source="job.created_at")


class TrialSerializer(_WorkSerializer):
    is_current = serializers.BooleanField(help_text="False once the settings, labels or items change.")
    items = TriedItemSerializer(many=True)
    hidden = serializers.IntegerField(help_text="Items left out, since they are now drawn for an audit.")
    scores = TrialScoreSerializer(many=True)
    tokens = TokensSerializer(allow_null=True, help_text="What these votes took.")
    estimate = TokensSerializer(allow_null=True, help_text="For every vote that was missing at the time.")


class PanelRunSerializer(_WorkSerializer):
    items = serializers.IntegerField()
    done = serializers.IntegerField(help_text="Items gone through, whether or not they lacked a vote.")
    votes = serializers.IntegerField(help_text="New votes that have a label.")
    error_votes = serializers.IntegerField()
    given_up = serializers.DictField(
        child=serializers.CharField(), help_text="The models that this run no longer asks, with the cause."
    )
    setback = serializers.CharField(help_text="Why the last attempt failed, while another is to come.")
    next_try_at = serializers.DateTimeField(allow_null=True)


def _there(work: _Work | None, absent: str) -> _Work:
    if work is None:
        raise Http404(absent)
    return work


class PanelView(ProjectView):
    needs = {"GET": Action.MANAGE}

    @operation("get_panel", {200: PanelSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """The models that the `rubric` judge can ask, and the tokens that it has spent."""
        panel = {"on_offer": list(roster().members), "tokens": tokens_spent(self.project)}
        return Response(PanelSerializer(panel).data)


class TrialView(ProjectView):
    needs = {"GET": Action.MANAGE, "POST": Action.MANAGE}

    @operation("get_panel_trial", {200: TrialSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """The last trial. Its votes are there once its status is `done`."""
        return self._trial(200)

    @operation("try_panel", {202: TrialSerializer}, refusals=[400, 409])
    def post(self, request: Request, slug: str) -> Response:
        """Try the panel on ten items, in the background. Nothing is stored on them."""
        start_trial(project=self.project, by=self.user)
        return self._trial(202)

    def _trial(self, status: int) -> Response:
        trial = _there(last_trial(self.project), "The panel has not been tried.")
        return Response(TrialSerializer(trial, context=self.context).data, status)


class RunView(ProjectView):
    needs = {"GET": Action.MANAGE, "POST": Action.MANAGE, "DELETE": Action.MANAGE}

    @operation("get_panel_run", {200: PanelRunSerializer})
    def get(self, request: Request, slug: str) -> Response:
        """The last run, and how far it has come."""
        return self._run(200)

    @operation("run_panel", {202: PanelRunSerializer}, refusals=[400, 409])
    def post(self, request: Request, slug: str) -> Response:
        """Ask the panel for every vote that the project's items lack, in the background."""
        start_run(project=self.project, by=self.user)
        return self._run(202)

    @operation("stop_panel", {200: PanelRunSerializer})
    def delete(self, request: Request, slug: str) -> Response:
        """Stop the run. The votes that it got are kept."""
        stop_run(project=self.project)
        return self._run(200)

    def _run(self, status: int) -> Response:
        run = _there(last_run(self.project), "The panel has not been run.")
        return Response(PanelRunSerializer(run).data, status)


routes = [
    path("judge/panel/", PanelView.as_view(), name="api-panel"),
    path("judge/trial/", TrialView.as_view(), name="api-panel-trial"),
    path("judge/run/", RunView.as_view(), name="api-panel-run"),
]
