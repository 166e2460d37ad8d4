"""The Judges page, and dropping a judge from it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from aggregation.errors import InvalidInput
from aggregation.policy import FITTED
from verdicts.models import JobKind
from verdicts.usecases.learning.adopting import proposal_for
from verdicts.usecases.learning.panel import leaves_too_few, panel_of, reweigh, weights_without
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.policy_editing import draft_policy
from verdicts.usecases.work.jobs import last_job
from verdicts.web.access import Visit, in_project
from verdicts.web.learning.views import seen_number
from verdicts.web.managing.forms import form_page, reporting
from verdicts.web.managing.policy import preview_of
from verdicts.web.presenters.panel import present_panel


@require_safe
@in_project(Action.READ)
def judges(visit: Visit) -> HttpResponse:
    project = visit.project
    panel, weighing = panel_of(project), last_job(project, JobKind.WEIGH)
    context = {
        "panel": panel,
        "report": panel.report,
        "proposal": proposal_for(project),
        "is_weighing": weighing is not None and not weighing.is_over,
    }
    if panel.report:
        context |= present_panel(panel.report, project.policy.rules, visit.request.GET.get("judge"))
    return visit.render("learning/judges.html", context)


@form_page
@in_project(Action.MANAGE)
def drop(visit: Visit) -> HttpResponse:
    """Shows what dropping the judges in the address would change, or counting them `again`, and then does it."""
    request, project = visit.request, visit.project
    sources, is_undoing = list(dict.fromkeys(request.GET.getlist("source"))), "again" in request.GET
    with reporting(request):
        if is_undoing:
            weights = {
                name: each
                for name, each in project.policy.rules.source_weights.items()
                if each or name not in sources
            }
            if weights == project.policy.rules.source_weights:
                raise InvalidInput.at("", "that judge is counted already")
        else:
            weights = weights_without(project, sources)
        if request.method != "POST":
            rules = draft_policy(
                project=project, changes={"source_weights": weights}, based_on=project.policy.version
            )
            context = {
                "sources": sources,
                "is_undoing": is_undoing,
                "is_thin": leaves_too_few(project, rules),
                "is_fitted": rules.strategy in FITTED and not rules.lacks_a_model,
            }
            return visit.render("learning/drop.html", context | preview_of(visit, rules))
        aggregate = "aggregate" in request.POST
        version = reweigh(
            project=project,
            weights=weights,
            based_on=seen_number(visit, "version"),
            by=visit.user,
            aggregate=aggregate,
        )
        reach = "and the stored cases will be aggregated again" if aggregate else "for new and changed cases"
        messages.success(request, f"Version {version} is in force, {reach}.")
    return redirect("judges", project.slug)
