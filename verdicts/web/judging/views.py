"""Choosing a project's judge, and trying a failed case again."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from verdicts.judges.settings import RUBRIC, judges_of
from verdicts.usecases.judging.again import judge_again
from verdicts.usecases.judging.choosing import offers_for, proposed_strategy, set_judge
from verdicts.usecases.judging.working import retry_case
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.configuring import aggregate_again, change_policy
from verdicts.web.access import Visit, in_project
from verdicts.web.judging.forms import JudgeForm, RubricForm
from verdicts.web.managing.forms import button, form_page, posted, refusals_on
from verdicts.web.wording import words


@form_page
@in_project(Action.MANAGE)
def judge(visit: Visit) -> HttpResponse:
    project, data = visit.project, posted(visit.request)
    has_rubric = RUBRIC in judges_of(project.kind)
    form = (RubricForm if has_rubric else JudgeForm)(project, data)
    chosen = project.judge if data is None else data.get("judge", "")
    if form.is_valid():
        with refusals_on(form, form.places):
            set_judge(project=project, settings=form.settings | {"judge": chosen or None})
            messages.success(
                visit.request, "The judge is saved." if chosen else "This project has no judge now."
            )
            return redirect("panel" if chosen == RUBRIC else "judge", project.slug)
    context = {
        "form": form,
        "offers": offers_for(project),
        "chosen": chosen,
        "has_rubric": has_rubric,
        "strategy": proposed_strategy(project),
    }
    return visit.render("judging/judge.html", context)


@button(Action.MANAGE, "judge")
def take_strategy(visit: Visit) -> str:
    if strategy := proposed_strategy(visit.project):
        change_policy(project=visit.project, changes={"strategy": strategy}, by=visit.user)
        aggregate_again(project=visit.project)
    return f"The strategy is {words(str(visit.project.policy.rules.strategy)).lower()}."


@button(Action.REVIEW, "case", "pk")
def retry(visit: Visit, pk: int) -> str:
    retry_case(case=visit.case(pk))
    return "It is being tried again."


@button(Action.REVIEW, "case", "pk")
def again(visit: Visit, pk: int) -> str:
    judge_again(case=visit.case(pk), by=visit.user)
    return "The panel is being asked." if visit.project.judge == RUBRIC else "It is being judged again."
