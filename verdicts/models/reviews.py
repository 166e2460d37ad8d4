"""People's decisions, and what they pass over."""

from django.db import models
from django.utils import timezone

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.append_only import AppendOnly
from verdicts.models.cases import Case
from verdicts.models.fields import NameSetField
from verdicts.models.history import VerificationResult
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
    rating = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="The desk's own word for it.")
    verdict = models.TextField(blank=True, help_text="Empty when a question has no right answer.")
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"review of case {self.case_id}"

    @property
    def author(self) -> str:
        return self.imported_name or str(self.by)


class Skip(models.Model):
    """The queue offers this case to others, until it is decided."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="skips", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="skips")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "user"], name="one_skip_each")]

    def __str__(self) -> str:
        return f"case {self.case_id} skipped by {self.user}"
