"""Starting a sign-off, watching it, and its record."""

from django import forms
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from aggregation.errors import InvalidInput
from verdicts.http import download_response
from verdicts.models import JobKind, SignOff
from verdicts.models.cases import LABELLED
from verdicts.usecases.exporting import FORMATS
from verdicts.usecases.people.access import Action, open_project
from verdicts.usecases.projects.search import find_cases
from verdicts.usecases.signing.record import EXTENSIONS, record_of, verdicts_file
from verdicts.usecases.signing.starting import abandon, give_up_on, start_sign_off
from verdicts.usecases.work.jobs import last_job
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import button, form_page, posted, refusals_on
from verdicts.web.presenters.sign_offs import present_record

_OF_THE_LIST = ("sort", "page")


class LimitForm(forms.Form):
    limit = forms.FloatField(
        label="The most that may be wrong, in percent", initial=5, min_value=0.01, max_value=50
    )


@form_page
@in_project(Action.READ)
def sign_offs(visit: Visit) -> HttpResponse:
    project, form = visit.project, LimitForm(posted(visit.request))
    filters = {
        name: value for name, value in visit.request.GET.dict().items() if value and name not in _OF_THE_LIST
    }
    if form.is_bound:
        open_project(slug=project.slug, user=visit.user, action=Action.MANAGE)
    if form.is_valid():
        with refusals_on(form):
            max_error = round(form.cleaned_data["limit"] / 100, 10)
            started = start_sign_off(project=project, max_error=max_error, filters=filters, by=visit.user)
            return redirect("sign-off", project.slug, started.pk)
    try:
        batch, problem = find_cases(project, filters, visit.user), ""
    except InvalidInput as error:
        batch, problem = project.cases.none(), str(error)
    context = {
        "form": form,
        "filters": filters,
        "problem": problem,
        "count": batch.count(),
        "labelled": batch.filter(LABELLED).count(),
        "earlier": project.sign_offs.select_related("by").order_by("-pk"),
    }
    return visit.render("signing/start.html", context)


@require_safe
@in_project(Action.READ)
def sign_off(visit: Visit, pk: int) -> HttpResponse:
    found = _find(visit, pk)
    context = present_record(record_of(found))
    if found.is_open:
        job = last_job(visit.project, JobKind.SIGN_OFF)
        called = visit.project.cases.filter(turn__isnull=False).order_by("turn")
        context["stuck"] = [visit.sight.shown(each) for each in called.filter(is_for_a_lead=True)]
        context["failure"] = job.failure if job else ""
    return visit.render("signing/sign_off.html", context)


@require_safe
@in_project(Action.READ)
def download(visit: Visit, pk: int, extension: str) -> HttpResponseBase:
    """`html` is the record as one file that needs nothing else."""
    found, name = _find(visit, pk), f"{visit.project.slug}-sign-off-{pk}"
    if found.is_open or extension not in ("html", *EXTENSIONS):
        raise Http404
    if extension in EXTENSIONS:
        return download_response(verdicts_file(found, extension, visit.user), name, FORMATS[extension])
    page = render_to_string(
        "signing/certificate.html", present_record(record_of(found)) | {"project": visit.project}
    )
    return HttpResponse(page, headers={"Content-Disposition": f'attachment; filename="{name}.html"'})


@button(Action.MANAGE, "sign-off", "pk")
def stop(visit: Visit, pk: int) -> str:
    abandon(sign_off=_find(visit, pk), by=visit.user)
    return "The sign-off is abandoned. Its reviews stay."


@button(Action.MANAGE, "sign-off", "pk")
def give_up(visit: Visit, pk: int, case: int) -> str:
    give_up_on(sign_off=_find(visit, pk), case=visit.case(case), by=visit.user)
    return "That case counts as wrong."


def _find(visit: Visit, pk: int) -> SignOff:
    return get_object_or_404(visit.project.sign_offs, pk=pk)
