"""Working through any list of cases as a queue, in the list's own order."""

from collections.abc import Mapping

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from verdicts.models import Case, Project, Status, User, Worklist
from verdicts.usecases.projects.search import CaseFilter
from verdicts.usecases.review.queue import obstacles, take_lease
from verdicts.usecases.review.stages import stage_for

MOST_CASES = 5_000
_KEPT = 20
_AT_A_TIME = 50
# Whoever picks a list means these too.
_NO_OBSTACLE = ("skipped", "left_to_a_sign_off")


def start_worklist(
    *, project: Project, owner: User, query: Mapping[str, str], cases: QuerySet[Case]
) -> Worklist:
    """`cases` are those that `query` finds, in order. Only a person's latest few lists are kept."""
    old = list(owner.worklists.order_by("-pk").values_list("pk", flat=True)[_KEPT - 1 :])
    owner.worklists.filter(pk__in=old).delete()
    rows = list(cases.values_list("pk", flat=True)[:MOST_CASES])
    return owner.worklists.create(project=project, query=dict(query), rows=rows)


def place_in(worklist: Worklist, row: int | None) -> int:
    """From 1, and 0 for a case that is not in it."""
    return worklist.rows.index(row) + 1 if row in worklist.rows else 0


def lease_next_in(worklist: Worklist, *, after: int | None = None) -> Case | None:
    """The next that still matches the filters, is open to its owner, and has not been decided since the list began."""
    project, user = worklist.project, worklist.owner
    Case.objects.filter(pk=after or 0, lease_holder=user).update(lease_holder=None, lease_expires_at=None)
    in_the_way = [each for name, each in obstacles(project, user).items() if name not in _NO_OBSTACLE]
    matching: QuerySet[Case] = CaseFilter(worklist.query, project=project, viewer=user).qs
    open_ones = matching.filter(*(~each for each in in_the_way)).exclude(status=Status.PENDING)
    open_ones = open_ones.exclude(review__created_at__gte=worklist.created_at)
    for start in range(place_in(worklist, after), len(worklist.rows), _AT_A_TIME):
        rows = worklist.rows[start : start + _AT_A_TIME]
        found = set(open_ones.filter(pk__in=rows).values_list("pk", flat=True))
        for row in (row for row in rows if row in found):
            if case := _lease_if_open(open_ones.filter(pk=row), project, user):
                return case
    return None


@transaction.atomic
def _lease_if_open(cases: QuerySet[Case], project: Project, user: User) -> Case | None:
    if (case := cases.select_for_update(skip_locked=True, no_key=True, of=["self"]).first()) is None:
        return None
    case.project = project
    try:
        stage_for(case, user)
    except PermissionDenied:
        return None
    take_lease(case, user)
    return case
