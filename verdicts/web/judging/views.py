"""Choosing a project's judge, and trying a failed case again."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from verdicts.judges.settings import JudgeSettings, judges_of
from verdicts.usecases.judging.again import judge_again
from verdicts.usecases.judging.choosing import judge_settings, offers_for, set_judge
from verdicts.usecases.judging.working import retry_case
from verdicts.usecases.people.access import Action
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import button, form_page, posted, refusals_on
from verdicts.web.wording import words

_FIELDS: dict[Any, type[forms.Field]] = {
    int: forms.IntegerField,
    float: forms.FloatField,
    bool: forms.BooleanField,
}


@form_page
@in_project(Action.MANAGE)
def judge(visit: Visit) -> HttpResponse:
    project, data = visit.project, posted(visit.request)
    form = forms.Form(data, initial=judge_settings(project).model_dump())
    for name in {name: None for judge in judges_of(project.kind).values() for name in judge.options}:
        field = JudgeSettings.model_fields[name]
        form.fields[name] = _FIELDS[field.annotation](
            label=words(name), help_text=field.description or "", required=field.annotation is not bool
        )
    chosen = project.judge if data is None else data.get("judge", "")
    if form.is_valid():
        with refusals_on(form):
            set_judge(project=project, settings=form.cleaned_data | {"judge": chosen or None})
            messages.success(
                visit.request, "The judge is saved." if chosen else "This project has no judge now."
            )
            return redirect("judge", project.slug)
    return visit.render("judging/judge.html", {"form": form, "offers": offers_for(project), "chosen": chosen})


@button(Action.REVIEW, "case", "pk")
def retry(visit: Visit, pk: int) -> str:
    retry_case(case=visit.case(pk))
    return "It is being tried again."


@button(Action.REVIEW, "case", "pk")
def again(visit: Visit, pk: int) -> str:
    judge_again(case=visit.case(pk), by=visit.user)
    return "It is being judged again."
