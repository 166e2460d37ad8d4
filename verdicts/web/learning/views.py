"""The quality page, and what a lead does with models there."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from aggregation.explanations.estimates import describe_budget
from verdicts.models import Policy
from verdicts.usecases.access import Action
from verdicts.usecases.errors import Conflict
from verdicts.usecases.learning.adopting import adopt_model, roll_back
from verdicts.usecases.learning.quality import quality_of
from verdicts.usecases.learning.refitting import NEW_LABELS, start_fit
from verdicts.usecases.learning.standing import standing_of
from verdicts.usecases.projects import aggregate_again
from verdicts.web.access import View, Visit, in_project, person
from verdicts.web.presenters.policy import budget_caution, describe_model
from verdicts.web.presenters.quality import present_report
from verdicts.web.wording import counted


@require_safe
@in_project(Action.READ)
def quality(visit: Visit) -> HttpResponse:
    project, query = visit.project, visit.request.GET
    found, standing, rules = quality_of(project), standing_of(project), project.policy.rules
    is_biased = query.get("labels") == "all" and found.all_labels is not None
    report = found.all_labels if is_biased else found.random
    offered = standing.proposal.model.budget if standing.proposal else None
    context = {
        "quality": found,
        "standing": standing,
        "alarm": standing.alarm,
        "rules": rules,
        "model": describe_model(rules.model),
        "budget": rules.budget and describe_budget(rules.budget),
        "offered_budget": offered and describe_budget(offered),
        "caution": budget_caution(rules),
        "new_labels": NEW_LABELS,
        "is_biased": is_biased,
        "report": report,
        **(present_report(report, query.get("strategy", "")) if report else {}),
    }
    return visit.render("learning/quality.html", context)


def _button(act: Callable[[Visit], str]) -> View:
    @wraps(act)
    def view(visit: Visit) -> HttpResponse:
        try:
            messages.success(visit.request, act(visit))
        except Conflict as error:
            messages.error(visit.request, f"{str(error).capitalize()}.")
        return redirect("quality", visit.project.slug)

    return require_POST(in_project(Action.MANAGE)(view))


@_button
def fit(visit: Visit) -> str:
    start_fit(project=visit.project, by=person(visit.request))
    return "A model is being fitted."


@_button
def adopt(visit: Visit) -> str:
    seen = visit.request.POST.get("proposal", "")
    proposal = int(seen) if seen.isascii() and seen.isdigit() and len(seen) < 20 else 0
    return _now_in_force(
        visit, adopt_model(project=visit.project, proposal=proposal, by=person(visit.request))
    )


@_button
def go_back(visit: Visit) -> str:
    return _now_in_force(visit, roll_back(project=visit.project, by=person(visit.request)))


def _now_in_force(visit: Visit, policy: Policy) -> str:
    news = f"Version {policy.version} is in force"
    if "aggregate" not in visit.request.POST:
        return f"{news}, for new and changed cases."
    return f"{news}, and {counted(aggregate_again(project=visit.project), 'case')} will be aggregated again."
