"""Creating a project, and renaming it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from aggregation.labels import Kind
from verdicts.kinds import KINDS
from verdicts.usecases.people.access import Action, require_administrator
from verdicts.usecases.people.members import administrators
from verdicts.usecases.projects.configuring import create_project, rename_project
from verdicts.web.access import Visit, in_project, person
from verdicts.web.managing.forms import NameForm, explained, form_page, posted, refusals_on

_SLUG_LENGTH = 64
_KINDS = {name: kind.about for name, kind in KINDS.items()}


class ProjectForm(NameForm):
    kind = forms.ChoiceField(
        label="What will it hold? This cannot be changed later.",
        choices=[(kind.value, f"{kind.title()}s") for kind in Kind],
        widget=forms.RadioSelect,
    )
    slug = forms.SlugField(
        max_length=_SLUG_LENGTH,
        required=False,
        help_text="Its name in addresses and in the API: letters, digits and hyphens. It never changes.",
        widget=forms.TextInput({"data-slug-of": "id_name"}),
    )

    def clean_slug(self) -> str:
        name = self.cleaned_data.get("name", "")
        slug: str = self.cleaned_data["slug"] or slugify(name)[:_SLUG_LENGTH]
        if name and not slug:
            raise forms.ValidationError("Give a slug: none can be made from this name.")
        return slug


@form_page
def new_project(request: HttpRequest) -> HttpResponse:
    require_administrator(person(request))
    form = ProjectForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return redirect("overview", create_project(by=person(request), **form.cleaned_data).slug)
    return render(
        request, "managing/new_project.html", {"form": form, "kinds": explained(form["kind"], _KINDS)}
    )


@form_page
@in_project(Action.MANAGE)
def general(visit: Visit) -> HttpResponse:
    form = NameForm(posted(visit.request), initial={"name": visit.project.name})
    if form.is_valid():
        rename_project(project=visit.project, name=form.cleaned_data["name"])
        messages.success(visit.request, "The name is saved.")
        return redirect("settings", visit.project.slug)
    return visit.render("managing/general.html", {"form": form, "administrators": administrators()})
