"""A person decides a case."""

from django.core.exceptions import PermissionDenied

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.result import Result
from aggregation.sameness import read_verdict, same_verdict
from aggregation.text import clean_text, quote
from verdicts.models import Case, Hold, JobKind, Project, Review, Stage, User, VerificationResult
from verdicts.usecases.access import Action, may
from verdicts.usecases.changing import changing, refuse_if_held
from verdicts.usecases.errors import Conflict
from verdicts.usecases.jobs import start_once


def review_case(
    *,
    case: Case,
    by: User,
    verdict: str | None = None,
    rating: str = "",
    note: str = "",
    revision: int | None = None,
) -> Case:
    """Record a decision, or a correction of one. `revision` is the case's as the reviewer saw it."""
    note = clean_text(note).strip()
    with changing(case) as case:
        refuse_if_held(case, by)
        seen = _seen_result(case, revision)
        stage = stage_for(case, by)
        verdict, rating = _read(case.project, verdict, rating, seen.data)
        machine = seen.data["verdict"] if seen.data else None
        overrules = machine is not None and not same_verdict(verdict, machine, seen.data)
        if overrules and not note and not case.is_blind:
            raise InvalidInput.at("note", "is required to overrule: say why", case=case.external_id)
        review = case.reviews.create(
            result=seen,
            by=by,
            stage=stage,
            reasons=case.review_reasons,
            overrules=overrules,
            verdict=verdict or "",
            rating=rating,
            note=note,
        )
        _apply(case, review)
        if case.is_audited and case.project.policy.rules.budget:
            start_once(project=case.project, kind=JobKind.WATCH_BUDGET)
    return case


def stage_for(case: Case, user: User) -> Stage:
    """What this person's review would be. Raises PermissionDenied where only a lead may decide."""
    settled_by_a_lead = case.review is not None and case.review.stage == Stage.LEAD and not case.holds
    if settled_by_a_lead or case.is_for_a_lead:
        if not may(user, Action.MANAGE, case.project):
            raise PermissionDenied("This case went to a lead, and only a lead can decide it.")
        return Stage.LEAD
    if case.first_review:
        return Stage.FIRST if case.first_review.by_id == user.pk else Stage.SECOND
    return Stage.FIRST if case.project.policy.rules.second_review else Stage.SINGLE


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
        return read_verdict(kind, clean_text(verdict or ""), result), ""
    if rating and verdict and read_verdict(kind, verdict, result) != ratings[word]:
        raise InvalidInput.at("rating", f"{quote(word)} stands for {ratings[word]}, not {quote(verdict)}")
    return ratings[word], word


def _apply(case: Case, review: Review) -> None:
    first, case.first_review = case.first_review, None
    case.lease_holder = case.lease_expires_at = case.assignee = None
    case.lift(Hold.ASSIGNED, Hold.SECOND_REVIEW)
    case.skips.all().delete()
    if review.stage == Stage.FIRST:
        case.first_review = review
        case.hold(Hold.SECOND_REVIEW)
    elif first and review.stage == Stage.SECOND and not _agree(first, review):
        case.hold(Hold.DISAGREEMENT)
    else:
        case.adopt(review)


def _agree(first: Review, second: Review) -> bool:
    """A rating is what a desk publishes, so two of them differ even if they stand for one verdict."""
    if first.rating and second.rating and first.rating != second.rating:
        return False
    return same_verdict(first.verdict, second.verdict, second.result.data)
