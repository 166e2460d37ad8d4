"""An appeal reopens a decided case for someone who has not decided it. The decision stands meanwhile."""

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from verdicts.models import Case, Event, EventKind, Hold, Membership, Role, Status, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.review.inbox import note_mentions
from verdicts.usecases.review.stages import closed_to, reviews_by
from verdicts.usecases.store.events import record, required_text
from verdicts.usecases.store.locked_update import changing


def can_be_appealed(case: Case) -> bool:
    return bool(case.review_id or case.status == Status.DECIDED or Hold.APPEALED in case.holds)


def appeal_case(*, case: Case, reason: str, by: User) -> Case:
    """Sending the same appeal again while it is open changes nothing."""
    reason = required_text(reason, "reason", "say why the decision is appealed")
    with changing(case) as case:
        if not can_be_appealed(case):
            message = "this case has no decision to appeal yet; flag it to have it reviewed sooner"
            raise Conflict.at("", message, case=case.external_id)
        last = _last_appeal(case)
        if Hold.APPEALED in case.holds and last and (last.by_id, last.note) == (by.pk, reason):
            return case
        case.hold(Hold.APPEALED)
        case.appealed_at = timezone.now()
        case.skips.all().delete()
        if case.lease_holder and reviews_by(case.lease_holder).filter(case=case).exists():
            case.lease_holder = case.lease_expires_at = None
        if case.assignee and reviews_by(case.assignee).filter(case=case).exists():
            case.hand_back()
        record([case], EventKind.APPEALED, by=by, note=reason)
        note_mentions([case], reason, by=by)
    return case


def withdraw_appeal(*, case: Case, reason: str, by: User) -> Case:
    """For an appeal that was made by mistake, or that nobody is left to decide."""
    reason = required_text(reason, "reason", "say why the appeal is withdrawn")
    with changing(case) as case:
        if Hold.APPEALED not in case.holds:
            raise Conflict.at("", "this case has no open appeal", case=case.external_id)
        _refuse_to_uphold_oneself(case, by)
        case.lift(Hold.APPEALED)
        case.appealed_at = None
        record([case], EventKind.APPEAL_WITHDRAWN, by=by, note=reason)
    return case


def _refuse_to_uphold_oneself(case: Case, lead: User) -> None:
    """A lead may take back an appeal that they made, and close one that no colleague could decide."""
    appeal = _last_appeal(case)
    if (appeal and appeal.by_id == lead.pk) or not (case.review and case.review.is_by(lead)):
        return
    colleagues = Membership.objects.filter(
        project=case.project, role__in=(Role.ANALYST, Role.LEAD), user__is_active=True
    ).select_related("user")
    if any(not (each.user.is_key or closed_to(each.user, case.project, [case])) for each in colleagues):
        raise PermissionDenied(
            "This appeal is against your own decision, and a colleague can still decide it."
        )


def _last_appeal(case: Case) -> Event | None:
    return case.events.filter(kind=EventKind.APPEALED).order_by("pk").last()
