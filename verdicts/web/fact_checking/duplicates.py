"""Already checked, while a claim is typed, and the buttons that mark and unmark a duplicate."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from aggregation.errors import InvalidInput
from aggregation.text import clean_text
from verdicts.usecases.fact_checking.duplicates import mark_duplicate, undo_duplicate
from verdicts.usecases.fact_checking.like_claims import claims_like
from verdicts.usecases.people.access import Action
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import reporting
from verdicts.web.presenters.like_claims import like_rows
from verdicts.web.reviewing.queue import next_case
from verdicts.web.reviewing.serving import IN_QUEUE


class AsSeenForm(forms.Form):
    revision = forms.IntegerField(required=False)
    last_review = forms.IntegerField(required=False)


def original_in(visit: Visit) -> dict[str, Any]:
    """The pressed button names the original by its row, with the verdict that stood beside it."""
    verdict, _, row = visit.request.POST.get("original", "").partition(":")
    is_a_row = row.isdecimal() and len(row) < 18
    if (
        original := visit.project.cases.filter(pk=int(row) if is_a_row else 0)
        .only("project", "external_id")
        .first()
    ):
        return {"of": original.external_id, "verdict": verdict}
    raise InvalidInput.at("", "the other claim is no longer here")


@require_POST
@in_project(Action.READ)
def while_typing(visit: Visit) -> HttpResponse:
    text = clean_text(visit.request.POST.get("text", ""))
    rows = like_rows(text, claims_like(project=visit.project, text=text, sight=visit.sight))
    context = {"rows": rows, "is_open": True, "may_mark": Action.REVIEW in visit.actions, "is_new": True}
    return visit.render("fact_checking/already_checked.html", context)


@require_http_methods(["GET", "POST"])
@in_project(Action.REVIEW)
def mark(visit: Visit, pk: int) -> HttpResponse:
    case, seen = visit.case(pk), AsSeenForm(visit.request.POST)
    # Signing in again after a POST leads here with a GET.
    if visit.request.method == "POST" and seen.is_valid():
        with reporting(visit.request, f"Marked {case.external_id} as a duplicate."):
            mark_duplicate(case=case, by=visit.user, **original_in(visit), **seen.cleaned_data)
            return next_case(visit, after=pk) if IN_QUEUE in visit.request.GET else _back(visit, pk)
    return _back(visit, pk)


@require_http_methods(["GET", "POST"])
@in_project(Action.REVIEW)
def undo(visit: Visit, pk: int) -> HttpResponse:
    case = visit.case(pk)
    if visit.request.method == "POST":
        with reporting(visit.request, "It is no longer a duplicate, and needs a decision of its own."):
            undo_duplicate(case=case, by=visit.user)
    return _back(visit, pk)


def _back(visit: Visit, pk: int) -> HttpResponse:
    return redirect(reverse("case", args=[visit.project.slug, pk], query=visit.request.GET))
