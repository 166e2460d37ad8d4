from django.http import HttpResponse
from django.views.decorators.http import require_safe

from verdicts.usecases.access import Action
from verdicts.usecases.alternatives import alternatives_for
from verdicts.web.access import Visit, in_project
from verdicts.web.judgments.cases import case_of


@require_safe
@in_project(Action.READ)
def alternatives(visit: Visit, pk: int) -> HttpResponse:
    found = alternatives_for(case=case_of(visit, pk))
    context = {"alternatives": found, "differing": sum(each.differs for each in found)}
    return visit.render("cases/alternatives.html", context)
