"""Adding a case by form."""

from django.http import HttpResponse

from verdicts.usecases.access import Action
from verdicts.web.access import Visit, in_project


@in_project(Action.INGEST)
def new_case(visit: Visit) -> HttpResponse:
    return visit.render("projects/no_cases.html", {})
