"""Trying a project's panel on ten items, and running it on all."""

from django.http import Http404, HttpResponse
from django.views.decorators.http import require_safe

from aggregation.errors import InvalidInput
from verdicts.judges.rubric import what_is_read
from verdicts.judges.settings import RUBRIC, judges_of
from verdicts.usecases.judging.choosing import judge_settings, project_rubric
from verdicts.usecases.judging.panel_run import start_run, stop_run
from verdicts.usecases.judging.panel_status import State, last_run, last_trial, tokens_spent
from verdicts.usecases.judging.panel_trial import start_trial
from verdicts.usecases.people.access import Action
from verdicts.usecases.store.case_values import value_of
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import button, sentence

_ITEMS_LOOKED_AT = 20


@require_safe
@in_project(Action.MANAGE)
def panel(visit: Visit) -> HttpResponse:
    project, obstacle = visit.project, ""
    if RUBRIC not in judges_of(project.kind):
        raise Http404("Only a project of items has a panel.")
    try:
        project_rubric(project)
    except InvalidInput as error:
        obstacle = sentence(error.problems[0].message)
    trial, run = last_trial(project), last_run(project)
    newest = project.cases.order_by("-pk").defer("search_text")[:_ITEMS_LOOKED_AT]
    context = {
        "settings": judge_settings(project),
        "obstacle": obstacle,
        "lacks_labels": not project.policy.rules.labels,
        "reach": what_is_read(value_of(project, case, ()) for case in newest) if newest else "",
        "item_count": project.cases.count(),
        "trial": trial,
        "run": run,
        # A run has used up what the trial estimated.
        "estimate": trial.estimate
        if trial and trial.is_current and not (run and run.job.pk > trial.job.pk)
        else None,
        "spent": tokens_spent(project),
        "is_trying": trial is not None and trial.state == State.RUNNING,
        "is_running": run is not None and run.state == State.RUNNING,
    }
    return visit.render("judging/panel.html", context)


@button(Action.MANAGE, "panel")
def try_it(visit: Visit) -> str:
    start_trial(project=visit.project, by=visit.user)
    return "The trial has started. Nothing is stored on the items."


@button(Action.MANAGE, "panel")
def run(visit: Visit) -> str:
    start_run(project=visit.project, by=visit.user)
    return "The run has started. You can leave this page."


@button(Action.MANAGE, "panel")
def stop(visit: Visit) -> str:
    stop_run(project=visit.project)
    return "The run is stopped. The votes that it got are kept."
