"""The policy editor, with its preview."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from aggregation.policy import Policy
from aggregation.template import PLACEHOLDERS
from verdicts.usecases.learning.thresholds import as_it_would_stand, budget_warning
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.projects.policy_editing import draft_policy, known_sources, revise_policy
from verdicts.usecases.projects.policy_preview import preview_policy, try_on_a_case
from verdicts.web.access import Visit, in_project, person
from verdicts.web.managing.forms import explained, form_page, posted, refusals_on
from verdicts.web.managing.policy_folds import folds_of
from verdicts.web.managing.policy_form import PolicyForm
from verdicts.web.managing.policy_words import PLACEHOLDER_MEANINGS
from verdicts.web.presenters.policy import describe_changes
from verdicts.web.wording import FLAG_MEANINGS

_MOVES_SHOWN = 6


@form_page
@in_project(Action.MANAGE)
def editor(visit: Visit) -> HttpResponse:
    form, then = _form(visit), visit.request.POST.get("then")
    if then in ("save", "aggregate") and form.is_valid():
        with refusals_on(form, form.places()):
            return _save(visit, form, aggregate=then == "aggregate")
    context = _outcome(visit, form) | {
        "strategies": explained(form["strategy"], form.kind.spec.strategies),
        "flags": explained(form["review_flags"], FLAG_MEANINGS),
        "always": explained(form["always_review"], FLAG_MEANINGS),
        "folds": folds_of(form),
        "sources": known_sources(visit.project),
        "placeholders": [(f"{{{name}}}", PLACEHOLDER_MEANINGS.get(name, "")) for name in PLACEHOLDERS],
    }
    return visit.render("managing/policy.html", context)


@require_POST
@in_project(Action.MANAGE)
def preview(visit: Visit) -> HttpResponse:
    return visit.render("managing/parts/live_preview.html", _outcome(visit, _form(visit)))


def _form(visit: Visit) -> PolicyForm:
    return PolicyForm(posted(visit.request), project=visit.project)


@transaction.atomic
def _save(visit: Visit, form: PolicyForm, *, aggregate: bool) -> HttpResponse:
    project, opened = visit.project, form.cleaned_data["version"]
    version = revise_policy(
        project=project, changes=form.changes(), based_on=opened, by=person(visit.request)
    )
    if aggregate:
        aggregate_again(project=project)
    news = "Nothing was changed. " if version == opened else ""
    messages.success(visit.request, f"{news}Version {version} is in force.")
    return redirect("policy-versions", project.slug)


def _outcome(visit: Visit, form: PolicyForm) -> dict[str, Any]:
    project, policy = visit.project, visit.project.policy
    context: dict[str, Any] = {"form": form}
    if not form.is_bound:
        context["example"] = try_on_a_case(project=project, rules=policy.rules)
    elif form.is_valid():
        with refusals_on(form, form.places()):
            opened = form.cleaned_data["version"]
            context |= preview_of(
                visit, draft_policy(project=project, changes=form.changes(), based_on=opened)
            )
    return context | {"is_stale": str(form["version"].value()) != str(policy.version)}


def preview_of(visit: Visit, rules: Policy) -> dict[str, Any]:
    current = visit.project.policy.rules
    rules = as_it_would_stand(visit.project, rules, current)
    found = preview_policy(project=visit.project, rules=rules)
    moves = sorted(found.verdicts.items(), key=lambda move: -len(move[1]))
    return {
        "preview": found,
        "moves": moves[:_MOVES_SHOWN],
        "other_moves": sum(len(cases) for _, cases in moves[_MOVES_SHOWN:]),
        "changes": describe_changes(current, rules),
        "caution": budget_warning(rules),
        "new_audits": round(max(rules.audit_share - current.audit_share, 0) * found.total),
        "example": try_on_a_case(project=visit.project, rules=rules),
    }
