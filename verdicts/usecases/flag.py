"""What people add to cases short of deciding them: flags, comments and assignments."""

from django.db.models import QuerySet

from aggregation.errors import InvalidInput
from verdicts.models import Case, EventKind, Hold, Project, Skip, User
from verdicts.usecases.access import Action, may
from verdicts.usecases.changing import changing, changing_all
from verdicts.usecases.events import record, required_text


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


def comment_on(*, case: Case, text: str, by: User) -> None:
    record([case], EventKind.COMMENTED, by=by, note=required_text(text, "text", "a comment cannot be empty"))


def assign_cases(*, project: Project, cases: QuerySet[Case], to: User | None, by: User) -> list[Case]:
    """Keep cases for one reviewer, queueing those that were not. With nobody, undo that."""
    if to and not may(to, Action.REVIEW, project):
        raise InvalidInput.at("assignee", f"{to} cannot review in this project")
    with changing_all(cases) as assigned:
        if to:
            Skip.objects.filter(case__in=cases.values("pk"), user=to).delete()
        for case in assigned:
            case.assignee = to
            (case.hold if to else case.lift)(Hold.ASSIGNED)
        record(assigned, EventKind.ASSIGNED, by=by, to=str(to) if to else None)
    return assigned
