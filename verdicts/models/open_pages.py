from django.db import models

from verdicts.models.cases import Case
from verdicts.models.users import User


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
