"""Importing an upload in the background."""

from tempfile import TemporaryFile
from typing import Any

from django.core.files import File
from django.db import transaction

from verdicts.models import Job
from verdicts.usecases.importing.files import STEPS, import_file
from verdicts.usecases.importing.report import Report
from verdicts.usecases.importing.uploads import label_list, open_upload, policy_choice, remove_files
from verdicts.usecases.work.heartbeat import Progress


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
