import uuid

from django.db import models
from django.utils import timezone

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.fields import JSONTextField
from verdicts.models.jobs import Job, JobStatus
from verdicts.models.projects import Project
from verdicts.models.users import User


def upload_path(upload: "Upload", _: str) -> str:
    """Nothing that the uploader chose is part of a path."""
    return f"{upload.project_id}/uploads/{uuid.uuid4().hex}"


class UploadStatus(models.TextChoices):
    PREVIEW = "preview"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    REFUSED = "refused"
    FAILED = "failed"


class Upload(models.Model):
    """A file of cases, from its arrival through its preview to its import."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    size = models.PositiveBigIntegerField()
    file = models.FileField(upload_to=upload_path, blank=True, help_text="Removed once it is imported.")
    prompts = models.FileField(
        upload_to=upload_path, blank=True, help_text="The input file of an OpenAI Batch."
    )
    rejects = models.FileField(upload_to=upload_path, blank=True, help_text="The cases with problems.")
    options = JSONTextField(default=dict, help_text="How to read it.")
    replace = models.BooleanField(default=False)
    policy = models.CharField(
        max_length=16, blank=True, default="", help_text="Whose policy is to be in force after an export."
    )
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="upload")

    def __str__(self) -> str:
        return self.name

    @property
    def status(self) -> UploadStatus:
        if self.job is None:
            return UploadStatus.PREVIEW
        if self.job.status == JobStatus.DONE and self.job.outcome["refused"]:
            return UploadStatus.REFUSED
        return UploadStatus(self.job.status)

    @property
    def is_importing(self) -> bool:
        return self.job is not None and not self.job.is_over


class ColumnMapping(models.Model):
    """The fields that were last chosen for the columns of a table with these headers."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="column_mappings", db_index=False)
    headers = models.CharField(max_length=64, help_text="A digest of them.")
    columns = JSONTextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "headers"], name="one_mapping_per_headers")]

    def __str__(self) -> str:
        return f"column mapping {self.pk}"
