"""The case list. Its filters, order and page all live in the URL."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Case as Choice
from django.db.models import F, OrderBy, QuerySet, When
from django.http import Http404, HttpResponse, HttpResponseBase, QueryDict
from django.urls import reverse
from django.views.decorators.http import require_safe

from aggregation.labels import Kind
from verdicts.http import export_response
from verdicts.models import Case, Hold, Project, User, attach_results
from verdicts.usecases.exporting import formats_of
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.saved_filters import saved_filters_of
from verdicts.usecases.projects.search import CaseFilter
from verdicts.usecases.projects.stats import Stats, project_stats
from verdicts.usecases.review.blindness import UNDER_AUDIT
from verdicts.usecases.review.bulk_actions import BULK_LIMIT, reviewers
from verdicts.usecases.review.urgent_cases import urgent_in
from verdicts.web.access import Visit, in_project
from verdicts.web.paging import page_of
from verdicts.web.presenters.chips import chips
from verdicts.web.presenters.list_filters import flag_choices, more_filters
from verdicts.web.presenters.list_rows import list_row
from verdicts.web.presenters.overview import status_figures
from verdicts.web.wording import verdict_text

PAGE_SIZE = 50

# An audited case's place in the order would tell what the list hides. Migration 0017 indexes this very expression.
_CONFIDENCE = Choice(When(~UNDER_AUDIT, then="confidence"))
_SORTS: dict[str, tuple[str, OrderBy]] = {
    "newest": ("Newest first", F("pk").desc()),
    "oldest": ("Oldest first", F("pk").asc()),
    "waiting": ("Longest waiting", F("queued_at").asc(nulls_last=True)),
    "priority": ("Highest priority", F("priority").desc(nulls_last=True)),
    "deadline": ("Earliest deadline", F("deadline").asc(nulls_last=True)),
    "changed": ("Last changed", F("updated_at").desc()),
    "confidence": ("Lowest confidence", _CONFIDENCE.asc(nulls_last=True)),
    "-confidence": ("Highest confidence", _CONFIDENCE.desc(nulls_last=True)),
    "id": ("Id", F("external_id").asc()),
}
_SORT_CHOICES = [(name, words) for name, (words, _) in _SORTS.items()]


class SortForm(forms.Form):
    sort = forms.ChoiceField(choices=_SORT_CHOICES, required=False)


@require_safe
@in_project(Action.READ)
def case_list(visit: Visit) -> HttpResponse:
    return render_list(visit)


@require_safe
@in_project(Action.READ)
def download(visit: Visit, format: str) -> HttpResponseBase:
    if format not in (formats := formats_of(visit.project)):
        raise Http404
    if lack := formats[format].lack():
        messages.error(visit.request, lack)
        return render_list(visit)
    search = search_of(visit)
    if not search.is_valid():
        return render_list(visit)
    return export_response(visit.request, visit.project, search.qs, format, visit.user)


def search_of(visit: Visit) -> CaseFilter:
    return CaseFilter(visit.request.GET, project=visit.project, viewer=visit.user)


def render_list(visit: Visit, refusal: dict[str, Any] | None = None) -> HttpResponse:
    """`refusal` says what was wrong with one of the list's forms, which then shows what was sent."""
    query, kind = visit.request.GET, Kind(visit.project.kind)
    search, sorting = search_of(visit), SortForm(query)
    problems = {name: found for form in (search.form, sorting) for name, found in form.errors.items()}
    found = Case.objects.none() if problems else in_order(search.qs, sorting.cleaned_data["sort"])
    stats = project_stats(visit.project, most_verdicts=0)
    used = {name: query[name] for name in search.filters if query.get(name)}
    total = None if problems else _known_total(used, stats, search)
    shown = found.defer("metadata", "media_url").prefetch_related("assignee", "review")
    page = page_of(query, "page", shown, PAGE_SIZE, total=total)
    attach_results(page.items)
    show = visit.sight.shown_to_decide if Action.REVIEW in visit.actions else visit.sight.shown
    has_gold = any(case.gold for case in page.items)
    page = replace(page, items=list(map(show, page.items)))
    members = list(reviewers(visit.project))
    context = {
        "page": page,
        "rows": [list_row(case, kind) for case in page.items],
        "stats": stats,
        "statuses": status_figures(stats),
        "problems": problems,
        "is_filtered": bool(used),
        "chips": chips(query, search.form.cleaned_data, kind),
        "list_url": reverse("case-list", args=[visit.project.slug]),
        "saved_filters": saved_filters_of(project=visit.project, owner=visit.user),
        "reviewers": members,
        "urgent": urgent_in(visit.project),
        "more": more_filters(query, visit.project, _with_oneself(members, visit), has_gold=has_gold),
        "formats": formats_of(visit.project),
        "bulk_limit": BULK_LIMIT,
        "verdict_choices": [(verdict, verdict_text(verdict, kind)) for verdict in visit.project.labels],
        "verdict": visit.project.labels.named(query.get("verdict", "")),
        "flag_choices": flag_choices(query, kind, stats),
        "sort_choices": [each for each in _SORT_CHOICES if _can_sort(visit.project, each[0], query)],
    }
    return visit.render(
        "cases/list.html", context | (refusal or {}), status=400 if problems or refusal else 200
    )


def _with_oneself(members: list[User], visit: Visit) -> list[User]:
    """An administrator reviews without being a member."""
    return [*members, visit.user] if visit.user.is_superuser and visit.user not in members else members


def _can_sort(project: Project, sort: str, query: QueryDict) -> bool:
    needs = {"priority": {"priority_field"}, "deadline": {"due_field", "due_hours"}}.get(sort)
    return not needs or query.get("sort") == sort or not needs.isdisjoint(project.urgency or ())


def in_order(cases: QuerySet[Case], sort: str) -> QuerySet[Case]:
    _, order = _SORTS[sort or "newest"]
    return cases.order_by(order, "-pk")


def _known_total(filters: dict[str, Any], stats: Stats, search: CaseFilter) -> int | None:
    """The commonest lists have their length in the running counts, which spares counting their cases."""
    match list(filters.items()):
        case []:
            return stats.total
        case [("status", status)]:
            return stats.statuses[status]
        case [("flag", flag)] if not (stats.flags[Hold.AUDIT] or stats.flags[Hold.SIGN_OFF]):
            return stats.flags.get(flag)
    return search.quick_total()
