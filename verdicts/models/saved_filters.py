from django.db import models

from verdicts.models.projects import Project
from verdicts.models.users import User


class SavedFilter(models.Model):
    """A name that a person gave to a query of the case list."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="saved_filters", db_index=False)
    owner = models.ForeignKey(User, models.CASCADE, related_name="saved_filters")
    name = models.CharField(max_length=60)
    query = models.TextField()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["project", "owner", "name"], name="one_filter_per_name")
        ]

    def __str__(self) -> str:
        return self.name
