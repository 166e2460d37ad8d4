"""The parts of a claim's page that depend on who is looking."""

from typing import Any

from django import template
from django.template import RequestContext
from django.utils.safestring import mark_safe

from verdicts.formats.write_ups import as_html, citation_of
from verdicts.models import Case, FactCheck, Hold, Project
from verdicts.usecases.fact_checking.duplicates import duplicate_of
from verdicts.usecases.fact_checking.like_claims import others_like
from verdicts.usecases.fact_checking.write_ups import fact_check_of, is_hidden
from verdicts.usecases.review.blindness import Sight, hidden_from
from verdicts.web.access import person
from verdicts.web.presenters.like_claims import like_rows

register = template.Library()
register.filter("citation", citation_of)


@register.filter
def write_up_html(body: str) -> str:
    return mark_safe(as_html(body))


@register.simple_tag(takes_context=True)
def fact_checking_of(context: RequestContext, case: Case) -> dict[str, Any]:
    sight, panel = Sight(person(context.request)), context.get("panel")
    mark, check = duplicate_of(case, sight), fact_check_of(case)
    found = [] if mark else others_like(case=case, sight=sight)
    # A claim that is only similar, and has no verdict either, would tell a reviewer nothing.
    found = [each for each in found if each.is_settled or each.is_probably_the_same]
    is_wanted = Hold.NO_SOURCES in case.holds or any(each.is_probably_the_same for each in found)
    return {
        "original_id": mark and mark.original,
        "original": mark and case.project.cases.filter(external_id=mark.original).only("text").first(),
        "rows": like_rows(case.text, found),
        "is_open": is_wanted and bool(case.review_reasons or not case.review_id),
        "may_mark": bool(panel and panel.stage and not case.is_pending),
        "state": check.state,
        "is_outdated": not is_hidden(case, sight) and check.is_outdated,
    }


@register.simple_tag(takes_context=True)
def outdated_fact_checks(context: RequestContext, project: Project) -> int:
    outdated = project.cases.filter(pk__in=FactCheck.objects.outdated().values("case"))
    return outdated.exclude(hidden_from(person(context.request))).count()
