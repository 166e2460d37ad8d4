"""The library's pages."""

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from aggregation.errors import InvalidInput
from verdicts.models import Document
from verdicts.usecases.judging.library import add_document, remove_document
from verdicts.usecases.people.access import Action
from verdicts.web.access import Visit, in_project, person
from verdicts.web.managing.forms import button
from verdicts.web.paging import page_of
from verdicts.web.wording import counted

_PAGE_SIZE = 50


@require_safe
@in_project(Action.READ)
def library(visit: Visit) -> HttpResponse:
    documents = visit.project.documents.select_related("job").order_by("-pk")
    context = {
        "page": page_of(visit.request.GET, "page", documents, _PAGE_SIZE),
        "is_indexing": documents.filter(job__due_at__isnull=False).exists(),
    }
    return visit.render("judging/library.html", context)


@require_POST
@in_project(Action.REVIEW)
def add(visit: Visit) -> HttpResponse:
    request, before = visit.request, visit.project.documents.count()
    files, refused = request.FILES.getlist("file"), 0
    for file in files:
        try:
            add_document(project=visit.project, file=file, name=file.name or "", by=person(request))
        except InvalidInput as error:
            refused += 1
            messages.error(request, error.problems[0].message)
    if not files:
        messages.error(request, "Choose a file first.")
    elif refused < len(files):
        added = visit.project.documents.count() - before
        known = f" The library already had {len(files) - refused - added}." * (added < len(files) - refused)
        messages.success(request, f"Added {counted(added, 'document')}.{known}")
    return redirect("library", visit.project.slug)


@require_safe
@in_project(Action.READ)
def document(visit: Visit, digest: str) -> HttpResponse:
    found, query = visit.project.documents.filter(digest=digest).first(), visit.request.GET
    if found is None:
        return visit.render("judging/removed.html", {}, status=404)
    cited = int(text) if (text := query.get("passage", "")[:9]).isdecimal() else 0
    passages = found.passages.defer("embedding").order_by("position")
    page = page_of(query, "page", passages, _PAGE_SIZE, default=max(cited - 1, 0) // _PAGE_SIZE + 1)
    return visit.render("judging/document.html", {"document": found, "page": page, "cited": cited})


@require_safe
@in_project(Action.READ)
def download(visit: Visit, digest: str) -> FileResponse:
    """Never shown in place, since HTML and PDF can hold scripts."""
    found = _document(visit, digest)
    try:
        file = found.file.open("rb")
    except FileNotFoundError:
        raise Http404("The file is no longer in the data folder.") from None
    name = " ".join(found.name.split())
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/octet-stream")


@button(Action.MANAGE, "library")
def remove(visit: Visit, digest: str) -> str:
    found = _document(visit, digest)
    remove_document(document=found)
    return f"{found.name} is out of the library."


def _document(visit: Visit, digest: str) -> Document:
    return get_object_or_404(visit.project.documents, digest=digest)
