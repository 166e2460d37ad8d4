from django.http import HttpResponse

from verdicts.usecases.access import Action
from verdicts.web.access import Visit, in_project


@in_project(Action.MANAGE)
def webhooks(visit: Visit) -> HttpResponse:
    return visit.render("layouts/project.html", {})
