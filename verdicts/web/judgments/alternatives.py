from http import HTTPStatus

from django.core.cache import cache
from django.http import HttpResponse
from django.views.decorators.http import require_safe

from verdicts.models import Case
from verdicts.usecases.people.access import Action
from verdicts.usecases.review.alternatives import alternatives_for
from verdicts.web.access import Visit, in_project


@require_safe
@in_project(Action.READ)
def alternatives(visit: Visit, pk: int) -> HttpResponse:
    """The same for every reader, and seconds of work for the longest video, so it is kept for each revision."""
    case = visit.case(pk)
    if visit.sight.hides_verdict(case):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    name = f"alternatives:{case.pk}:{case.created_at.timestamp()}:{case.revision}:{case.decided_revision}"
    return HttpResponse(cache.get_or_set(name, lambda: _render(visit, case), timeout=3600))


def _render(visit: Visit, case: Case) -> bytes:
    found = alternatives_for(case=case)
    context = {"alternatives": found, "differing": sum(each.differs for each in found)}
    return visit.render("cases/alternatives.html", context).content
