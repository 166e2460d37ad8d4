"""Choosing a file, previewing it, and following its import."""

from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import capfirst
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from aggregation.errors import InvalidInput, Problem
from aggregation.labels import Kind
from aggregation.limits import MAX_FILE_BYTES
from verdicts.formats.reading import parse_read_options
from verdicts.models import Upload
from verdicts.usecases.errors import Conflict
from verdicts.usecases.importing import uploads
from verdicts.usecases.importing.file_policies import PolicyStatus, is_in_force, take_up_policy
from verdicts.usecases.importing.preview import preview_upload
from verdicts.usecases.people.access import Action
from verdicts.web.access import Visit, in_project
from verdicts.web.importing.controls import (
    ReadingForm,
    choices_beyond,
    column_controls,
    posted_options,
    posted_policy,
)
from verdicts.web.importing.panel_card import panel_card
from verdicts.web.importing.pointers import Pointers
from verdicts.web.importing.reports import present_report

_RECENT = 20
_FAULTS = 5


@require_http_methods(["GET", "HEAD", "POST"])
@in_project(Action.INGEST)
def choose_file(visit: Visit) -> HttpResponse:
    user, refusal = visit.user, ""
    if visit.request.method == "POST":
        try:
            onward = _to_page(_receive(visit))
            # The page's script would follow a redirect, and so have the preview made twice.
            is_script = "HX-Request" in visit.request.headers
            return HttpResponseClientRedirect(onward["Location"]) if is_script else onward
        except InvalidInput as error:
            refusal = str(error)
    recent = uploads.uploads_of(visit.project, user)[:_RECENT]
    context = {"uploads": recent, "refusal": refusal, "max_bytes": str(MAX_FILE_BYTES)}
    return visit.render(
        "importing/choose.html", context, HTTPStatus.BAD_REQUEST if refusal else HTTPStatus.OK
    )


@require_http_methods(["GET", "HEAD", "POST"])
@in_project(Action.INGEST)
def upload_page(visit: Visit, pk: int) -> HttpResponse:
    upload, data = _find(visit, pk), visit.request.POST
    if visit.request.method != "POST":
        return _outcome(visit, upload) if upload.job else _preview(visit, upload, upload.options, [])
    try:
        # Only a second click or a second tab conflicts, and the page shows what the first one started.
        with suppress(Conflict):
            options, policy = posted_options(data), posted_policy(data)
            uploads.set_options(upload=upload, options=options, replace="replace" in data, policy=policy)
            if "start" in data:
                uploads.start_import(upload=upload, by=visit.user)
    except InvalidInput as error:
        if upload.file:
            return _preview(visit, upload, data.dict(), error.problems)
    return _to_page(upload)


@require_POST
@in_project(Action.INGEST)
def import_good(visit: Visit, pk: int) -> HttpResponse:
    upload = _find(visit, pk)
    with suppress(Conflict):
        uploads.start_import(upload=upload, by=visit.user, skip_bad=True)
    return _to_page(upload)


@require_POST
@in_project(Action.INGEST)
def back_to_preview(visit: Visit, pk: int) -> HttpResponse:
    upload = _find(visit, pk)
    with suppress(Conflict):
        options, policy = parse_read_options(upload.options), uploads.policy_choice(upload)
        uploads.set_options(upload=upload, options=options, replace=upload.replace, policy=policy)
    return _to_page(upload)


@require_POST
@in_project(Action.MANAGE)
def take_policy(visit: Visit, pk: int) -> HttpResponse:
    upload = _find(visit, pk)
    if (offer := _offer(upload)) is None:
        raise Http404("This import offers no policy.")
    try:
        take_up_policy(project=visit.project, by=visit.user, **offer)
    except InvalidInput as error:
        messages.error(visit.request, capfirst(str(error)))
    return _to_page(upload)


@require_POST
@in_project(Action.INGEST)
def discard(visit: Visit, pk: int) -> HttpResponse:
    upload = _find(visit, pk)
    try:
        uploads.discard_upload(upload=upload)
    except Conflict:
        return _to_page(upload)
    return redirect("import", visit.project.slug)


@require_safe
@in_project(Action.INGEST)
def rejects(visit: Visit, pk: int) -> Any:
    upload = _find(visit, pk)
    if not upload.rejects:
        raise Http404("This import has no bad cases.")
    try:
        file, name = uploads.open_rejects(upload, as_xlsx="xlsx" in visit.request.GET)
    except InvalidInput as error:
        messages.error(visit.request, capfirst(str(error)))
        return _to_page(upload)
    return FileResponse(file, as_attachment=True, filename=name)


def _find(visit: Visit, pk: int) -> Upload:
    return get_object_or_404(uploads.uploads_of(visit.project, visit.user), pk=pk)


def _to_page(upload: Upload) -> HttpResponse:
    return redirect("upload", upload.project.slug, upload.pk)


def _receive(visit: Visit) -> Upload:
    file, prompts = visit.request.FILES.get("file"), visit.request.FILES.get("prompts")
    if file is None:
        raise InvalidInput.at("", "choose a file to import")
    return uploads.receive_upload(project=visit.project, by=visit.user, file=file, prompts=prompts)


def _preview(visit: Visit, upload: Upload, values: dict[str, Any], refusals: list[Problem]) -> HttpResponse:
    kind, preview = Kind(visit.project.kind), preview_upload(upload=upload, by=visit.user)
    roles = upload.options.get("columns", {}) | (preview.proposal.columns if preview.proposal else {})
    columns = column_controls(preview, roles, kind)
    pointers, form = Pointers([each.column.header for each in columns]), ReadingForm(values, kind, preview)
    report = preview.report and present_report(preview.report.as_json(), pointers, is_stored=False)
    faults = [pointers.reword(_sentence(fault)) for fault in (refusals or preview.faults)[:_FAULTS]]
    form.mark(pointers.targets)
    context = {
        "upload": upload,
        "preview": preview,
        "report": report,
        "faults": faults,
        "columns": [
            each.pointed_at(is_a_question=bool(faults)) if f"column-{n}" in pointers.targets else each
            for n, each in enumerate(columns, 1)
        ],
        "choices_beyond": choices_beyond(preview, columns),
        "panel": preview.is_wide and panel_card(preview, roles),
        "form": form,
        "shows_options": any(form.initial.values())
        or any(each.startswith("id_") for each in pointers.targets),
    }
    return visit.render(
        "importing/preview.html", context, HTTPStatus.BAD_REQUEST if refusals else HTTPStatus.OK
    )


def _sentence(problem: Problem) -> str:
    """A header keeps its own letter case."""
    return str(problem) if problem.path and problem.line is None else str(capfirst(str(problem)))


def _outcome(visit: Visit, upload: Upload) -> HttpResponse:
    pointers, outcome = Pointers(is_linked=False), upload.job.outcome if upload.job else {}
    if (offer := _offer(upload)) and is_in_force(visit.project, **offer):
        outcome = outcome | {"policy": outcome["policy"] | {"status": PolicyStatus.RESTORED}}
    context = {
        "upload": upload,
        "job": upload.job,
        "failure": pointers.reword(str(capfirst(upload.job.failure if upload.job else ""))),
        "report": outcome and present_report(outcome, pointers, is_stored=not outcome["refused"]),
        "is_a_table": uploads.rejects_suffix(upload) == ".csv",
    }
    return visit.render("importing/outcome.html", context)


def _offer(upload: Upload) -> dict[str, Any] | None:
    """The version and digest of the policy that a finished import left aside."""
    policy = upload.job.outcome.get("policy") if upload.job and upload.status == "done" else None
    is_offered = policy and policy["status"] == PolicyStatus.OFFERED
    return {"version": policy["version"], "digest": policy["digest"]} if policy and is_offered else None
