"""One step of a sign-off: read what has happened, work out the bound, and close it or call more cases.

It is quick, and safe to take at any time. Only fitting is left to a worker, and reviews go on meanwhile.
"""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from aggregation.signing.progress import Finding, Progress, Role
from verdicts.models import BatchCase, Case, Hold, JobKind, Project, SignOff, Skip
from verdicts.models.bulk import update_rows
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.signing.closing import close
from verdicts.usecases.signing.findings import (
    TURN_FIELDS,
    give_turns,
    note_departures,
    note_labels,
    progress_of,
)
from verdicts.usecases.store.locked_update import changing_all
from verdicts.usecases.work.jobs import start_once

# Few cases are called ahead, so that each is chosen with nearly all that is known.
_READY = 3
_MAX_WAITING = 200
_SKIPS_LAST = 15
_SIGNED_AT_ONCE = 5_000
_POINTS = 200


def advance_all() -> None:
    for project in Project.objects.filter(open_sign_off__isnull=False):
        advance(project)


@transaction.atomic
def advance(project: Project, *, is_wanted: bool = False, may_be_slow: bool = False) -> None:
    """`is_wanted` says that a reviewer has found none of its cases open to them."""
    from aggregation.signing import plan  # Loads scipy.
    from aggregation.signing.bound import most_wrong

    lock_project(project)
    if project.open_sign_off is None:
        return
    sign_off = project.sign_offs.get(pk=project.open_sign_off)
    note_departures(sign_off)
    note_labels(sign_off)
    progress = progress_of(sign_off)
    wrong = most_wrong(progress)
    _note_bound(sign_off, progress, wrong)
    if not sign_off.cases:
        close(sign_off, abandoned_because="Every case was changed or deleted.")
    elif plan.cannot_be_signed(progress):
        close(
            sign_off, abandoned_because="More cases could not be decided than the limit allows to be wrong."
        )
    elif wrong > progress.allowed:
        _call_more(sign_off, progress, is_wanted=is_wanted)
    elif sign_off.fixed_at and (may_be_slow or sign_off.cases <= _SIGNED_AT_ONCE):
        close(sign_off)
    else:
        start_once(project=project, kind=JobKind.SIGN_OFF)


def _note_bound(sign_off: SignOff, progress: Progress, wrong: int) -> None:
    sign_off.reviewed = sum(step.finding not in (Finding.OPEN, Finding.UNKNOWN) for step in progress.steps)
    sign_off.error_bound = wrong / max(sign_off.cases, 1)
    earlier = [point for point in sign_off.curve if point[0] != sign_off.reviewed]
    sign_off.curve = [
        *earlier[:: 1 + (len(earlier) > _POINTS)],
        [sign_off.reviewed, round(sign_off.error_bound, 5)],
    ]
    sign_off.save()


def _call_more(sign_off: SignOff, progress: Progress, *, is_wanted: bool) -> None:
    from aggregation.signing import plan

    called = sign_off.project.cases.filter(turn__isnull=False)
    # A skipped case comes back, since the sample cannot get past it.
    overtaken = called if is_wanted else called.filter(turn__lte=len(progress.steps) - _SKIPS_LAST)
    Skip.objects.filter(case__in=overtaken).delete()
    if not sign_off.fixed_at and is_due_a_job(sign_off, progress):
        start_once(project=sign_off.project, kind=JobKind.SIGN_OFF)
    is_unheld = Q(lease_expires_at=None) | Q(lease_expires_at__lte=timezone.now())
    ready = called.filter(is_unheld, first_review=None, assignee=None, is_for_a_lead=False)
    if ready.count() >= _READY or progress.count(Finding.OPEN) >= _MAX_WAITING:
        return
    at_random = sign_off.batch.filter(lot__isnull=False).order_by("lot")
    by_doubt = sign_off.batch.filter(rank__isnull=False).order_by("rank")
    if sign_off.fixed_at:
        role, stake = plan.next_use(progress)
        _call(sign_off, (at_random if role == Role.SAMPLE else by_doubt)[: plan.AT_A_TIME], role, stake)
    elif wanted := plan.starters_wanted(progress):
        _call(sign_off, at_random[:wanted], Role.STARTER)
    else:
        _call(sign_off, by_doubt[: plan.AT_A_TIME], Role.TEACHING)


def is_due_a_job(sign_off: SignOff, progress: Progress) -> bool:
    from aggregation.signing import plan

    return (
        sign_off.fitted_on is None
        or plan.is_due_a_fit(sign_off.labelled + sign_off.reviewed, sign_off.fitted_on)
        or plan.has_learned_enough(progress)
        # Once every case has been called there is none to rank, and each job would only ask for the next.
        or (progress.uncalled > 0 and not sign_off.batch.filter(rank__isnull=False).exists())
    )


def _call(sign_off: SignOff, chosen: QuerySet[BatchCase], role: Role, stake: float = 0.0) -> None:
    members = list(chosen)
    give_turns(sign_off, members, role, stake)
    update_rows(members, TURN_FIELDS)
    turns = {member.case_id: member.turn for member in members if member.case_id}
    with changing_all(Case.objects.filter(pk__in=turns)) as cases:
        # One that has been decided just now is noted by the step that follows its review.
        for case in (case for case in cases if not case.review_id):
            case.hold(Hold.SIGN_OFF)
            case.turn = turns[case.pk]
