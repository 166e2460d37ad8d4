"""The quality page, and what a lead does with models there."""

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from aggregation.explanations.estimates import advise_on, describe_budget
from aggregation.policy import FITTED, RELIABILITY
from verdicts.models import Policy
from verdicts.usecases.learning.adopting import MIN_LABELS, adopt_model, dismiss_model, roll_back
from verdicts.usecases.learning.assurance import assurance_of
from verdicts.usecases.learning.audit import start_blind_check
from verdicts.usecases.learning.quality import quality_of
from verdicts.usecases.learning.refitting import NEW_LABELS, start_fit
from verdicts.usecases.learning.standing import standing_of
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.configuring import aggregate_again, change_policy
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import button
from verdicts.web.presenters.answer import answer_for
from verdicts.web.presenters.learning import present_standing
from verdicts.web.presenters.policy import describe_model
from verdicts.web.presenters.quality import present_report
from verdicts.web.wording import counted

_button = button(Action.MANAGE, "quality")


@require_safe
@in_project(Action.READ)
def quality(visit: Visit) -> HttpResponse:
    project, query = visit.project, visit.request.GET
    found, standing, rules = quality_of(project), standing_of(project), project.policy.rules
    known = assurance_of(project)
    is_biased = query.get("labels") == "all" and found.all_labels not in (None, found.random)
    report = found.all_labels if is_biased else found.random
    offered = standing.proposal.model.budget if standing.proposal else None
    unlabelled = standing.proposal and standing.proposal.model.unlabelled
    context = {
        "answer": answer_for(project, known, found, has_proposal=standing.proposal is not None),
        "known": known,
        "quality": found,
        "standing": standing,
        "rules": rules,
        "model": describe_model(None if rules.lacks_a_model else rules.model)
        if rules.strategy in FITTED
        else "",
        "budget": rules.budget and describe_budget(rules.budget),
        "offered_budget": offered and describe_budget(offered),
        "can_fit": (standing.labels.total >= MIN_LABELS or rules.strategy == RELIABILITY)
        and not standing.fitting,
        "advice": unlabelled and advise_on(unlabelled),
        "new_labels": NEW_LABELS,
        "is_biased": is_biased,
        "report": report,
        **present_standing(standing, rules),
        **(present_report(report, query.get("strategy", "")) if report else {}),
    }
    return visit.render("learning/quality.html", context)


@button(Action.MANAGE, "queue")
def check(visit: Visit) -> str:
    drawn = counted(start_blind_check(project=visit.project), "case")
    news = f"{drawn} drawn at random now wait for review, with the machine’s verdict hidden."
    if (limit := visit.project.policy.rules.reviews_per_day) is not None:
        news += (
            f" They count towards the {counted(limit, 'review')} a day, and any that do not fit are deferred."
        )
    return news


@_button
def trust_gold(visit: Visit) -> str:
    change_policy(project=visit.project, changes={"gold_is_random": True}, by=visit.user)
    return "The gold now counts as a random sample."


@_button
def fit(visit: Visit) -> str:
    start_fit(project=visit.project, by=visit.user)
    return "A model is being fitted."


@_button
def adopt(visit: Visit) -> str:
    policy = adopt_model(project=visit.project, proposal=seen_number(visit, "proposal"), by=visit.user)
    return _now_in_force(visit, policy)


@_button
def dismiss(visit: Visit) -> str:
    dismiss_model(project=visit.project, proposal=seen_number(visit, "proposal"))
    return "The model is dismissed. The next fit will offer another."


@_button
def go_back(visit: Visit) -> str:
    to = seen_number(visit, "to") if "to" in visit.request.POST else None
    return _now_in_force(visit, roll_back(project=visit.project, by=visit.user, to=to))


def seen_number(visit: Visit, name: str) -> int:
    seen = visit.request.POST.get(name, "")
    return int(seen) if seen.isascii() and seen.isdigit() and len(seen) < 19 else 0


def _now_in_force(visit: Visit, policy: Policy) -> str:
    news = f"Version {policy.version} is in force"
    if "aggregate" not in visit.request.POST:
        return f"{news}, for new and changed cases."
    return f"{news}, and {counted(aggregate_again(project=visit.project), 'case')} will be aggregated again."
