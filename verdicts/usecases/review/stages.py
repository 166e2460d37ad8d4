"""Who may decide a case, and what their review would count as."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet

from aggregation.learning.examples import draw
from verdicts.models import Case, EventKind, Hold, Project, Review, Stage, User
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.store.resend_rules import WORDING


def stage_for(case: Case, user: User) -> Stage:
    """What this person's review would be. Raises PermissionDenied where they may not decide it."""
    refuse_if_appealed_against(case, user)
    needs_two = _is_drawn_for_two(case) or Hold.SECOND_REVIEW in case.holds
    settled_by_a_lead = case.review is not None and case.review.stage == Stage.LEAD and not case.holds
    if settled_by_a_lead or case.is_for_a_lead:
        if not may(user, Action.MANAGE, case.project):
            raise PermissionDenied("This case went to a lead, and only a lead can decide it.")
        return Stage.FIRST if needs_two and not settled_by_a_lead and _is_alone(case, user) else Stage.LEAD
    if case.first_review:
        return Stage.FIRST if case.first_review.is_by(user) else Stage.SECOND
    return Stage.FIRST if needs_two else Stage.SINGLE


def _is_drawn_for_two(case: Case) -> bool:
    """By the id alone, so that neither the reviewer nor their decision can sway it."""
    rules = case.project.policy.rules
    return rules.second_review and draw("second review", case.external_id) < rules.second_review_share


def appealed_against(user: User) -> Q:
    """The cases that this person reviewed before an appeal. Once it is answered, an escalation is any lead's again."""
    earlier = reviews_by(user).filter(case=OuterRef("pk"), created_at__lt=OuterRef("appealed_at"))
    return (
        Q(appealed_at__isnull=False)
        & (Q(holds__has=Hold.APPEALED) | Q(is_for_a_lead=False))
        & Q(Exists(earlier))
    )


def refuse_if_appealed_against(case: Case, user: User) -> None:
    if case.appealed_at and Case.objects.filter(appealed_against(user), pk=case.pk).exists():
        raise PermissionDenied(
            "You reviewed this case before it was appealed, so only someone else can decide it."
        )


def _is_alone(case: Case, lead: User) -> bool:
    """Whether nobody else has sent this text their way, as when they escalated it themselves."""
    if Hold.DISAGREEMENT in case.holds or (case.first_review and not case.first_review.is_by(lead)):
        return False
    events = case.events.filter(kind__in=(EventKind.ESCALATED, EventKind.RECEIVED)).select_related("by")
    for event in events.order_by("-pk"):
        if WORDING.intersection(event.details.get("previous", ())) or (
            case.review and event.created_at < case.review.created_at
        ):
            break
        if event.kind == EventKind.ESCALATED and event.by_id != lead.pk and event.imported_name != str(lead):
            return False
    return True


def reviews_by(user: User) -> QuerySet[Review]:
    """Those for which `Review.is_by` holds."""
    return Review.objects.filter(Q(by=user) | Q(imported_name=str(user)))


def closed_to(user: User, project: Project, cases: Sequence[Case]) -> set[int]:
    """The rows of those cases that the queue would never serve to this person."""
    firsts = [case.first_review_id for case in cases if case.first_review_id]
    own = set(reviews_by(user).filter(pk__in=firsts).values_list("pk", flat=True))
    is_lead = may(user, Action.MANAGE, project)
    appealed = Case.objects.filter(
        appealed_against(user), pk__in=[case.pk for case in cases if case.appealed_at]
    )
    return set(appealed.values_list("pk", flat=True)) | {
        case.pk for case in cases if (not is_lead if case.is_for_a_lead else case.first_review_id in own)
    }
