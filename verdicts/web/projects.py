"""The list of a person's projects, and each project's overview."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from verdicts.models import Status
from verdicts.usecases.judging.panel_votes import count_waiting_for_a_run
from verdicts.usecases.learning.assurance import is_unchecked
from verdicts.usecases.learning.thresholds import budget_warning
from verdicts.usecases.people.access import Action, projects_of
from verdicts.usecases.projects.stats import project_stats, statuses_by_project
from verdicts.usecases.projects.trends import arrivals, backlog, overruling
from verdicts.usecases.review.urgent_cases import count_overdue
from verdicts.web.access import Visit, in_project, person
from verdicts.web.presenters import overview as figures
from verdicts.web.presenters import trends
from verdicts.web.presenters.inbox import inbox_of


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    projects = list(projects_of(person(request)))
    counts = statuses_by_project(projects)
    for project in projects:
        each = counts[project.pk]
        each["all"] = each.total()
        each["overdue"] = count_overdue(project)
    context = {
        "projects": [(project, counts[project.pk]) for project in projects],
        "inbox": inbox_of(person(request), request.GET),
        "is_live": any(each[Status.PENDING] for each in counts.values()),
    }
    return render(request, "projects/home.html", context)


@require_safe
@in_project(Action.READ)
def overview(visit: Visit) -> HttpResponse:
    project = visit.project
    stats = project_stats(project, most_verdicts=figures.ANSWERS_SHOWN)
    now, cases_url = timezone.now().replace(microsecond=0), reverse("case-list", args=[project.slug])
    chosen = trends.range_named(visit.request.GET.get("range"))
    periods = arrivals(project=project, now=now, span=chosen.span)
    queue = backlog(project=project, now=now)
    context = {
        "warning": budget_warning(project.policy.rules),
        "waiting_for_a_run": count_waiting_for_a_run(project),
        "is_unchecked": stats.statuses[Status.DECIDED] and is_unchecked(project),
        "stats": stats,
        "statuses": figures.status_figures(stats),
        "verdicts": figures.verdict_figures(stats),
        "ranges": trends.RANGES,
        "range": chosen,
        "chart": trends.arrival_chart(periods, project.spec.labels, cases_url),
        "queue": queue,
        "ages": trends.age_rows(queue, cases_url),
        "reasons": trends.reason_rows(queue, cases_url),
        "overruling": trends.overruling_rows(overruling(project=project), project.labels, cases_url),
    }
    return visit.render("projects/overview.html", context)
