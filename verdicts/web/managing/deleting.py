"""Deleting a case or a project, each after a page that says what will go."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from verdicts.usecases.operating.deleting import delete_case, delete_project
from verdicts.usecases.people.access import Action, require_administrator
from verdicts.usecases.projects.stats import project_stats
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import form_page, posted, reporting


class SlugForm(forms.Form):
    slug = forms.CharField(label="Type the project’s slug to confirm")


@form_page
@in_project(Action.MANAGE)
def case(visit: Visit, pk: int) -> HttpResponse:
    found = visit.case(pk)
    if visit.request.method != "POST":
        return visit.render("managing/delete_case.html", {"case": found})
    with reporting(visit.request, f"The case {found.external_id} is deleted."):
        delete_case(case=found, by=visit.user)
        return redirect("case-list", visit.project.slug)
    return redirect("case", visit.project.slug, pk)


@form_page
@in_project(Action.READ)
def project(visit: Visit) -> HttpResponse:
    require_administrator(visit.user)
    form = SlugForm(posted(visit.request))
    if form.is_valid():
        if form.cleaned_data["slug"] == visit.project.slug:
            delete_project(project=visit.project, by=visit.user)
            messages.success(visit.request, f"The project {visit.project.name} is deleted.")
            return redirect("home")
        form.add_error("slug", f"That is not its slug, which is {visit.project.slug}.")
    total = project_stats(visit.project, most_verdicts=0).total
    return visit.render("managing/delete_project.html", {"form": form, "total": total})
