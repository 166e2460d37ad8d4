"""Sign-offs, and the record of each case's part in one."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.cases import Case
from verdicts.models.fields import JSONTextField
from verdicts.models.projects import Policy, Project
from verdicts.models.users import User


class SignOffState(models.TextChoices):
    OPEN = "open"
    SIGNED = "signed"
    ABANDONED = "abandoned"


class SignOff(models.Model):
    """A batch of cases, reviewed until few enough of its verdicts can be wrong. Once closed, it never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sign_offs")
    policy = models.ForeignKey(Policy, models.RESTRICT, related_name="+", db_index=False)
    by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    filters = JSONTextField(default=dict)
    max_error = models.FloatField()
    confidence = models.FloatField()
    earlier_attempts = models.PositiveIntegerField(
        help_text="Abandoned ones on these cases, which used up some risk."
    )
    seed = models.CharField(max_length=32, help_text="Of the random order. It is secret while this is open.")

    state = models.CharField(max_length=16, choices=SignOffState, default=SignOffState.OPEN)
    closed_at = models.DateTimeField(null=True)
    reason = models.TextField(blank=True, help_text="Why it was abandoned.")
    fitted_on = models.PositiveIntegerField(null=True, help_text="How many labels its latest model had.")
    fixed_at = models.DateTimeField(null=True, help_text="When the machine's verdicts were fixed.")

    first_cases = models.PositiveIntegerField(help_text="How many it began with.")
    cases = models.PositiveIntegerField()
    labelled = models.PositiveIntegerField(help_text="How many had a decision or gold from the start.")
    reviewed = models.PositiveIntegerField(default=0)
    error_bound = models.FloatField(default=1.0)
    curve = JSONTextField(default=list, help_text="Pairs of `reviewed` and `error_bound`.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project"], condition=Q(state="open"), name="one_open_sign_off")
        ]

    def __str__(self) -> str:
        return f"sign-off {self.pk}"

    @property
    def is_open(self) -> bool:
        return self.state == SignOffState.OPEN

    @property
    def left(self) -> int:
        return self.first_cases - self.cases


class BatchCase(models.Model):
    """It outlasts a case that is deleted, with its id and verdicts and none of its texts."""

    sign_off = models.ForeignKey(SignOff, models.CASCADE, related_name="batch", db_index=False)
    case = models.ForeignKey(Case, models.SET_NULL, null=True, related_name="batches")
    external_id = models.CharField(max_length=MAX_NAME_LENGTH)
    revision = models.PositiveIntegerField()
    has_left = models.BooleanField(default=False)

    # Its places in the random order and in the order of doubt. It has neither once it is out of the running.
    lot = models.FloatField(null=True)
    rank = models.PositiveIntegerField(null=True)
    turn = models.PositiveIntegerField(null=True)
    role = models.CharField(max_length=16, blank=True, help_text="An `aggregation.signing.progress.Role`.")
    finding = models.CharField(max_length=16, blank=True, help_text="A `Finding`, once it has had its turn.")
    stake = models.FloatField(default=0)

    # Its label: the decision with this number, or else this gold.
    review_number = models.BigIntegerField(default=0)
    reviewer = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    reviewed_at = models.DateTimeField(null=True)
    gold = models.TextField(blank=True)
    answer = models.TextField(null=True)  # noqa: DJ001 - empty says that no answer is right
    machine_verdict = models.TextField(null=True)  # noqa: DJ001 - empty says that it gave none

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sign_off", "case"], name="once_in_a_batch"),
            models.UniqueConstraint(fields=["sign_off", "turn"], name="one_case_a_turn"),
        ]
        indexes = [
            models.Index(
                fields=["sign_off", name], condition=Q((f"{name}__isnull", False)), name=f"batch_by_{name}"
            )
            for name in ("lot", "rank")
        ]

    def __str__(self) -> str:
        return f"{self.external_id} in sign-off {self.sign_off_id}"

    @property
    def verdict(self) -> str:
        return (self.machine_verdict or "") if self.answer is None else self.answer
