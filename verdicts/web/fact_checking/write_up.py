"""A claim's write-up: the page on which it is drafted, published, corrected and withdrawn."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from verdicts.formats.fact_checks import Draft
from verdicts.http import origin
from verdicts.kinds.forms import LongText, line
from verdicts.models import Case, FactCheck
from verdicts.usecases.fact_checking import publishing, write_ups
from verdicts.usecases.fact_checking.claim_review import as_json, of_editions
from verdicts.usecases.people.access import Action
from verdicts.web.access import Visit, in_project
from verdicts.web.managing.forms import form_page, posted, refusals_on
from verdicts.web.presenters.claims import passages_to_cite

_OF_THE_DRAFT = Draft.model_fields.keys() - {"citations"}
_SAVE, _PUBLISH, _WITHDRAW = "save", "publish", "withdraw"


class WriteUpForm(forms.Form):
    """One form for all three buttons, so that a lead publishes the words that they see."""

    claimant = line("Claimant")
    claimant_type = forms.ChoiceField(
        label="The claimant is",
        required=False,
        choices=[("person", "A person"), ("organization", "An organization")],
    )
    claimed_on = forms.DateField(
        label="Claimed on", required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    claim_url = line("Link to the claim")
    body = LongText(label="Write-up", rows=14, help_text="In Markdown. Cite a passage with its Cite button.")
    url = line("Address of your article")
    note = LongText(label="Note to readers", help_text="Say what you correct, or why you withdraw it.")
    version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    last_review = forms.IntegerField(widget=forms.HiddenInput, required=False)


@form_page
@in_project(Action.READ)
def write_up(visit: Visit, pk: int) -> HttpResponse:
    case, data = visit.case(pk), posted(visit.request)
    act = data.get("act", _SAVE) if data is not None else None
    if act and (Action.REVIEW if act == _SAVE else Action.MANAGE) not in visit.actions:
        raise PermissionDenied("An analyst drafts a write-up, and a lead publishes or withdraws it.")
    if not visit.project.desk_kind.is_fact_checked:
        raise Http404("Only claims are written up.")
    form = WriteUpForm(data)
    if form.is_valid():
        with refusals_on(form, {"version": (form, None), "last_review": (form, None)}):
            messages.success(visit.request, _act(visit, case, act, form.cleaned_data))
            return redirect("write-up", visit.project.slug, pk)
    context = _context(visit, visit.case(pk), form)
    return visit.render(
        "fact_checking/write_up.html", context, HTTPStatus.BAD_REQUEST if act else HTTPStatus.OK
    )


@transaction.atomic
def _act(visit: Visit, case: Case, act: str | None, sent: dict[str, Any]) -> str:
    if act == _WITHDRAW:
        publishing.withdraw(case=case, by=visit.user, note=sent["note"])
        return "The fact-check is withdrawn."
    before = write_ups.fact_check_of(case)
    fields = {name: sent[name] for name in _OF_THE_DRAFT if sent[name]}
    write_ups.save_draft(case=case, by=visit.user, version=sent["version"], **fields)
    if act != _PUBLISH:
        return "The draft is saved."
    # Saving has taken up the passages as they are now, which the lead has not seen.
    publishing.refuse_stale_citations(case, Draft(**before.draft))
    terms = {name: sent[name] for name in ("url", "note", "last_review")}
    check = publishing.publish(case=case, by=visit.user, **terms)
    return (
        "Nothing has changed since it was published." if check.editions == before.editions else "Published."
    )


def _context(visit: Visit, case: Case, form: WriteUpForm) -> dict[str, Any]:
    check = write_ups.fact_check_of(case)
    shared = {"case": case, "form": form, "state": check.state, "result": None}
    if write_ups.is_hidden(case, visit.sight):
        return shared | {"is_hidden": True}
    draft, editions = Draft(**check.draft), publishing.editions_of(check)
    address = publishing.address_of(visit.project, check, origin(visit.request))
    _fill(form, case, check, draft)
    return shared | {
        "draft": draft,
        "editions": editions,
        "address": address,
        "has_public_pages": settings.PUBLIC_PAGES,
        "obstacle": publishing.obstacle_to_publishing(case),
        "is_outdated": check.is_outdated,
        "is_ahead": check.is_published and editions[-1].write_up != draft,
        "cites_what_is_gone": write_ups.cites_what_is_gone(case, draft),
        "claim_review": check.is_published
        and address
        and as_json(of_editions(visit.project, editions, address)),
        "passages": passages_to_cite(case, visit.request.GET),
    }


def _fill(form: WriteUpForm, case: Case, check: FactCheck, draft: Draft) -> None:
    """A refused form keeps its words. The page now shows what it was refused over, so sending it again goes through."""
    as_seen = {"version": check.version, "last_review": case.review_id or 0}
    if form.is_bound:
        form.data = {name: form.data.get(name) for name in form.fields} | as_seen
    else:
        form.initial = (
            draft.model_dump() | as_seen | {"url": check.editions[-1]["url"] if check.editions else ""}
        )
