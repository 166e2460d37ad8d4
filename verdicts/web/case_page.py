"""A case's page."""

from http import HTTPStatus

from django.core.cache import cache
from django.http import HttpResponse
from django.utils.module_loading import import_string
from django.views.decorators.http import require_safe

from aggregation.labels import Kind
from aggregation.policy import Policy
from verdicts.judges.settings import RUBRIC
from verdicts.kinds import KINDS
from verdicts.models import Case, EventKind, VerificationResult
from verdicts.usecases.judging.again import can_be_judged_again
from verdicts.usecases.judging.panel_votes import waits_for_a_run
from verdicts.usecases.people.access import Action
from verdicts.usecases.review.alternatives import alternatives_for
from verdicts.usecases.review.history import fill_in, history_of
from verdicts.usecases.review.ties import rests_on_nothing
from verdicts.web.access import Visit, in_project
from verdicts.web.paging import page_of
from verdicts.web.presenters.history import decision_in, sentences
from verdicts.web.presenters.verdict import (
    last_look,
    review_reasons,
    reviews_for_the_lead,
    summarise,
)
from verdicts.web.reviewing.choices import Draft
from verdicts.web.reviewing.panel import panel_for
from verdicts.web.reviewing.serving import IN_QUEUE, progress_in_list, serving_query

_PRESENTERS = {name: import_string(kind.presenter) for name, kind in KINDS.items()}
_HISTORY_PAGE = 20
# What is brought up to date while the case is pending, beside its judgments.
_REGIONS = "#subject,#outcome,#reasons,#choices,#moves,#details,#history"


@require_safe
@in_project(Action.READ)
def case_page(visit: Visit, pk: int) -> HttpResponse:
    case = visit.case(pk)
    if case.is_pending and not case.awaits_judge and visit.request.headers.get("HX-Trigger") == "poller":
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return show_case(visit, case, Draft())


def show_case(
    visit: Visit, case: Case, draft: Draft, refusal: str = "", status: int = HTTPStatus.OK
) -> HttpResponse:
    query, kind, user = visit.request.GET, Kind(visit.project.kind), visit.user
    sight, may_review = visit.sight, Action.REVIEW in visit.actions
    history = history_of(case, sight)[::-1]
    shown = page_of(query, "history", history, _HISTORY_PAGE)
    fill_in(case, shown.items)
    seen = sight.shown_to_decide(case) if may_review else sight.shown(case)
    stored = seen.latest_result
    outcome = stored.data if stored else None
    result = outcome or sight.outline(case)
    # An earlier revision's result says nothing true about the judgments that the case has now.
    judgments = _PRESENTERS[kind](seen, None if case.is_pending else result, query)
    voters = judgments.get("voters", "")
    if outcome and rests_on_nothing(outcome):
        outcome = None
    context = {
        "case": seen,
        "stored": stored,
        "result": result,
        "summary": summarise(case, outcome, _rules(visit, stored), voters) if stored and outcome else None,
        "reasons": review_reasons(seen, history, since=case.review.created_at if case.review else None),
        "disagreeing": [
            (each, decision_in(each, result, kind)) for each in reviews_for_the_lead(seen, history)
        ],
        "last_look": last_look(seen, history),
        "comments": [entry for entry in history if entry.kind == EventKind.COMMENTED],
        "history": shown,
        "sentences": list(zip(shown.items, sentences(case, shown.items, result), strict=True)),
        "panel": panel_for(case, result, user, draft) if may_review else None,
        "in_queue": IN_QUEUE in query,
        "serving": serving_query(query),
        "in_list": progress_in_list(visit, case),
        "judge_button": _judge_button(
            case, was_judged=any(each.kind == EventKind.JUDGED for each in history)
        ),
        "waits_for_a_run": waits_for_a_run(case),
        "refusal": refusal,
        "judgments": judgments,
        "regions": f"{_REGIONS},{judgments.get('regions', '#judgments')}",
    }
    return visit.render(f"cases/{kind}.html", context, status=status)


def _rules(visit: Visit, stored: VerificationResult) -> Policy:
    """Those that gave the result. The project's own are read already, and a fitted model is slow to read twice."""
    project = visit.project
    policy = project.policy if stored.policy_id == project.policy.pk else stored.policy
    return policy.rules.for_kind(Kind(project.kind))


def _judge_button(case: Case, *, was_judged: bool) -> str:
    label = "Ask the panel" if case.project.judge == RUBRIC else "Judge again" if was_judged else ""
    return label if label and can_be_judged_again(case) else ""


@require_safe
@in_project(Action.READ)
def alternatives(visit: Visit, pk: int) -> HttpResponse:
    """The same for every reader, and seconds of work for the longest video, so it is kept for each revision."""
    case = visit.case(pk)
    if visit.sight.hides_verdict(case):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    name = f"alternatives:{case.pk}:{case.created_at.timestamp()}:{case.revision}:{case.decided_revision}"
    return HttpResponse(cache.get_or_set(name, lambda: _render_alternatives(visit, case), timeout=3600))


def _render_alternatives(visit: Visit, case: Case) -> bytes:
    found = alternatives_for(case=case)
    context = {"alternatives": found, "differing": sum(each.differs for each in found)}
    return visit.render("cases/alternatives.html", context).content
