"""Addresses that are told what happens to cases, and the messages for them."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from verdicts.models.cases import Case
from verdicts.models.fields import JSONTextField, NameSetField
from verdicts.models.projects import Project


class Topic(models.TextChoices):
    """The events that a webhook can ask for. Each is named after the status that a case came to."""

    DECIDED = "case.decided", "The machine cleared a case, and no review is needed"
    NEEDS_REVIEW = "case.needs_review", "A case needs review"
    DEFERRED = "case.deferred", "A case needs review, but does not fit in the day's queue"
    REVIEWED = "case.reviewed", "A person's decision stands"


TEST_EVENT = "webhook.test"


class WebhookStatus(models.TextChoices):
    ACTIVE = "active"
    PAUSED = "paused"  # Messages are recorded, and wait.
    OFF = "off"  # None is recorded.


class DeliveryStatus(models.TextChoices):
    WAITING = "waiting"
    DELIVERED = "delivered"
    FAILED = "failed"


class Webhook(models.Model):
    """An address that is told what happens to a project's cases."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.TextField()
    events = NameSetField()
    origin = models.TextField(
        default="", help_text="Where its maker reached the desk, for want of PUBLIC_URL."
    )
    status = models.CharField(max_length=8, choices=WebhookStatus, default=WebhookStatus.ACTIVE)
    off_reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    secret = models.CharField(max_length=100)
    old_secret = models.CharField(max_length=100, blank=True)
    old_secret_expires_at = models.DateTimeField(null=True)

    leased_until = models.DateTimeField(default=timezone.now, help_text="One sender has it until then.")
    resting_until = models.DateTimeField(default=timezone.now, help_text="Its receiver is spared until then.")
    failures = models.PositiveIntegerField(default=0, help_text="Attempts that failed in a row.")
    failing_since = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.url

    @property
    def signs_with_old_secret(self) -> bool:
        return self.old_secret_expires_at is not None and self.old_secret_expires_at > timezone.now()


class Delivery(models.Model):
    """One message for one webhook, written in the same transaction as the event that it tells of."""

    # With a constraint, deleting a webhook could make that transaction fail. Strays are pruned instead.
    webhook = models.ForeignKey(
        Webhook, models.CASCADE, related_name="deliveries", db_constraint=False, db_index=False
    )
    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="deliveries")
    message_id = models.CharField(max_length=40)
    event = models.CharField(max_length=32)
    status = models.CharField(max_length=10, choices=DeliveryStatus, default=DeliveryStatus.WAITING)
    failures = models.PositiveSmallIntegerField(default=0, help_text="Since it was recorded or resent.")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, help_text="When it is next tried; null once it is over.")
    attempts = JSONTextField(default=list)
    body = models.TextField()

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["webhook", "id"], name="delivery_log"),
            models.Index(fields=["webhook", "status", "created_at"], name="delivery_status"),
            models.Index(
                fields=["webhook", "due_at", "id"], condition=Q(due_at__isnull=False), name="delivery_due"
            ),
        ]

    def __str__(self) -> str:
        return self.message_id
