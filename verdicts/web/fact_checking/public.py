"""A published fact-check's page for readers. It is made from what a lead published, and never from the case."""

from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from verdicts.http import origin
from verdicts.models import FactCheck, Project
from verdicts.usecases.fact_checking.claim_review import as_json, of_editions
from verdicts.usecases.fact_checking.publishing import editions_of, has_had_a_public_page


@login_not_required
@require_safe
@cache_control(no_cache=True)
def public_page(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    project = Project.objects.filter(slug=slug).first()
    check = project and FactCheck.objects.filter(token=token, case__project=project).defer("draft").first()
    if not (project and check and has_had_a_public_page(check)):
        raise Http404
    editions, address = editions_of(check), origin(request) + request.path
    if check.is_published and editions[-1].url:
        return HttpResponseRedirect(editions[-1].url)
    context = {
        "publisher": project.name,
        "kind": project.kind,
        "edition": editions[-1],
        "published_at": editions[0].at,
        "corrections": [each for each in editions if each.note and not each.is_withdrawal],
        "address": address,
        "claim_review": check.is_published and as_json(of_editions(project, editions, address)),
    }
    status = HTTPStatus.OK if check.is_published else HTTPStatus.GONE
    return HttpResponse(render_to_string("fact_checking/public.html", context), status=status)
