"""An uploaded file, from its arrival through its import in the background to its removal."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files import File
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.progress import Progress
from aggregation.text import clean_text, shorten
from verdicts.formats.reading import CaseFile, ReadOptions, open_cases, parse_read_options
from verdicts.formats.tables.rejects_workbook import write_workbook
from verdicts.formats.unpacking import check_size
from verdicts.models import Job, JobKind, Project, Upload, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.importing.file_policies import PolicyChoice
from verdicts.usecases.importing.files import STEPS, import_file
from verdicts.usecases.importing.label_lists import LabelList
from verdicts.usecases.importing.mappings import last_mappings
from verdicts.usecases.importing.report import Report
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.store.new_files import NewFiles
from verdicts.usecases.work.jobs import start_job

KEPT_FOR = timedelta(days=7)


def uploads_of(project: Project, user: User) -> QuerySet[Upload]:
    """Newest first. Leads see all, and others their own."""
    uploads = project.uploads.select_related("job", "by").order_by("-pk")
    return uploads if may(user, Action.MANAGE, project) else uploads.filter(by=user)


def receive_upload(
    *, project: Project, by: User, file: "File[Any]", prompts: "File[Any] | None" = None
) -> Upload:
    remove_old_uploads()
    for each in (file, prompts):
        check_size(each.size if each else 0)
    name = shorten(clean_text(file.name or ""), MAX_NAME_LENGTH)
    upload = Upload(project=project, by=by, name=name, size=file.size)
    with NewFiles() as files:
        files.write(upload.file, file)
        if upload.file.size < upload.size:
            raise InvalidInput.at("file", "is shorter than its Content-Length: the upload was cut off")
        if prompts:
            files.write(upload.prompts, prompts)
        upload.save()
        files.keep()
    return upload


def set_options(
    *, upload: Upload, options: ReadOptions, replace: bool, policy: PolicyChoice | None = None
) -> None:
    """Say how the file is to be read. An upload that was refused goes back to its preview."""
    with _idle(upload):
        _forget_job(upload)
        upload.options, upload.replace = options.model_dump(mode="json", exclude_defaults=True), replace
        upload.policy = policy or ""
        upload.save()


def start_import(*, upload: Upload, by: User, skip_bad: bool = False) -> None:
    with _idle(upload):
        _forget_job(upload)
        upload.job = start_job(project=upload.project, kind=JobKind.IMPORT, by=by, skip_bad=skip_bad)
        upload.save()


def run_import_job(job: Job, progress: Progress) -> dict[str, Any]:
    upload = job.upload
    if job.outcome:
        # An earlier attempt was interrupted after its last step.
        return dict(job.outcome)
    progress(STEPS[0], 0)
    # What an interrupted attempt stored would now be counted as unchanged, so its own count stands.
    planned: dict[str, Any] | None = job.arguments.get("planned")

    def keep_plan(report: Report) -> None:
        if planned is None:
            Job.objects.filter(pk=job.pk).update(arguments=job.arguments | {"planned": report.as_json()})

    with TemporaryFile() as rejects:
        with open_upload(upload) as file:
            report = import_file(
                file=file,
                project=job.project,
                by=job.by,
                replace=upload.replace,
                skip_bad=job.arguments["skip_bad"],
                rejects=rejects,
                policy=policy_choice(upload),
                labels=label_list(upload),
                before_storing=keep_plan,
                progress=lambda step, done: progress(step, (STEPS.index(step) + done) / len(STEPS)),
            )
        if report.bad:
            upload.rejects.save("rejects", File(rejects), save=False)
    outcome = report.as_json()
    if planned and not report.refused and planned["bad"] == report.bad:
        outcome = planned
    with transaction.atomic():
        if not report.refused:
            remove_files(upload, "file", "prompts")
        upload.save(update_fields=["file", "prompts", "rejects"])
        Job.objects.filter(pk=job.pk).update(outcome=outcome)
    return outcome


def discard_upload(*, upload: Upload) -> None:
    """Cases that it imported stay."""
    with _idle(upload, needs_file=False):
        _forget_job(upload)
        remove_files(upload, "file", "prompts")
        upload.delete()


def remove_old_uploads() -> None:
    since = timezone.now() - KEPT_FOR
    for upload in Upload.objects.filter(Q(job=None) | Q(job__finished_at__lt=since), created_at__lt=since):
        with suppress(Conflict):
            discard_upload(upload=upload)


def remove_files(upload: Upload, *names: str) -> None:
    """Empties the fields, for the caller to save. The files go once that has been committed."""
    for name in names:
        stored: FieldFile = getattr(upload, name)
        if stored.name:
            transaction.on_commit(partial(stored.storage.delete, stored.name))
            setattr(upload, name, "")


def policy_choice(upload: Upload) -> PolicyChoice | None:
    return PolicyChoice(upload.policy) if upload.policy else None


def label_list(upload: Upload) -> LabelList | None:
    return LabelList.asked_for(parse_read_options(upload.options))


def rejects_suffix(upload: Upload) -> str:
    return str(upload.job.outcome.get("rejects_suffix", "")) if upload.job else ""


def rejects_name(upload: Upload, suffix: str = "") -> str:
    return f"{upload.name.partition('.')[0] or 'upload'}-rejects{suffix or rejects_suffix(upload)}"


def open_rejects(upload: Upload, *, as_xlsx: bool) -> tuple[IO[bytes], str]:
    """The bad cases and a name for their file."""
    if not as_xlsx:
        return upload.rejects.open("rb"), rejects_name(upload)
    with ExitStack() as unless_written, Path(upload.rejects.path).open("rb") as rejects:
        book = unless_written.enter_context(TemporaryFile())
        write_workbook(rejects, rejects_suffix(upload), book)
        book.seek(0)
        unless_written.pop_all()
    return book, rejects_name(upload, ".xlsx")


@contextmanager
def open_upload(
    upload: Upload, *, preview: bool = False, columns: dict[str, str] | None = None
) -> Iterator[CaseFile]:
    """`columns` stand in for those that were chosen."""
    options = parse_read_options(
        upload.options | {"kind": None} | ({"columns": columns} if columns else {}),
        usual_labels=upload.project.policy.rules.labels,
        to_be_judged=bool(upload.project.judge),
        takes_bare=upload.project.desk_kind.is_fact_checked,
        usual_kind=upload.project.kind,
    )
    with ExitStack() as stack:
        try:
            file = stack.enter_context(Path(upload.file.path).open("rb"))
            prompts = stack.enter_context(Path(upload.prompts.path).open("rb")) if upload.prompts else None
        except FileNotFoundError:
            raise InvalidInput.at(
                "", "the uploaded file is no longer in the data folder; upload it again"
            ) from None
        recall = last_mappings(upload.project)
        yield stack.enter_context(open_cases(file, options, prompts=prompts, preview=preview, recall=recall))


@contextmanager
def _idle(upload: Upload, *, needs_file: bool = True) -> Iterator[None]:
    """Holds an upload's lock, with its fields fresh, provided that no job is at work on it."""
    with transaction.atomic():
        try:
            upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
        except Upload.DoesNotExist:
            raise Conflict.at("", "this upload has been discarded") from None
        if upload.is_importing:
            raise Conflict.at("", "this file is being imported")
        if needs_file and not upload.file:
            raise Conflict.at("", "this file has already been imported")
        yield


def _forget_job(upload: Upload) -> None:
    remove_files(upload, "rejects")
    job, upload.job = upload.job, None
    if job:
        job.delete()
