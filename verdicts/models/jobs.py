from django.db import models
from django.db.models import Q
from django.utils import timezone

from verdicts.models.fields import JSONTextField
from verdicts.models.projects import Project
from verdicts.models.users import User


class JobKind(models.TextChoices):
    IMPORT = "import"
    DRAW_AUDITS = "draw_audits"
    READ_URGENCY = "read_urgency"
    FIT = "fit"
    WATCH_BUDGET = "watch_budget"
    EVALUATE = "evaluate"
    ASSESS = "assess"
    WEIGH = "weigh"
    INDEX = "index"
    SIGN_OFF = "sign_off"
    TRY_PANEL = "try_panel"
    RUN_PANEL = "run_panel"


# Those that the `judges` queue runs, since only its workers have the models and the keys.
JUDGES_JOBS = (JobKind.INDEX, JobKind.TRY_PANEL, JobKind.RUN_PANEL)


class JobStatus(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    """Long work for a worker of the `jobs` or `judges` queue. One that is interrupted runs again from its start."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=16, choices=JobKind)
    status = models.CharField(max_length=16, choices=JobStatus, default=JobStatus.QUEUED)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(
        null=True, default=timezone.now, help_text="When a worker may take it; null once over."
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    step = models.CharField(max_length=100, blank=True, help_text="What it is doing now, in words.")
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    arguments = JSONTextField(default=dict)
    outcome = JSONTextField(default=dict)
    failure = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="job_due")]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def is_over(self) -> bool:
        return self.status in (JobStatus.DONE, JobStatus.FAILED)
