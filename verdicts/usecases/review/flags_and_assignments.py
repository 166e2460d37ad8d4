"""What people add to cases short of deciding them: flags, comments and assignments."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet

from aggregation.errors import InvalidInput
from verdicts.models import Case, EventKind, Hold, Project, Skip, User
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.review.inbox import note_mentions
from verdicts.usecases.review.stages import closed_to
from verdicts.usecases.store.events import record, required_text
from verdicts.usecases.store.locked_update import changing, changing_all, locked

_HANDED_BACK = Q(holds__has=Hold.HANDED_BACK)


def flag_cases(*, cases: QuerySet[Case], reason: str, by: User) -> list[Case]:
    with changing_all(cases) as flagged:
        _flag(flagged, reason, by)
    return flagged


def flag_case(*, case: Case, reason: str, by: User) -> Case:
    with changing(case) as case:
        _flag([case], reason, by)
    return case


def _flag(cases: list[Case], reason: str, by: User) -> None:
    """Send cases to the front of the queue, also for those who had skipped them."""
    reason = required_text(reason, "reason", "say what the reviewer should look at")
    Skip.objects.filter(case__in=cases).delete()
    for case in cases:
        case.hold(Hold.FLAGGED)
    record(cases, EventKind.FLAGGED, by=by, note=reason)
    note_mentions(cases, reason, by=by)


@transaction.atomic
def comment_on(*, case: Case, text: str, by: User) -> Case:
    note = required_text(text, "text", "a comment cannot be empty")
    record([locked(case)], EventKind.COMMENTED, by=by, note=note)
    note_mentions([case], note, by=by)
    return case


class Assignment(NamedTuple):
    changed: int
    # Left as they were, since the person may not decide them.
    passed_over: int


def assign_cases(*, project: Project, cases: QuerySet[Case], to: User | None, by: User) -> Assignment:
    """Keep cases for one reviewer, queueing those that were not. With nobody, undo that."""
    if to and not may(to, Action.REVIEW, project):
        raise InvalidInput.at("assignee", f"{to} cannot review in this project")
    # A case that is already so gets no line in its history.
    cases = cases.exclude(assignee=to) if to else cases.filter(Q(assignee__isnull=False) | _HANDED_BACK)
    with changing_all(cases) as found:
        barred = closed_to(to, project, found) if to else set()
        assigned = [case for case in found if case.pk not in barred]
        Skip.objects.filter(case__in=assigned, user=to).delete()
        for case in assigned:
            case.assignee = to
            case.lift(Hold.ASSIGNED, Hold.HANDED_BACK)
            if to:
                case.hold(Hold.ASSIGNED)
        record(assigned, EventKind.ASSIGNED, by=by, to=str(to) if to else None)
    return Assignment(len(assigned), len(barred))
