from django.db import models

from aggregation.limits import MAX_NAME_LENGTH
from verdicts.models.projects import Project


class Facet(models.TextChoices):
    """What is counted, by the `name` that it is counted under."""

    STATUS = "status"
    VERDICT = "verdict"
    FLAG = "flag"
    # Of the cases that need review: why, and since which minute.
    REASON = "reason"
    QUEUED = "queued"
    # Of the decisions that stand, by the machine's verdict that the reviewer saw.
    DECIDED = "decided"
    OVERRULED = "overruled"
    # By arrival and outcome. Long spans read hours, so that they take few rows.
    MINUTE = "minute"
    HOUR = "hour"
    # Not of cases: how many results and failures there have ever been.
    WORK = "work"


class CaseCount(models.Model):
    """A running count of a project's cases, so that pages cost the same however many there are."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="counts", db_index=False)
    facet = models.CharField(max_length=16, choices=Facet)
    minute = models.BigIntegerField(help_text="Since 1970; 0 for a facet that has no time.")
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    cases = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "facet", "minute", "name"], name="one_count_each")
        ]

    def __str__(self) -> str:
        return f"{self.facet} {self.name}: {self.cases}"
