import uuid

from django.db import models
from django.utils import timezone

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.cases import Case


def media_path(media: "Media", _: str) -> str:
    """Nothing that the uploader chose is part of a path."""
    return f"{media.case.project_id}/{uuid.uuid4().hex}"


class Media(models.Model):
    """An uploaded video of a case, or the image of one of its frames. The newest for each is the one shown."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="media")
    frame_key = models.CharField(
        max_length=MAX_NAME_LENGTH, blank=True, help_text="Empty for the video itself."
    )
    file = models.FileField(upload_to=media_path)
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="What the uploader called it.")
    content_type = models.CharField(
        max_length=64, help_text="Read from the content, never from the uploader."
    )
    size = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "media"

    def __str__(self) -> str:
        return self.name
