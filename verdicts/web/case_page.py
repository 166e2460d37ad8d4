"""A case's page, and flagging the case from it."""

from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from aggregation.labels import Kind
from verdicts.models import Case
from verdicts.usecases.access import Action
from verdicts.usecases.flag import flag_case
from verdicts.usecases.history import history_of
from verdicts.web.access import Visit, in_project, person
from verdicts.web.paging import page_of
from verdicts.web.presenters import claims, questions, videos
from verdicts.web.presenters.verdict import review_reasons, summarise

_PRESENTERS = {Kind.CLAIM: claims.present, Kind.VIDEO: videos.present, Kind.QUESTION: questions.present}
_HISTORY_PAGE = 20


class FlagForm(forms.Form):
    reason = forms.CharField(
        label="What should the reviewer look at?",
        max_length=2_000,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
        error_messages={"required": "Say what the reviewer should look at."},
    )


@require_safe
@in_project(Action.READ)
def case_page(visit: Visit, pk: int) -> HttpResponse:
    case = _find(visit, pk)
    if case.is_pending and visit.request.headers.get("HX-Trigger") == "poller":
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return _show(visit, case, FlagForm())


@require_http_methods(["GET", "POST"])
@in_project(Action.REVIEW)
def flag(visit: Visit, pk: int) -> HttpResponse:
    case, form = _find(visit, pk), FlagForm(visit.request.POST)
    address = reverse("case", args=[visit.project.slug, pk], query=visit.request.GET)
    # A refused form is shown at this address, so its links lead here, as does signing in again.
    if visit.request.method == "GET":
        return redirect(address)
    if not form.is_valid():
        return _show(visit, case, form)
    flag_case(case=case, reason=form.cleaned_data["reason"], by=person(visit.request))
    messages.success(visit.request, "Flagged for review.")
    return redirect(address)


def _find(visit: Visit, pk: int) -> Case:
    return get_object_or_404(visit.project.cases.defer("search_text"), pk=pk)


def _show(visit: Visit, case: Case, form: FlagForm) -> HttpResponse:
    query, kind = visit.request.GET, Kind(visit.project.kind)
    stored = case.latest_result
    result = stored.data if stored else None
    history = history_of(case)[::-1]
    context = {
        "case": case,
        "stored": stored,
        "result": result,
        "summary": result and summarise(result),
        "reasons": review_reasons(case, history),
        "history": page_of(query, "history", history, _HISTORY_PAGE),
        "flag_form": form,
        # An earlier revision's result says nothing true about the judgments that the case has now.
        "judgments": _PRESENTERS[kind](case, None if case.is_pending else result, query),
    }
    return visit.render(f"cases/{kind}.html", context, status=400 if form.errors else 200)
