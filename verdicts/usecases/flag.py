"""What people add to cases short of deciding them: flags, comments and assignments."""

from django.db.models import QuerySet

from aggregation.errors import InvalidInput
from verdicts.models import Case, EventKind, Hold, Project, Skip, User
from verdicts.usecases.access import Action, may
from verdicts.usecases.changing import changing_all
from verdicts.usecases.events import record, required_text


def flag_cases(*, cases: QuerySet[Case], reason: str, by: User) -> list[Case]:
    """Send cases to the front of the queue, also for those who had skipped them."""
    reason = required_text(reason, "reason", "say what the reviewer should look at")
    with changing_all(cases) as flagged:
        Skip.objects.filter(case__in=cases.values("pk")).delete()
        for case in flagged:
            case.hold(Hold.FLAGGED)
        record(flagged, EventKind.FLAGGED, by=by, note=reason)
    return flagged


def flag_case(*, case: Case, reason: str, by: User) -> Case:
    return flag_cases(cases=Case.objects.filter(pk=case.pk), reason=reason, by=by)[0]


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
