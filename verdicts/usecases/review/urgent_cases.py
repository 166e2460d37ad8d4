"""What a project's deadlines and priorities need people to know. Each count stops early, so that pages stay quick."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from verdicts.models import Case, Facet, Project, Status
from verdicts.usecases.projects.stats import counts_of

# One more than pages name, so that they can say "over".
MOST_COUNTED = 10_001


@dataclass(frozen=True)
class Urgent:
    overdue: int = 0
    unreadable: int = 0
    # The policy's fields in which no waiting case has a value, which suggests a slip in the name.
    unused_fields: tuple[str, ...] = ()


def count_overdue(project: Project) -> int:
    has_deadlines = {"due_field", "due_hours"}.intersection(project.urgency or ())
    return _count(project.cases.filter(deadline__lt=timezone.now())) if has_deadlines else 0


def urgent_in(project: Project) -> Urgent:
    if not project.urgency:
        return Urgent()
    unreadable = _count(project.cases.filter(urgency_problem__isnull=False))
    is_waiting = counts_of(project, Facet.STATUS)[Status.NEEDS_REVIEW]
    unused = [
        project.urgency[setting]
        for setting, column in (("priority_field", "priority"), ("due_field", "deadline"))
        if is_waiting
        and setting in project.urgency
        and not project.cases.filter(**{f"{column}__isnull": False}).exists()
    ]
    return Urgent(count_overdue(project), unreadable, tuple(unused))


def _count(cases: QuerySet[Case]) -> int:
    return cases.values("pk")[:MOST_COUNTED].count()
