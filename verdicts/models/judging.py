"""A judge's work in progress, and the library that it finds evidence in."""

import uuid

from django.db import models
from django.utils import timezone

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.cases import Case
from verdicts.models.fields import JSONTextField
from verdicts.models.jobs import Job
from verdicts.models.projects import Project
from verdicts.models.users import User


class Judging(models.Model):
    """It goes once the judgments are stored."""

    case = models.OneToOneField(Case, models.CASCADE, related_name="judge_work")
    attempts = models.PositiveSmallIntegerField(default=0)
    step = models.CharField(max_length=100, blank=True, help_text="What it is doing now, in words.")
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    setback = models.TextField(blank=True, help_text="Why the last attempt failed, while another is to come.")
    updated_at = models.DateTimeField(default=timezone.now)
    answers = JSONTextField(default=dict, help_text="Those of a `verdicts.judges.base.Notebook`.")
    again_in = models.PositiveIntegerField(
        null=True, help_text="The revision at which someone asked for the case to be judged again."
    )
    again_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"judging of case {self.case_id}"


class TokenCount(models.Model):
    """All that a project's panel has spent on one model, trials and replies that did not count included."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="token_counts", db_index=False)
    model = models.CharField(max_length=MAX_NAME_LENGTH)
    replies = models.PositiveBigIntegerField(default=0)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    uncounted = models.PositiveBigIntegerField(default=0, help_text="Replies that came with no count.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "model"], name="one_token_count_per_model")]

    def __str__(self) -> str:
        return f"tokens of {self.model}"


def document_path(document: "Document", _: str) -> str:
    """Nothing that the uploader chose is part of a path."""
    return f"{document.project_id}/library/{uuid.uuid4().hex}"


class DocumentStatus(models.TextChoices):
    INDEXING = "indexing"
    READY = "ready"
    FAILED = "failed"


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents", db_index=False)
    digest = models.CharField(
        max_length=64, help_text="SHA-256 of the content, so that citations hold on any desk."
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    file = models.FileField(upload_to=document_path)
    size = models.PositiveBigIntegerField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="document")
    embedding_model = models.TextField(blank=True, help_text="The one that its passages were embedded with.")
    passage_count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_document_per_content")]

    def __str__(self) -> str:
        return self.name

    @property
    def failure(self) -> str:
        return self.job.failure if self.job else ""

    @property
    def status(self) -> DocumentStatus:
        if self.job and not self.job.is_over:
            return DocumentStatus.INDEXING
        return DocumentStatus.FAILED if self.failure else DocumentStatus.READY


class Passage(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages", db_index=False)
    position = models.PositiveIntegerField(help_text="From 1.")
    page = models.PositiveIntegerField(null=True)
    text = models.TextField()
    embedding = models.BinaryField(help_text="Little-endian 32-bit floats.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="one_passage_per_place")]

    def __str__(self) -> str:
        return f"passage {self.position} of document {self.document_id}"
