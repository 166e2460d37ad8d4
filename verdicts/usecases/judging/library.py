"""A project's documents: adding, indexing and removing them."""

from hashlib import sha256
from typing import IO, Any

from django.core.files.base import ContentFile
from django.db import transaction

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.progress import Progress
from aggregation.text import clean_text, shorten
from verdicts.judges.base import JudgeError, require
from verdicts.judges.documents import MAX_BYTES, check_document, split_document
from verdicts.models import Document, DocumentStatus, Job, JobKind, Passage, Project, User
from verdicts.models.bulk import insert_rows
from verdicts.usecases.judging.choosing import loaded_judges
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.store.new_files import NewFiles
from verdicts.usecases.work.jobs import start_job

_AT_A_TIME = 64


def add_document(*, project: Project, file: IO[bytes], name: str, by: User) -> Document:
    """Content that the library already has is not added twice. If it had failed, it is tried again."""
    if not project.desk_kind.has_library:
        raise InvalidInput.at("", "only a project of claims has a library")
    name, content = shorten(clean_text(name), MAX_NAME_LENGTH) or "document", file.read(MAX_BYTES + 1)
    try:
        check_document(content)
    except JudgeError as error:
        raise InvalidInput.at("file", f"{name} cannot be added. {error}") from None
    new = Document(project=project, digest=sha256(content).hexdigest(), name=name, size=len(content), by=by)
    with NewFiles() as files:
        files.write(new.file, ContentFile(content))
        with transaction.atomic():
            lock_project(project)
            found = project.documents.filter(digest=new.digest).first() or new
            if found is new or found.status == DocumentStatus.FAILED:
                start_indexing(found)
        if found is new:
            files.keep()
    return found


@transaction.atomic
def start_indexing(document: Document) -> None:
    earlier, document.job = (
        document.job,
        start_job(project=document.project, kind=JobKind.INDEX, by=document.by),
    )
    document.save()
    if earlier:
        earlier.delete()


def remove_document(*, document: Document) -> None:
    """Cases keep the passages that they cited."""
    with transaction.atomic():
        lock_project(document.project)
        Job.objects.filter(document=document).delete()
        Document.objects.filter(pk=document.pk).delete()
    document.file.delete(save=False)


def run_index_job(job: Job, progress: Progress) -> dict[str, Any]:
    if (document := Document.objects.filter(job=job).first()) is None:
        return {}
    try:
        progress("Reading", 0)
        require("nli")
        with document.file.open("rb") as file:
            passages = split_document(file.read(), document.name)
        embedder = loaded_judges().embedder
    except JudgeError as error:
        raise InvalidInput.at("", str(error)) from None
    vectors: list[bytes] = []
    for start in range(0, len(passages), _AT_A_TIME):
        progress("Embedding", start / len(passages))
        vectors += (
            row.tobytes()
            for row in embedder.passages([each.text for each in passages[start : start + _AT_A_TIME]])
        )
    rows = [
        (document.pk, position, each.page, each.text, vector)
        for position, (each, vector) in enumerate(zip(passages, vectors, strict=True), 1)
    ]
    with transaction.atomic():
        lock_project(job.project)
        if Document.objects.filter(job=job).update(embedding_model=embedder.name, passage_count=len(rows)):
            document.passages.all().delete()
            insert_rows(Passage, ("document", "position", "page", "text", "embedding"), rows)
    return {"passages": len(rows)}
