"""The Team page, and clearing one's inbox."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from verdicts.http import team_response
from verdicts.usecases.people.access import Action
from verdicts.usecases.review.inbox import clear_notices
from verdicts.usecases.team.figures import MOST_WEEKS, USUAL_WEEKS, team_figures
from verdicts.usecases.team.sheet import WRITERS
from verdicts.web.access import Visit, in_project, person
from verdicts.web.presenters.team import team_tables

_SPANS = (USUAL_WEEKS, 13, 52)


class SpanForm(forms.Form):
    weeks = forms.IntegerField(min_value=1, max_value=MOST_WEEKS)


class ClearingForm(forms.Form):
    notice = forms.IntegerField(min_value=1, max_value=2**62, required=False)
    up_to = forms.IntegerField(min_value=1, max_value=2**62, required=False)


def _weeks(visit: Visit) -> int:
    form = SpanForm(visit.request.GET)
    return int(form.cleaned_data["weeks"]) if form.is_valid() else USUAL_WEEKS


@require_safe
@in_project(Action.MANAGE)
def team(visit: Visit) -> HttpResponse:
    weeks = _weeks(visit)
    tables = team_tables(team_figures(project=visit.project, weeks=weeks), visit.project.slug)
    return visit.render("team/team.html", {"tables": tables, "weeks": weeks, "spans": _SPANS})


@require_safe
@in_project(Action.MANAGE)
def download(visit: Visit, format: str) -> HttpResponseBase:
    if format not in WRITERS:
        raise Http404
    return team_response(visit.project, weeks=_weeks(visit), format=format)


@require_POST
def clear_inbox(request: HttpRequest) -> HttpResponse:
    if (form := ClearingForm(request.POST)).is_valid():
        one, up_to = form.cleaned_data["notice"], form.cleaned_data["up_to"]
        clear_notices(user=person(request), ids=[one] if one else [], up_to=up_to)
    return redirect("home")
