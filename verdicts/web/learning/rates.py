"""The Rates page."""

from http import HTTPStatus
from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from aggregation.errors import InvalidInput
from aggregation.text import clean_text
from verdicts.usecases.learning.rates import fields_to_group_by, shares_in
from verdicts.usecases.people.access import Action
from verdicts.usecases.review.blindness import hidden_from
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import sentence
from verdicts.web.presenters.rates import compared, present_rates


@require_safe
@in_project(Action.READ)
def rates(visit: Visit) -> HttpResponse:
    project, query = visit.project, visit.request.GET
    by, fields = clean_text(query.get("by", "")), fields_to_group_by(project)
    context: dict[str, Any] = {
        "by": by,
        "fields": [(name, name) for name in dict.fromkeys([*fields, by]) if name],
        "hidden": project.cases.filter(hidden_from(visit.user)).count(),
    }
    try:
        shares = shares_in(project, by=by, viewer=visit.user)
        context |= present_rates(shares.rates(), project, by, query.get("label", ""))
        if len(context["groups"]) > 1:
            context["second"] = query.get("second", context["groups"][1][0])
        if by and "first" in query:
            groups = query["first"], query.get("second", "")
            context["comparison"] = compared(shares.differences(*groups), context["label"], *groups)
    except InvalidInput as error:
        problem = error.problems[0]
        context["problem"] = sentence(
            f"The {'field' if problem.path == 'by' else f'{problem.path} group'}: {problem.message}"
        )
    return visit.render(
        "learning/rates.html", context, HTTPStatus.BAD_REQUEST if "problem" in context else HTTPStatus.OK
    )
