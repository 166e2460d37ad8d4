from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.fields import JSONTextField, NameSetField
from verdicts.models.projects import Project

if TYPE_CHECKING:
    from verdicts.models.history import VerificationResult


class Status(models.TextChoices):
    PENDING = "pending"
    DECIDED = "decided"
    NEEDS_REVIEW = "needs_review", "Needs review"
    REVIEWED = "reviewed"
    FAILED = "failed"


class Hold(models.TextChoices):
    """A reason for review that belongs to the case, and so outlasts any one result."""

    FLAGGED = "flagged", "Flagged by a person"


# The record of work. A broker's message only wakes a worker to look at it.
UNDECIDED = Q(decided_revision__lt=F("revision"))


class CaseQuerySet(models.QuerySet["Case"]):
    def pending(self) -> Self:
        return self.filter(UNDECIDED)

    def locked(self) -> Self:
        """Row locks on PostgreSQL, taken in one order. SQLite's transactions already exclude each other."""
        return self.select_for_update(no_key=True, of=["self"]).order_by("pk")


class Case(models.Model):
    """A claim, video or question. Every change that could alter its result raises `revision`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="cases", db_index=False)
    external_id = models.CharField("the sender's id", max_length=MAX_NAME_LENGTH)
    revision = models.PositiveIntegerField(default=1)
    decided_revision = models.PositiveIntegerField(default=0)
    judgment_count = models.PositiveIntegerField(default=0)
    holds = NameSetField(default=tuple)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    # Copied from the latest result, for lists to filter and sort on. Long answers are shortened.
    verdict = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    confidence = models.FloatField(null=True)
    flags = NameSetField(default=tuple)
    doubts = NameSetField(default=tuple, help_text="The flags that the policy sends to review.")
    has_failed = models.BooleanField(default=False)

    # Derived from the fields above by `update_standing`.
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    final_verdict = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)

    # Long values come last, since SQLite reads through a row to reach a column.
    answer_type = models.CharField(max_length=16, default="auto")
    search_text = models.TextField(blank=True, help_text="The id and text, folded: SQLite only folds ASCII.")
    text = models.TextField(blank=True)
    gold = models.TextField(blank=True)
    media_url = models.TextField(blank=True)
    metadata = JSONTextField(default=dict)

    objects = CaseQuerySet.as_manager()

    STANDING_FIELDS: ClassVar[tuple[str, ...]] = ("status", "final_verdict")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "external_id"], name="one_case_per_id"),
            models.CheckConstraint(condition=Q(decided_revision__lte=F("revision")), name="decided_no_later"),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="case_list"),
            models.Index(fields=["project", "status", "final_verdict", "flags", "holds"], name="case_counts"),
            models.Index(fields=["updated_at"], condition=UNDECIDED, name="case_pending"),
        ]

    def __str__(self) -> str:
        return self.external_id

    @property
    def has_conflict(self) -> bool:
        return Flag.CONFLICT in self.flags

    @property
    def is_pending(self) -> bool:
        return self.decided_revision < self.revision

    @property
    def review_reasons(self) -> tuple[str, ...]:
        """Why the case is waiting for a person; empty if it is not."""
        return self.holds + self.doubts

    @cached_property
    def latest_result(self) -> "VerificationResult | None":
        """It is an earlier revision's while the case is pending. For many cases, see `attach_results`."""
        result: VerificationResult | None = self.results.filter(revision=self.decided_revision).first()
        return result

    @property
    def full_verdict(self) -> str | None:
        """The final verdict, not shortened."""
        result = self.latest_result.data if self.latest_result else None
        return result["verdict"] if result else None

    def update_standing(self) -> None:
        """The one place where status is worked out. The caller saves `STANDING_FIELDS`."""
        self.final_verdict = self.verdict
        if self.is_pending:
            self.status = Status.PENDING
        elif self.review_reasons:
            self.status = Status.NEEDS_REVIEW
        else:
            self.status = Status.FAILED if self.has_failed else Status.DECIDED


class KindManager(models.Manager["Case"]):
    def get_queryset(self) -> CaseQuerySet:
        return CaseQuerySet(self.model, using=self._db).filter(
            project__kind=Kind(self.model.__name__.lower())
        )


class Claim(Case):
    """A case whose judgments are `evidence`."""

    objects = KindManager()  # type: ignore[misc]

    class Meta:
        proxy = True


class Video(Case):
    """A case whose judgments are `frames`."""

    objects = KindManager()  # type: ignore[misc]

    class Meta:
        proxy = True


class Question(Case):
    """A case whose judgments are `candidates`."""

    objects = KindManager()  # type: ignore[misc]

    class Meta:
        proxy = True
