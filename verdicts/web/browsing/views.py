"""The case list's forms. Each posts to an address that carries the list's query, and returns to that list."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from aggregation.errors import InvalidInput
from verdicts.models import Case, User
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.projects.saved_filters import save_filter, saved_filters_of
from verdicts.usecases.review.bulk_actions import assign_many, flag_many, reviewers
from verdicts.usecases.review.worklists import start_worklist
from verdicts.web.access import View, Visit, in_project
from verdicts.web.case_list import SortForm, in_order, render_list, search_of
from verdicts.web.once.middleware import repeatable
from verdicts.web.reviewing.queue import MOST_DIGITS, next_in_list
from verdicts.web.wording import counted

# Tells the browser that it can forget the ticks.
_DONE = {"bulk_error": "ticks-used"}


def _list_form(error_name: str) -> Callable[[Callable[[Visit], str]], View]:
    """Makes a view of a function that acts and says what it did. A refusal shows as `error_name`."""

    def decorate(act: Callable[[Visit], str]) -> View:
        @wraps(act)
        def view(visit: Visit) -> HttpResponse:
            # A refused form's page is shown at this address, so its paging links lead here too.
            if visit.request.method == "POST":
                try:
                    messages.success(visit.request, act(visit), extra_tags=_DONE.get(error_name, ""))
                except InvalidInput as error:
                    return render_list(visit, {error_name: str(error), "ticked": _numbers(visit, "case")})
            return redirect(reverse("case-list", args=[visit.project.slug], query=visit.request.GET))

        return view

    return decorate


@in_project(Action.REVIEW)
@_list_form("bulk_error")
def flag_selected(visit: Visit) -> str:
    reason = visit.request.POST.get("reason", "")
    flagged = flag_many(cases=_selected(visit), reason=reason, by=visit.user)
    return f"Flagged {counted(flagged, 'case')}."


@in_project(Action.MANAGE)
@_list_form("bulk_error")
def assign(visit: Visit) -> str:
    to = None if "unassign" in visit.request.POST else _assignee(visit)
    done = assign_many(project=visit.project, cases=_selected(visit), to=to, by=visit.user)
    if to is None:
        return f"Unassigned {counted(done.changed, 'case')}."
    if done.passed_over:
        why = f"{to} gave the first review, or only a lead can decide"
        messages.warning(visit.request, f"Not assigned: {counted(done.passed_over, 'case')} where {why}.")
    return f"Assigned {counted(done.changed, 'case')} to {to}."


@in_project(Action.MANAGE)
@_list_form("retry_error")
def retry_failed(visit: Visit) -> str:
    return (
        f"{counted(aggregate_again(project=visit.project, only_failed=True), 'case')} sent to be tried again."
    )


@repeatable
@require_POST
@in_project(Action.REVIEW)
def review_these(visit: Visit) -> HttpResponse:
    query = visit.request.GET
    search, sorting = search_of(visit), SortForm(query)
    if not (search.is_valid() and sorting.is_valid()):
        return redirect(reverse("case-list", args=[visit.project.slug], query=query))
    kept = {name: str(query[name]) for name in (*search.filters, "sort") if query.get(name)}
    cases = in_order(search.qs, sorting.cleaned_data["sort"])
    return next_in_list(
        visit, start_worklist(project=visit.project, owner=visit.user, query=kept, cases=cases)
    )


@in_project(Action.READ)
@_list_form("filter_error")
def save(visit: Visit) -> str:
    name = visit.request.POST.get("name", "")
    saved = save_filter(project=visit.project, owner=visit.user, name=name, parameters=visit.request.GET)
    return f"Saved the filters as “{saved}”."


@in_project(Action.READ)
@_list_form("filter_error")
def delete(visit: Visit) -> str:
    own = saved_filters_of(project=visit.project, owner=visit.user)
    saved = own.filter(pk__in=_numbers(visit, "filter")).first()
    if saved is None:
        raise InvalidInput.at("filter", "you have no such saved filter")
    saved.delete()
    return f"Deleted the saved filter “{saved}”."


def _numbers(visit: Visit, name: str) -> list[int]:
    """Ticks from other pages come in one field, since a form's fields are limited in number."""
    sent = ",".join(visit.request.POST.getlist(name)).split(",")
    return [int(each) for each in sent if each.isdecimal() and len(each) <= MOST_DIGITS]


def _selected(visit: Visit) -> QuerySet[Case]:
    if visit.request.POST.get("scope") != "matching":
        return visit.project.cases.filter(pk__in=_numbers(visit, "case"))
    search = search_of(visit)
    if not search.is_valid():
        raise InvalidInput.at("filters", "remove those that are not valid first")
    matching: QuerySet[Case] = search.qs
    return matching


def _assignee(visit: Visit) -> User:
    chosen = reviewers(visit.project).filter(pk__in=_numbers(visit, "assignee")).first()
    if chosen is None:
        raise InvalidInput.at("assignee", "choose a member who can review")
    return chosen
