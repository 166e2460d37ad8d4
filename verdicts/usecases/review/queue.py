"""The review queue. A lease keeps a case for one reviewer, and runs out unless it is renewed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, Value
from django.utils import timezone

from verdicts.models import Case, EventKind, Facet, Hold, OpenPage, Project, Skip, Status, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.projects.stats import counts_of
from verdicts.usecases.review.blindness import enlist
from verdicts.usecases.review.inbox import note_mentions
from verdicts.usecases.review.stages import appealed_against, refuse_if_appealed_against, reviews_by
from verdicts.usecases.signing.advancing import advance
from verdicts.usecases.store.case_values import BATCH_CASES
from verdicts.usecases.store.events import record, required_text
from verdicts.usecases.store.locked_update import changing, changing_all, locked, refuse_if_held
from verdicts.usecases.work.capacity import fill_queue

LEASE = timedelta(minutes=5)

# How long a page has, once it is drawn, to say that it is open.
_TIME_TO_LOAD = timedelta(seconds=30)
_LEASE_FIELDS = ["lease_holder", "lease_expires_at", "leased_at"]
# Audits have no priority. They get this share of a reviewer's turns, or a backlog would leave the machine unchecked.
_AUDIT_EVERY = 5


@dataclass(frozen=True)
class QueueState:
    """The queue as one reviewer finds it. A waiting case is counted once, under the first reason that fits."""

    available: int
    held_by_others: int
    for_a_lead: int
    for_a_second_reviewer: int
    appealed_against_you: int
    assigned_to_others: int
    skipped: int
    left_to_a_sign_off: int
    pending: int


def obstacles(project: Project, user: User) -> dict[str, Q]:
    """What can keep a waiting case from this reviewer, by the names in `QueueState`. An index finds each."""
    found = {
        "held_by_others": Q(lease_holder__isnull=False, lease_expires_at__gt=timezone.now())
        & ~Q(lease_holder=user),
        "for_a_lead": Q(is_for_a_lead=True),
    }
    # Django takes longer to write these two subqueries than the database takes to say that no case needs them.
    if Case.objects.filter(first_review__isnull=False).exists():
        own = Exists(reviews_by(user).filter(pk=OuterRef("first_review")))
        found["for_a_second_reviewer"] = Q(first_review__isnull=False, is_for_a_lead=False) & Q(own)
    if Case.objects.filter(due_at__isnull=False, appealed_at__isnull=False).exists():
        found["appealed_against_you"] = appealed_against(user) & Q(due_at__isnull=False)
    found |= {
        "assigned_to_others": Q(assignee__isnull=False, is_for_a_lead=False) & ~Q(assignee=user),
        "skipped": Q(pk__in=user.skips.values("case")),
    }
    if project.open_sign_off:
        found["left_to_a_sign_off"] = Q(sign_off__isnull=False, sign_off=project.open_sign_off, holds=())
    if may(user, Action.MANAGE, project):
        del found["for_a_lead"]
    return found


def lease_next(*, project: Project, user: User, among: QuerySet[Case] | None = None) -> Case | None:
    """The case that the reviewer already holds, or else the most urgent that is open to them, of all or `among` these.

    People's flags and appeals come first, then a sign-off's cases, the reviewer's own assignments, the cases that
    have a priority, and the rest by `Case.due_at`.
    """
    return _serve(project, user, lambda: _lease_first(project, user, among))


def peek_next(*, project: Project, user: User) -> Case | None:
    """The case that `lease_next` would give, without reserving it."""
    return _serve(project, user, lambda: _most_urgent(_open_to(user, project), project, user))


def _serve(project: Project, user: User, first: Callable[[], Case | None]) -> Case | None:
    if project.open_sign_off and not _open_to(user, project).filter(turn__isnull=False).exists():
        advance(project, is_wanted=True)
    case = first()
    # The sweep runs with the long jobs, and a reviewer should not wait for one of those.
    return first() if case is None and fill_queue(project) else case


def _open_to(user: User, project: Project, among: QuerySet[Case] | None = None) -> QuerySet[Case]:
    cases = project.cases.all() if among is None else among
    return cases.filter(*(~each for each in obstacles(project, user).values()), due_at__isnull=False)


@transaction.atomic
def _lease_first(project: Project, user: User, among: QuerySet[Case] | None) -> Case | None:
    cases = _open_to(user, project, among).select_for_update(skip_locked=True, no_key=True, of=["self"])
    if case := _most_urgent(cases, project, user):
        take_lease(case, user)
    return case


def _most_urgent(cases: QuerySet[Case], project: Project, user: User) -> Case | None:
    """Each query reads the top of an index."""
    ordered = cases.order_by("due_at", "pk")
    # Mostly the reviewer has no case of their own, which one plain query can tell.
    has_own = Case.objects.filter(Q(lease_holder=user) | Q(assignee=user)).exists()
    if has_own and (held := ordered.filter(lease_holder=user, lease_expires_at__gt=timezone.now()).first()):
        return held
    case = ordered.first()
    if case is None or case.is_asked_for or case.turn is not None:
        return case
    has_priorities = "priority_field" in (project.urgency or ())
    if has_own:
        own = ordered.filter(assignee=user)
        by_priority = own.order_by(F("priority").desc(nulls_last=True), "due_at", "pk")
        if assigned := (by_priority if has_priorities else own).first():
            return assigned
    if not has_priorities:
        return case
    # SQLite needs the bare column to choose the index, and the comparison to look it up.
    audit = ordered.filter(Q(is_audited=True), is_audited=Value(True), holds__has=Hold.AUDIT)
    ranked = cases.filter(status=Status.NEEDS_REVIEW, priority__isnull=False).order_by(
        "-priority", "due_at", "pk"
    )
    return (audit.first() if _owes_an_audit(project, user) else None) or ranked.first() or case


def _owes_an_audit(project: Project, user: User) -> bool:
    if not counts_of(project, Facet.REASON)[Hold.AUDIT]:
        return False
    # With the plain column, SQLite would read the project's cases instead of the reviewer's last reviews.
    own = user.reviews.alias(project=F("case__project") + 0).filter(project=project.pk).order_by("-pk")
    last = own.values_list("reasons", flat=True)[: _AUDIT_EVERY - 1]
    return sum(Hold.AUDIT not in reasons for reasons in last) == _AUDIT_EVERY - 1


def queue_state(*, project: Project, user: User) -> QueueState:
    """Only the few cases with an obstacle are read. The rest of the queue is known from the running counts."""
    counts = dict.fromkeys(
        ("for_a_lead", "for_a_second_reviewer", "appealed_against_you", "left_to_a_sign_off"), 0
    )
    blocked: set[int] = set()
    # With the plain column, SQLite would read the whole queue instead of each obstacle's own index.
    waiting = Case.objects.alias(row=F("project") + 0).filter(row=project.pk, status=Status.NEEDS_REVIEW)
    for name, obstacle in obstacles(project, user).items():
        rows = set(waiting.filter(obstacle).values_list("pk", flat=True)) - blocked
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
    refuse_if_appealed_against(case, user)
    if page:
        # A page's farewell can overtake its last renewal.
        if case.open_pages.filter(user=user, name=page, has_left=True).exists():
            return case
        _note_page(case, user, page, LEASE)
    take_lease(case, user)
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
        note_mentions([case], reason, by=by)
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


def take_lease(case: Case, user: User) -> None:
    """The caller has locked the case, and knows that nobody else holds it."""
    if case.lease_holder_id != user.pk or not case.is_leased:
        case.leased_at = timezone.now()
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
