"""A new result never overwrites a person's decision, but it can send the case back to them."""

from collections.abc import Sequence

from aggregation.result import Result
from aggregation.sameness import same_verdict
from verdicts.models import Case, EventKind, Hold, Review
from verdicts.usecases.events import record


def reopens(review: Review, result: Result) -> bool:
    """Whether the new verdict is neither the person's nor the one that they saw."""
    return not any(
        same_verdict(result["verdict"], known, result) for known in (review.verdict, _seen(review))
    )


def _seen(review: Review) -> str | None:
    return review.result.data["verdict"] if review.result.data else None


def reconsider(results: Sequence[tuple[Case, Result]]) -> None:
    reviewed = [(case, result) for case, result in results if case.review_id]
    reviews = Review.objects.select_related("result").in_bulk([case.review_id for case, _ in reviewed])
    for case, result in reviewed:
        review = reviews[case.review_id]
        if not reopens(review, result):
            case.lift(Hold.REOPENED)
        elif Hold.REOPENED not in case.holds:
            case.hold(Hold.REOPENED)
            record(
                [case],
                EventKind.REOPENED,
                by=None,
                was=_seen(review),
                now=result["verdict"],
                decided=review.verdict or None,
            )
