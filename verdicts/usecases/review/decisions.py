"""A person decides a case."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from aggregation.answers.sameness import counted_as, lookalike, plainly_same, read_verdict, same_verdict
from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.result import Result
from aggregation.text import quote
from verdicts.models import Case, Hold, Project, Review, Stage, User, VerificationResult
from verdicts.usecases.errors import Conflict
from verdicts.usecases.learning.budget_alarm import watch_changed
from verdicts.usecases.people.access import Action, may
from verdicts.usecases.review.blindness import enlist
from verdicts.usecases.review.inbox import note_mentions, note_reversal
from verdicts.usecases.review.stages import stage_for
from verdicts.usecases.review.ties import is_a_toss_up, rests_on_nothing
from verdicts.usecases.signing.advancing import advance
from verdicts.usecases.store.events import read_text
from verdicts.usecases.store.locked_update import changing, refuse_if_held
from verdicts.usecases.store.seen_labels import note_labels


def review_case(
    *,
    case: Case,
    by: User,
    verdict: str | None = None,
    rating: str = "",
    note: str = "",
    revision: int | None = None,
    last_review: int | None = None,
    shows_ties: bool = False,
    opened_at: datetime | None = None,
) -> Case:
    """Record a decision, or a correction of one. Sending the same one again changes nothing.

    `revision` is the case's as the reviewer saw it, and `last_review` the id of its newest review then, or 0.
    With `shows_ties`, they were shown a tie in place of the verdict that broke it, and so overrule nothing.
    `opened_at` is when their page was drawn.
    """
    written, note = read_text(verdict or "", "verdict"), read_text(note, "note")
    with changing(case) as case:
        reviews = list(case.reviews.order_by("pk"))
        if _is_a_repeat(case, reviews, by, (written, rating, note), revision, last_review):
            if case.lease_holder_id == by.pk:
                case.lease_holder = case.lease_expires_at = None
            return case
        refuse_if_reviewed_since(reviews[-1] if reviews else None, last_review, by)
        refuse_if_held(case, by)
        seen = _seen_result(case, revision)
        stage = stage_for(case, by)
        verdict, rating = _read(case.project, written, rating, seen.data)
        machine = seen.data["verdict"] if seen.data and not rests_on_nothing(seen.data) else None
        counted = counted_as(verdict, case.edits.get("merged", {}))
        breaks_a_tie = shows_ties and is_a_toss_up(seen.data)
        if (
            machine is not None
            and not same_verdict(counted, machine, seen.data)
            and not (note or case.is_blind or breaks_a_tie)
        ):
            raise InvalidInput.at("note", "is required to overrule: say why", case=case.external_id)
        # An answer that only looks like a tied one rejects them all.
        if breaks_a_tie and not lookalike(counted, seen.data):
            machine = None
        review = case.reviews.create(
            result=seen,
            by=by,
            stage=stage,
            reasons=case.review_reasons,
            overrules=machine is not None and not plainly_same(counted, machine, seen.data),
            verdict=verdict or "",
            typed=written if case.project.spec.has_answers and verdict and written != verdict else "",
            rating=rating,
            note=note,
            seconds=_time_taken(case, by, opened_at),
        )
        enlist(case, by)
        in_force = _in_force(case, reviews)
        _apply(case, review)
        note_mentions([case], note, by=by, review=review)
        if case.review_id == review.pk:
            note_reversal(case, [each for each in in_force if not _agree(each, review)], by, review)
        watch_changed(case.project, [case])
    # These lock the project, which is never done while a case is locked.
    note_labels(case.project, [review.verdict])
    if case.sign_off and case.project.open_sign_off:
        transaction.on_commit(lambda: advance(case.project), robust=True)
    return case


def _time_taken(case: Case, user: User, opened_at: datetime | None) -> float | None:
    """A lease outlasts a reload, and a page can be read before it takes a lease, so the earlier one counts."""
    now, leased_at = timezone.now(), case.leased_at if case.lease_holder_id == user.pk else None
    starts = [start for start in (leased_at, opened_at) if start and start <= now]
    return round((now - min(starts)).total_seconds(), 1) if starts else None


def _in_force(case: Case, in_order: list[Review]) -> list[Review]:
    """Each person's last word, if it is a part of the decision that stands or of the round that is under way."""
    open_ones = in_order[-2:] if Hold.DISAGREEMENT in case.holds else [case.first_review]
    latest = {review.by_id or review.imported_name: review for review in in_order}
    return [
        each for each in latest.values() if each in open_ones or (case.review and _agree(each, case.review))
    ]


def refuse_if_reviewed_since(newest: Review | None, last_review: int | None, user: User) -> None:
    if newest and last_review not in (None, newest.pk):
        who = "You have" if newest.by_id == user.pk else f"{newest.author} has"
        raise Conflict.at("last_review", f"{who} reviewed this case since you opened it")


def _is_a_repeat(
    case: Case,
    reviews: list[Review],
    by: User,
    sent: tuple[str, str, str],
    revision: int | None,
    last_review: int | None,
) -> bool:
    """Whether this is the reviewer's newest review once more, and not an answer to something that came after it."""
    own = next((review for review in reversed(reviews) if review.by_id == by.pk), None)
    if own is None or not _says(own, case.project, *sent):
        return False
    if last_review is not None and own.pk > last_review:
        return True
    if own.result.revision != (revision or case.revision):
        return False
    later = [review.stage for review in reviews if review.pk > own.pk]
    is_newest_round = not later or (own.stage == Stage.FIRST and later == [Stage.SECOND])
    return is_newest_round and _asks_nothing_of(case, by)


def _asks_nothing_of(case: Case, user: User) -> bool:
    """A flagged case may well be decided again in the same words, and so may a lead settle their own dispute."""
    if case.is_for_a_lead:
        return not may(user, Action.MANAGE, case.project)
    return not case.holds or case.first_review_id is not None


def _says(review: Review, project: Project, written: str, rating: str, note: str) -> bool:
    try:
        verdict, rating = _read(project, written, rating, review.result.data)
    except InvalidInput:
        return False
    return (verdict or "", rating, note) == (review.verdict, review.rating, review.note)


def _seen_result(case: Case, revision: int | None) -> VerificationResult:
    if revision is not None and revision != case.revision:
        cause = "has changed since" if revision < case.revision else "has no"
        message = f"the case {cause} revision {revision}, and is at {case.revision}; look at it again"
        raise Conflict.at("revision", message, case=case.external_id)
    if case.latest_result is None or (revision is not None and case.is_pending):
        raise Conflict.at(
            "", "this case is still being aggregated; try again in a moment", case=case.external_id
        )
    return case.latest_result


def _read(
    project: Project, verdict: str | None, rating: str, result: Result | None
) -> tuple[str | None, str]:
    """The base verdict and the rating. A rating word is also accepted in place of the verdict."""
    kind, ratings = Kind(project.kind), project.policy.rules.ratings
    word = {word.casefold(): word for word in ratings}.get((rating or verdict or "").strip().casefold())
    if rating and not word:
        known = ", ".join(ratings) or "none"
        raise InvalidInput.at(
            "rating", f"{quote(rating)} is not one of this project's ratings, which are: {known}"
        )
    if not word:
        return read_verdict(kind, project.labels, verdict, result), ""
    if rating and verdict and read_verdict(kind, project.labels, verdict, result) != ratings[word]:
        raise InvalidInput.at("rating", f"{quote(word)} stands for {ratings[word]}, not {quote(verdict)}")
    return ratings[word], word


def _apply(case: Case, review: Review) -> None:
    first, case.first_review = case.first_review, None
    case.lease_holder = case.lease_expires_at = case.assignee = None
    case.lift(Hold.ASSIGNED, Hold.HANDED_BACK, Hold.SECOND_REVIEW)
    case.skips.all().delete()
    if review.stage == Stage.FIRST:
        case.first_review = review
        case.lift(Hold.ESCALATED)
        case.hold(Hold.SECOND_REVIEW)
    elif first and review.stage == Stage.SECOND and not _agree(first, review):
        case.hold(Hold.DISAGREEMENT)
    elif not (ruling := _leads_ruling(case, review)):
        case.adopt(review)
    elif _agree(ruling, review):
        case.holds = ()
    else:
        case.hold(Hold.DISAGREEMENT)


def _leads_ruling(case: Case, review: Review) -> Review | None:
    """Whatever brought the case back to the queue, an analyst can uphold what a lead settled, and not change it."""
    is_settled = case.review is not None and case.review.stage == Stage.LEAD
    return (
        case.review
        if is_settled and not (review.by and may(review.by, Action.MANAGE, case.project))
        else None
    )


def _agree(first: Review, second: Review) -> bool:
    """A rating is what a desk publishes, so two of them differ even if they stand for one verdict."""
    if first.rating and second.rating and first.rating != second.rating:
        return False
    return plainly_same(first.verdict, second.verdict, second.result.data)
