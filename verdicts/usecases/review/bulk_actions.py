"""Flagging and assigning many cases. Each chunk is its own transaction, so that reviewers never wait long."""

from collections.abc import Iterator

from django.db.models import QuerySet

from aggregation.errors import InvalidInput
from verdicts.models import Case, Project, User
from verdicts.usecases.people.access import ACTIONS, Action
from verdicts.usecases.review.flags_and_assignments import Assignment, assign_cases, flag_cases

BULK_LIMIT = 5_000
_CHUNK = 500


def reviewers(project: Project) -> QuerySet[User]:
    """The members, keys aside, to whom a case can be assigned."""
    roles = [role for role, actions in ACTIONS.items() if Action.REVIEW in actions]
    members = project.memberships.filter(role__in=roles).values("user")
    return User.objects.filter(pk__in=members, is_active=True, key_name="").order_by("username")


def flag_many(*, cases: QuerySet[Case], reason: str, by: User) -> int:
    return sum(len(flag_cases(cases=chunk, reason=reason, by=by)) for chunk in _chunks(cases))


def assign_many(*, project: Project, cases: QuerySet[Case], to: User | None, by: User) -> Assignment:
    done = [assign_cases(project=project, cases=chunk, to=to, by=by) for chunk in _chunks(cases)]
    return Assignment(sum(each.changed for each in done), sum(each.passed_over for each in done))


def _chunks(cases: QuerySet[Case]) -> Iterator[QuerySet[Case]]:
    """The cases are fixed first, since changing them can change which match a filter."""
    rows = list(cases.order_by("pk").values_list("pk", flat=True)[: BULK_LIMIT + 1])
    if not rows:
        raise InvalidInput.at("cases", "none is selected")
    if len(rows) > BULK_LIMIT:
        raise InvalidInput.at("cases", f"at most {BULK_LIMIT:,} can be changed at once: narrow the filters")
    for start in range(0, len(rows), _CHUNK):
        yield Case.objects.filter(pk__in=rows[start : start + _CHUNK])
