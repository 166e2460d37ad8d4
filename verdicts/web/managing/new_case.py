"""Adding a case by form."""

import secrets
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.parsing import parse_case
from aggregation.text import quote
from verdicts.kinds import KINDS
from verdicts.models import Case
from verdicts.usecases.errors import Conflict
from verdicts.usecases.fact_checking.duplicates import add_as_duplicate
from verdicts.usecases.people.access import Action
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.ingest import ingest
from verdicts.usecases.store.media import add_media
from verdicts.web.access import Visit, in_project
from verdicts.web.fact_checking.duplicates import original_in
from verdicts.web.managing.forms import Rows, form_page, posted, refusals_on

_MAX_ROWS = 100


@form_page
@in_project(Action.INGEST)
def new_case(visit: Visit) -> HttpResponse:
    kind, data = Kind(visit.project.kind), posted(visit.request)
    has_judge = bool(visit.project.judge)
    case_form, row_form = KINDS[kind].forms_with_a_judge if has_judge else KINDS[kind].forms
    form = case_form(data, None if data is None else visit.request.FILES)
    rows = Rows(row_form, "judgment", data, [] if visit.project.for_its_judge else [{}, {}], limit=_MAX_ROWS)
    if form.is_valid() and rows.is_valid():
        places: dict[str, tuple[forms.Form, str | None]] = {
            f"{kind.spec.list_name}[{position}].{name}": (row, name)
            for position, row in enumerate(rows.filled)
            for name in row.fields
        }
        with refusals_on(form, places | dict.fromkeys(("of", "verdict"), (form, None))):
            return _add(visit, form, rows)
    return visit.render("managing/new_case.html", {"form": form, "rows": rows})


@transaction.atomic
def _add(visit: Visit, form: forms.Form, rows: Rows) -> HttpResponse:
    project = visit.project
    fields = _given(form)
    if video := fields.pop("file", None):
        # Two videos can have one title, so the content of the form does not tell them apart.
        fields.setdefault("id", secrets.token_hex(6))
    if not rows.filled and not project.for_its_judge:
        raise InvalidInput.at("", f"a case needs at least one {project.spec.noun}")
    case = parse_case(
        fields | {project.spec.list_name: [_given(row) for row in rows.filled]},
        judge=project.for_its_judge,
    )
    lock_project(project)
    stored = project.cases.filter(external_id=case.id).first()
    # The API would add to that case, which nobody expects of a form for a new one.
    if stored and form.cleaned_data["id"]:
        raise Conflict.at("id", f"there is already a case {quote(case.id)}")
    [post] = ingest(project=project, cases=[case], by=visit.user).posts
    if video:
        add_media(case=Case.objects.get(pk=post.case.pk), file=video, by=visit.user)
    told = "This case was already here." if stored else "The case is added."
    if not stored and "original" in visit.request.POST and Action.REVIEW in visit.actions:
        add_as_duplicate(case=Case.objects.get(pk=post.case.pk), by=visit.user, **original_in(visit))
        told = "The claim is added, as a duplicate."
    messages.success(visit.request, told)
    return redirect("case", project.slug, post.case.pk)


def _given(form: forms.Form) -> dict[str, Any]:
    return {name: value for name, value in form.cleaned_data.items() if value not in (None, "")}
