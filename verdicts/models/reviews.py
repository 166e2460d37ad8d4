"""People's decisions, and the cases that they pass over, audit or have open."""

from django.db import models
from django.utils import timezone

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.append_only import AppendOnly
from verdicts.models.cases import Case
from verdicts.models.fields import JSONTextField, NameSetField
from verdicts.models.history import VerificationResult
from verdicts.models.projects import Project
from verdicts.models.users import User


class Stage(models.TextChoices):
    SINGLE = "single", "Review"
    FIRST = "first", "First review"
    SECOND = "second", "Second review"
    LEAD = "lead", "Lead's decision"


class Review(AppendOnly):
    """A person's decision on the result that they saw. A correction is another review."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="reviews")
    result = models.ForeignKey(VerificationResult, models.CASCADE, related_name="reviews")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="reviews")
    imported_name = models.CharField(
        max_length=MAX_NAME_LENGTH, blank=True, help_text="Who made it, if elsewhere."
    )
    stage = models.CharField(max_length=8, choices=Stage, default=Stage.SINGLE)
    reasons = NameSetField(default=tuple, help_text="Why the case was in the queue.")
    overrules = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(
        null=True, help_text="How long the reviewer had the case open, if that is known."
    )
    rating = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="The desk's own word for it.")
    verdict = models.TextField(blank=True, help_text="Empty when a question has no right answer.")
    typed = models.TextField(
        blank=True, help_text="How the reviewer spelled the answer, if not as `verdict` does."
    )
    note = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["created_at"], name="review_by_time")]

    def __str__(self) -> str:
        return f"review of case {self.case_id}"

    @property
    def author(self) -> str:
        return self.imported_name or str(self.by)

    @property
    def seen_verdict(self) -> str | None:
        return self.result.data["verdict"] if self.result.data else None

    def is_by(self, user: User) -> bool:
        """An imported review has only a name to go by."""
        return self.by_id == user.pk or self.imported_name == str(user)


class Skip(models.Model):
    """The queue offers this case to others, until it is decided."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="skips", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="skips")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "user"], name="one_skip_each")]

    def __str__(self) -> str:
        return f"case {self.case_id} skipped by {self.user}"


class Auditor(models.Model):
    """A key that has taken up this case's audit. It is not shown the verdict until a decision stands."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="auditors", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="audits")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "user"], name="one_audit_each")]

    def __str__(self) -> str:
        return f"case {self.case_id} audited by {self.user}"


class OpenPage(models.Model):
    """One showing of a case in one tab. The reviewer's lease is given back when the last of them has gone."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="open_pages", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=32)
    has_left = models.BooleanField(default=False)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "user", "name"], name="one_page_per_name")]

    def __str__(self) -> str:
        return self.name


class Worklist(models.Model):
    """A list that someone reviews from top to bottom. Its cases are fixed, since reviewing them can reorder it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    owner = models.ForeignKey(User, models.CASCADE, related_name="worklists")
    created_at = models.DateTimeField(default=timezone.now)
    query = JSONTextField(help_text="The list's filters and order.")
    rows = JSONTextField()

    def __str__(self) -> str:
        return f"worklist {self.pk}"
