"""The review queue. A lease keeps a case for one reviewer, and runs out unless it is renewed."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from verdicts.models import Case, EventKind, Facet, Hold, OpenPage, Project, Skip, Status, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.projects.stats import counts_of
from verdicts.usecases.review.blindness import enlist
from verdicts.usecases.review.stages import reviews_by
from verdicts.usecases.signing.advancing import advance
from verdicts.usecases.store.case_values import BATCH_CASES
from verdicts.usecases.store.events import record, required_text
from verdicts.usecases.store.locked_update import changing, changing_all, locked, refuse_if_held
from verdicts.usecases.work.capacity import fill_queue

LEASE = timedelta(minutes=5)

# How long a page has, once it is drawn, to say that it is open.
_TIME_TO_LOAD = timedelta(seconds=30)
_LEASE_FIELDS = ["lease_holder", "lease_expires_at"]


@dataclass(frozen=True)
class QueueState:
    """The queue as one reviewer finds it. A waiting case is counted once, under the first reason that fits."""

    available: int
    held_by_others: int
    for_a_lead: int
    for_a_second_reviewer: int
    assigned_to_others: int
    skipped: int
    left_to_a_sign_off: int
    pending: int


def _obstacles(project: Project, user: User) -> dict[str, Q]:
    """What can keep a waiting case from this reviewer, by the names in `QueueState`. An index finds each."""
    found = {
        "held_by_others": Q(lease_holder__isnull=False, lease_expires_at__gt=timezone.now())
        & ~Q(lease_holder=user),
        "for_a_lead": Q(is_for_a_lead=True),
        "for_a_second_reviewer": Q(first_review__isnull=False, is_for_a_lead=False)
        & Q(Exists(reviews_by(user).filter(pk=OuterRef("first_review")))),
        "assigned_to_others": Q(assignee__isnull=False, is_for_a_lead=False) & ~Q(assignee=user),
        "skipped": Q(pk__in=user.skips.values("case")),
    }
    if project.open_sign_off:
        found["left_to_a_sign_off"] = Q(sign_off__isnull=False, sign_off=project.open_sign_off, holds=())
    if may(user, Action.MANAGE, project):
        del found["for_a_lead"]
    return found


def lease_next(*, project: Project, user: User) -> Case | None:
    """The case that the reviewer already holds, or else the most urgent that is open to them.

    People's flags come first, then a sign-off's cases, the reviewer's own assignments, and the rest by `Case.due_at`.
    """
    if project.open_sign_off and not _open_to(user, project).filter(turn__isnull=False).exists():
        advance(project, is_wanted=True)
    case = _lease_first(project, user)
    # The sweep runs with the long jobs, and a reviewer should not wait for one of those.
    return _lease_first(project, user) if case is None and fill_queue(project) else case


def _open_to(user: User, project: Project) -> QuerySet[Case]:
    return project.cases.waiting().filter(*(~each for each in _obstacles(project, user).values()))


@transaction.atomic
def _lease_first(project: Project, user: User) -> Case | None:
    ordered = (
        _open_to(user, project).select_for_update(skip_locked=True, no_key=True).order_by("due_at", "pk")
    )
    # Mostly the reviewer has no case of their own, which one plain query can tell.
    has_own = Case.objects.filter(Q(lease_holder=user) | Q(assignee=user)).exists()
    case = ordered.filter(lease_holder=user, lease_expires_at__gt=timezone.now()).first() if has_own else None
    if case is None:
        case = ordered.first()
        if case and has_own and Hold.FLAGGED not in case.holds and case.turn is None:
            case = ordered.filter(assignee=user).first() or case
    if case:
        _lease(case, user)
    return case


def queue_state(*, project: Project, user: User) -> QueueState:
    """Only the few cases with an obstacle are read. The rest of the queue is known from the running counts."""
    counts = {"for_a_lead": 0, "left_to_a_sign_off": 0}
    blocked: set[int] = set()
    for name, obstacle in _obstacles(project, user).items():
        rows = set(project.cases.waiting().filter(obstacle).values_list("pk", flat=True)) - blocked
        counts[name] = len(rows)
        blocked |= rows
    statuses = counts_of(project, Facet.STATUS)
    available = max(statuses[Status.NEEDS_REVIEW] - len(blocked), 0)
    return QueueState(available=available, pending=statuses[Status.PENDING], **counts)


@transaction.atomic
def renew_lease(*, case: Case, user: User, page: str = "") -> Case:
    """Renew the reviewer's lease, or take the case if nobody holds it. `page` names the open page that asks."""
    case = locked(case)
    refuse_if_held(case, user)
    if page:
        # A page's farewell can overtake its last renewal.
        if case.open_pages.filter(user=user, name=page, has_left=True).exists():
            return case
        _note_page(case, user, page, LEASE)
    _lease(case, user)
    return case


def expect_page(*, case: Case, user: User, page: str) -> None:
    """A browser leaves a page only once it has the next, so a reload or a comment never frees the case."""
    OpenPage.objects.filter(expires_at__lte=timezone.now()).delete()
    _note_page(case, user, page, _TIME_TO_LOAD)


@transaction.atomic
def release_lease(*, case: Case, user: User, pages: Collection[str] = ()) -> None:
    """If it is only these `pages` that leave, the lease lasts as long as the reviewer's others do."""
    # A case that has been deleted has no lease to give back.
    for fresh in Case.objects.filter(pk=case.pk).without_texts().locked():
        for page in pages:
            _note_page(fresh, user, page, _TIME_TO_LOAD, has_left=True)
        others = fresh.open_pages.filter(user=user, has_left=False, expires_at__gt=timezone.now())
        until = others.aggregate(last=Max("expires_at"))["last"] if pages else None
        held = Case.objects.filter(pk=case.pk, lease_holder=user)
        if until:
            held.filter(lease_expires_at__gt=until).update(lease_expires_at=until)
        else:
            held.update(lease_holder=None, lease_expires_at=None)


def skip_case(*, case: Case, by: User) -> Case:
    with changing(case) as case:
        refuse_if_held(case, by)
        if not case.review_reasons:
            raise Conflict.at("", "this case is not waiting for review", case=case.external_id)
        _pass_on(case, by)
        record([case], EventKind.SKIPPED, by=by)
    return case


def escalate_case(*, case: Case, reason: str, by: User) -> Case:
    """Hand the case to a lead, whose decision is then final."""
    reason = required_text(reason, "reason", "say what the lead should look at")
    with changing(case) as case:
        refuse_if_held(case, by)
        case.lift(Hold.SECOND_REVIEW)
        case.hold(Hold.ESCALATED)
        _pass_on(case, by)
        if case.assignee and not may(case.assignee, Action.MANAGE, case.project):
            case.hand_back()
        record([case], EventKind.ESCALATED, by=by, note=reason)
    return case


def bring_back_skipped(*, project: Project, user: User) -> None:
    user.skips.filter(case__project=project).delete()


def release_work(*, project: Project, user: User) -> None:
    """Give back what someone who can no longer review was holding or had been assigned."""
    project.cases.filter(lease_holder=user).update(lease_holder=None, lease_expires_at=None)
    assigned = project.cases.filter(assignee=user)
    while rows := list(assigned.values_list("pk", flat=True)[:BATCH_CASES]):
        with changing_all(assigned.filter(pk__in=rows)) as cases:
            for case in cases:
                case.hand_back()


def _lease(case: Case, user: User) -> None:
    case.lease_holder, case.lease_expires_at = user, timezone.now() + LEASE
    case.save(update_fields=_LEASE_FIELDS)
    enlist(case, user)


def _note_page(case: Case, user: User, name: str, length: timedelta, *, has_left: bool = False) -> None:
    state = {"expires_at": timezone.now() + length, "has_left": has_left}
    case.open_pages.update_or_create(user=user, name=name, defaults=state)


def _pass_on(case: Case, user: User) -> None:
    Skip.objects.get_or_create(case=case, user=user)
    case.lease_holder = case.lease_expires_at = None
    if case.assignee_id == user.pk:
        case.hand_back()
    enlist(case, user)
