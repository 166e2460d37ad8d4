"""The case list, as a file."""

from django.http import Http404, HttpResponseBase
from django.views.decorators.http import require_safe

from verdicts.http import export_response
from verdicts.usecases.exporting import formats_of
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.search import CaseFilter
from verdicts.web.access import Visit, in_project, person
from verdicts.web.case_list import render_list


@require_safe
@in_project(Action.READ)
def download(visit: Visit, format: str) -> HttpResponseBase:
    if format not in formats_of(visit.project):
        raise Http404
    search = CaseFilter(visit.request.GET, project=visit.project, viewer=person(visit.request))
    if not search.is_valid():
        return render_list(visit)
    return export_response(visit.request, visit.project, search.qs, format, person(visit.request))
