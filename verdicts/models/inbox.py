from django.db import models
from django.utils import timezone

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.cases import Case
from verdicts.models.reviews import Review
from verdicts.models.users import User


class NoticeKind(models.TextChoices):
    MENTIONED = "mentioned"
    REVERSED = "reversed"


class Notice(models.Model):
    """Something in a person's inbox, until they clear it. What it tells of stays in the case's history."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    case = models.ForeignKey(Case, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=16, choices=NoticeKind)
    author = models.CharField(max_length=MAX_NAME_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)
    review = models.ForeignKey(
        Review, models.CASCADE, null=True, related_name="+", help_text="The one that it tells of, if any."
    )
    note = models.TextField(
        blank=True, help_text="The start of the text. A review has its own, which can be hidden."
    )

    def __str__(self) -> str:
        return f"{self.user} {self.kind} in case {self.case_id}"

    @property
    def text(self) -> str:
        return self.review.note if self.review else self.note
