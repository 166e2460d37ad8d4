"""Deciding a claim as a duplicate: it takes another's verdict, in a review like any other."""

from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.http import Http404

from aggregation.errors import InvalidInput
from aggregation.text import quote
from verdicts.models import Case, Duplicate, EventKind, Hold, Stage, Status, User
from verdicts.usecases.errors import Conflict
from verdicts.usecases.fact_checking.like_claims import is_settled
from verdicts.usecases.fact_checking.sources import require_claims
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.projects.configuring import lock_project
from verdicts.usecases.review.blindness import Sight
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.reopening import start_review_again
from verdicts.usecases.review.stages import refuse_if_appealed_against
from verdicts.usecases.store.events import record
from verdicts.usecases.store.locked_update import changing, locked, refuse_if_held
from verdicts.usecases.work.aggregating import decide_now


@transaction.atomic
def mark_duplicate(
    *,
    case: Case,
    by: User,
    of: str,
    verdict: str | None = None,
    revision: int | None = None,
    last_review: int | None = None,
) -> Case:
    """`of` is the original's id, and `verdict` its verdict as the reviewer saw it."""
    require_claims(case.project)
    case = locked(case)
    if case.is_blind:
        raise Conflict.at(
            "", "an audit or a sign-off needs your own verdict on this claim", case=case.external_id
        )
    original = _original(case, of)
    if verdict not in (None, original.final_verdict):
        raise Conflict.at("verdict", f"claim {quote(of)} has another verdict now; look at it again")
    rating = original.review.rating if original.review else ""
    case = review_case(
        case=case,
        by=by,
        verdict=original.final_verdict,
        rating=rating if case.project.policy.rules.ratings.get(rating) == original.final_verdict else "",
        note=f"Duplicate of claim {of}.",
        revision=revision,
        last_review=last_review,
        shows_ties=True,
    )
    review = case.reviews.filter(by=by).latest("pk")
    Duplicate.objects.update_or_create(
        case=case, defaults={"review": review, "original": of, "is_outdated": False}
    )
    return case


@transaction.atomic
def add_as_duplicate(*, case: Case, by: User, of: str, verdict: str | None) -> Case:
    """For a claim that has just been stored. It needs no judge, unless it came with passages for one to read."""
    lock_project(case.project)
    case = locked(case)
    if case.is_pending and not (case.awaits_judge and case.judgment_count):
        case.judge_due_at = None
        case.save(update_fields=["judge_due_at"])
        decide_now(case)
    return mark_duplicate(case=case, by=by, of=of, verdict=verdict)


def _original(case: Case, of: str) -> Case:
    original = case.project.cases.filter(external_id=of).select_related("review").first()
    if original is None or original == case:
        raise InvalidInput.at("of", f"this project has no other claim {quote(of)}", case=case.external_id)
    if not is_settled(original):
        raise Conflict.at(
            "of", f"claim {quote(of)} has no verdict yet; decide it first", case=case.external_id
        )
    if Duplicate.objects.standing().filter(case=original, original=case.external_id).exists():
        raise Conflict.at("of", f"claim {quote(of)} is a duplicate of this one", case=case.external_id)
    return original


def duplicate_of(case: Case, sight: Sight) -> Duplicate | None:
    """While it waits for a second review, the mark is as hidden as the first review that it is."""
    if sight.hides_verdict(case) or not (case.review_id or case.first_review_id):
        return None
    if case.first_review and sight.viewer and case.first_review.is_by(sight.viewer):
        return Duplicate.objects.filter(review=case.first_review).first()
    return Duplicate.objects.standing().filter(case=case).first()


def undo_duplicate(*, case: Case, by: User) -> Case:
    """The verdict that it took no longer stands, and it goes to the front of the queue."""
    with changing(case) as case:
        if (mark := duplicate_of(case, Sight(by))) is None:
            raise Conflict.at("", "this claim is not marked as a duplicate", case=case.external_id)
        refuse_if_held(case, by)
        refuse_if_appealed_against(case, by)
        if case.review and case.review.stage == Stage.LEAD and not may(by, Action.MANAGE, case.project):
            raise PermissionDenied("A lead decided this claim, and only a lead can undo that.")
        if mark.review_id == case.first_review_id:
            case.first_review = None
            case.lift(Hold.SECOND_REVIEW)
        elif mark.review_id == case.review_id:
            start_review_again(case)
        _send_back(case, mark, by, f"It is no duplicate of claim {mark.original} after all.")
    return case


def follow_originals() -> None:
    """The sweep: a duplicate goes back to review when its original changes, or is decided otherwise."""
    marks = Duplicate.objects.standing().annotate(rating=F("review__rating"))
    settled = Case.objects.filter(
        project=OuterRef("case__project"),
        external_id=OuterRef("original"),
        status__in=(Status.REVIEWED, Status.DECIDED),
    )
    rated_otherwise = settled.filter(review__rating__gt="").exclude(review__rating=OuterRef("rating"))
    outdated = marks.filter(
        Q(is_outdated=True)
        | Exists(settled.exclude(final_verdict=OuterRef("review__verdict")))
        | (~Q(rating="") & Exists(rated_otherwise))
    )
    for mark in outdated.filter(case__project__deleting_at=None).select_related("case__project"):
        with suppress(Http404), changing(mark.case) as case:
            if outdated.filter(pk=mark.pk).exists():
                changed = (
                    "has been reworded or reopened" if mark.is_outdated else "has been decided otherwise"
                )
                _send_back(
                    case, mark, None, f"It took its verdict from claim {mark.original}, which {changed}."
                )


def _send_back(case: Case, mark: Duplicate, by: User | None, reason: str) -> None:
    mark.delete()
    # Its own duplicates have their verdict from the same place.
    Duplicate.objects.filter(case__project=case.project_id, original=case.external_id).update(
        is_outdated=True
    )
    case.hold(Hold.FLAGGED)
    record([case], EventKind.FLAGGED, by=by, note=reason)
