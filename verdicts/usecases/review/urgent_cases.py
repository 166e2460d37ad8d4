"""What a project's deadlines and priorities need people to know. Each count stops early, so that pages stay quick."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from verdicts.models import Case, Facet, Project, Status
from verdicts.usecases.projects.stats import counts_of

# One more than pages name, so that they can say "over".
MOST_COUNTED = 1_001


@dataclass(frozen=True)
class Urgent:
    overdue: int = 0
    unreadable: int = 0
    # The policy's fields in which no waiting case has a value, which suggests a slip in the name.
    unused_fields: tuple[str, ...] = ()


def count_overdue(project: Project) -> int:
    has_deadlines = {"due_field", "due_hours"}.intersection(project.urgency or ())
    return _count(project.cases.filter(deadline__lt=timezone.now()), "deadline") if has_deadlines else 0


def urgent_in(project: Project) -> Urgent:
    if not (settings := project.urgency):
        return Urgent()
    cases, unused = project.cases, []
    if counts_of(project, Facet.STATUS)[Status.NEEDS_REVIEW]:
        if "priority_field" in settings and not _count(
            cases.filter(priority__isnull=False), "status", "-priority", most=1
        ):
            unused.append(settings["priority_field"])
        if "due_field" in settings and not _count(cases.filter(deadline__isnull=False), "deadline", most=1):
            unused.append(settings["due_field"])
    unreadable = _count(cases.filter(urgency_problem__isnull=False), "pk")
    return Urgent(count_overdue(project), unreadable, tuple(unused))


def _count(cases: QuerySet[Case], *order: str, most: int = MOST_COUNTED) -> int:
    """`order` is that of their index. Without it, PostgreSQL may hope to meet enough of them early in the table."""
    return cases.order_by(*order).values("pk")[:most].count()
