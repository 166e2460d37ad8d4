"""Choosing a file, previewing it, and following its import."""

from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from aggregation.errors import InvalidInput, Problem
from aggregation.labels import Kind
from aggregation.limits import MAX_FILE_BYTES
from verdicts.formats.reading import parse_read_options
from verdicts.models import Upload
from verdicts.usecases.access import Action
from verdicts.usecases.errors import Conflict
from verdicts.usecases.importing import uploads
from verdicts.usecases.importing.preview import preview_upload
from verdicts.web.access import Visit, in_project, person
from verdicts.web.importing.controls import ReadingForm, column_controls, posted_options

_RECENT = 20


@require_http_methods(["GET", "HEAD", "POST"])
@in_project(Action.INGEST)
def choose_file(visit: Visit) -> HttpResponse:
    user, refusal = person(visit.request), ""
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
            uploads.set_options(upload=upload, options=posted_options(data), replace="replace" in data)
            if "start" in data:
                uploads.start_import(upload=upload, by=person(visit.request))
    except InvalidInput as error:
        if upload.file:
            return _preview(visit, upload, data.dict(), error.problems)
    return _to_page(upload)


@require_POST
@in_project(Action.INGEST)
def import_good(visit: Visit, pk: int) -> HttpResponse:
    upload = _find(visit, pk)
    with suppress(Conflict):
        uploads.start_import(upload=upload, by=person(visit.request), skip_bad=True)
    return _to_page(upload)


@require_POST
@in_project(Action.INGEST)
def back_to_preview(visit: Visit, pk: int) -> HttpResponse:
    upload = _find(visit, pk)
    with suppress(Conflict):
        uploads.set_options(upload=upload, options=parse_read_options(upload.options), replace=upload.replace)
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
    return FileResponse(upload.rejects.open("rb"), as_attachment=True, filename=uploads.rejects_name(upload))


def _find(visit: Visit, pk: int) -> Upload:
    return get_object_or_404(uploads.uploads_of(visit.project, person(visit.request)), pk=pk)


def _to_page(upload: Upload) -> HttpResponse:
    return redirect("upload", upload.project.slug, upload.pk)


def _receive(visit: Visit) -> Upload:
    file, prompts = visit.request.FILES.get("file"), visit.request.FILES.get("prompts")
    if file is None:
        raise InvalidInput.at("", "choose a file to import")
    return uploads.receive_upload(project=visit.project, by=person(visit.request), file=file, prompts=prompts)


def _preview(visit: Visit, upload: Upload, values: dict[str, Any], refusals: list[Problem]) -> HttpResponse:
    kind, preview = Kind(visit.project.kind), preview_upload(upload=upload, by=person(visit.request))
    context = {
        "upload": upload,
        "preview": preview,
        "report": preview.report and preview.report.as_json(),
        "faults": refusals or preview.faults,
        "columns": column_controls(preview.columns, upload.options.get("columns", {}), kind),
        "form": ReadingForm(values, kind, is_table=bool(preview.columns or preview.faults)),
    }
    return visit.render(
        "importing/preview.html", context, HTTPStatus.BAD_REQUEST if refusals else HTTPStatus.OK
    )


def _outcome(visit: Visit, upload: Upload) -> HttpResponse:
    return visit.render("importing/outcome.html", {"upload": upload, "job": upload.job})
