from django.db import models
from django.db.models import Q
from django.utils import timezone

from verdicts.models.cases import Case
from verdicts.models.fields import JSONTextField, NameSetField
from verdicts.models.projects import Project


class Webhook(models.Model):
    """An address that is told what happens to a project's cases."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.TextField()
    events = NameSetField()
    secret = models.CharField(max_length=100)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    """One message for one webhook, written in the same transaction as the event that it tells of."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="deliveries")
    message_id = models.CharField(max_length=40)
    event = models.CharField(max_length=32)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, help_text="When it is next tried; null once it is over.")
    delivered_at = models.DateTimeField(null=True)
    attempts = JSONTextField(default=list)
    body = models.TextField()

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["webhook", "due_at"], condition=Q(due_at__isnull=False), name="delivery_due")
        ]

    def __str__(self) -> str:
        return self.message_id
