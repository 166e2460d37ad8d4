"""A new result never overwrites a person's decision, but it can send the case back to them."""

from collections.abc import Sequence

from aggregation.answers.sameness import counted_as, same_verdict
from aggregation.result import Result
from verdicts.models import Case, EventKind, Hold, Review
from verdicts.usecases.store.analysts_evidence import has_analysts_evidence
from verdicts.usecases.store.events import record

REWORDED = "Its text was replaced after it was decided or passed on, so earlier reviews no longer count."


def reopens(review: Review, result: Result, case: Case) -> bool:
    """Whether the new verdict is neither the person's nor the one that they saw.

    A new policy alone does not undo a sign-off, and only an analyst's evidence can have changed since it.
    """
    if case.signed_verdict is not None and not has_analysts_evidence(case):
        return False
    known = (counted_as(each, case.edits.get("merged", {})) for each in (review.verdict, review.seen_verdict))
    return not any(same_verdict(result["verdict"], each, result) for each in known)


def start_review_again(case: Case) -> None:
    """What people said of another text counts towards no decision on this one, and is no label for it."""
    case.review = case.first_review = None
    case.review_verdict, case.seen_verdict, case.is_overruled = "", "", False
    case.lift(Hold.SECOND_REVIEW, Hold.DISAGREEMENT, Hold.REOPENED)
    case.hold(Hold.FLAGGED)
    if case.is_audited:
        case.hold(Hold.AUDIT)


def reconsider(results: Sequence[tuple[Case, Result]]) -> None:
    reviewed = [(case, result) for case, result in results if case.review_id]
    reviews = Review.objects.select_related("result").in_bulk([case.review_id for case, _ in reviewed])
    for case, result in reviewed:
        review = reviews[case.review_id]
        if not reopens(review, result, case):
            case.lift(Hold.REOPENED)
        elif Hold.REOPENED not in case.holds:
            case.hold(Hold.REOPENED)
            record(
                [case],
                EventKind.REOPENED,
                by=None,
                was=review.seen_verdict,
                now=result["verdict"],
                decided=review.verdict or None,
            )
