"""What happened to a case. Nothing here is ever edited."""

from collections.abc import Sequence

from django.db import models
from django.db.models import F
from django.utils import timezone

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.append_only import AppendOnly
from verdicts.models.cases import Case
from verdicts.models.fields import JSONTextField, ResultField
from verdicts.models.projects import Policy
from verdicts.models.users import User


class VerificationResult(AppendOnly):
    """What one revision of a case came to, and the policy and engine that made it so."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="results", db_index=False)
    revision = models.PositiveIntegerField()
    policy = models.ForeignKey(Policy, models.RESTRICT, related_name="results", db_index=False)
    engine_version = models.CharField(max_length=32)
    created_at = models.DateTimeField(default=timezone.now)
    failure = models.TextField(blank=True, help_text="What was raised, if aggregation failed.")
    data = ResultField(null=True, help_text="An `aggregation.result.Result`; null after a failure.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "revision"], name="one_result_per_revision")]

    def __str__(self) -> str:
        return f"result {self.revision} of case {self.case_id}"


def attach_results(cases: Sequence[Case]) -> None:
    """Fill in each case's `latest_result` with one query."""
    latest = VerificationResult.objects.filter(case__in=cases, revision=F("case__decided_revision"))
    by_case = {result.case_id: result for result in latest.select_related("policy").defer("policy__settings")}
    for case in cases:
        case.latest_result = by_case.get(case.pk)


class EventKind(models.TextChoices):
    RECEIVED = "received"
    IMPORTED = "imported"
    UPLOADED = "uploaded"
    JUDGED = "judged"
    FLAGGED = "flagged"
    COMMENTED = "commented"
    ASSIGNED = "assigned"
    SKIPPED = "skipped"
    ESCALATED = "escalated"
    REOPENED = "reopened"
    APPEALED = "appealed"
    APPEAL_WITHDRAWN = "appeal_withdrawn"
    LEFT_OUT = "left_out"
    COUNTED_AGAIN = "counted_again"
    MERGED = "merged"
    SEPARATED = "separated"
    SIGNED = "signed"
    UNDECIDABLE = "undecidable"
    SOURCE_ADDED = "source_added"
    STANCE_CHANGED = "stance_changed"
    DRAFTED = "drafted"
    PUBLISHED = "published"
    CORRECTED = "corrected"
    WITHDRAWN = "withdrawn"


class Event(AppendOnly):
    """Something that a person or a key did to a case."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=16, choices=EventKind)
    revision = models.PositiveIntegerField()
    # Null for the command line and for the desk itself.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    imported_name = models.CharField(
        max_length=MAX_NAME_LENGTH, blank=True, help_text="Who did it, if elsewhere."
    )
    created_at = models.DateTimeField(default=timezone.now)
    details = JSONTextField(default=dict)
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"case {self.case_id} {self.kind}"

    @property
    def author(self) -> str | None:
        return self.imported_name or (str(self.by) if self.by else None)
