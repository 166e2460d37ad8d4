from django.db import models
from django.db.models import Q
from django.utils import timezone


class Submission(models.Model):
    """A form that a browser has sent, so that sending it again does nothing. It holds only keyed digests."""

    digest = models.CharField(
        max_length=64, unique=True, help_text="Of the browser, the form and its content."
    )
    browser = models.CharField(max_length=64)
    form = models.CharField(max_length=64, db_index=True)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)
    answered_at = models.DateTimeField(null=True)
    reply = models.TextField(blank=True, help_text="Encrypted with a key that only the same request yields.")

    class Meta:
        indexes = [models.Index(fields=["answered_at"], condition=~Q(reply=""), name="submission_with_reply")]

    def __str__(self) -> str:
        return self.digest
