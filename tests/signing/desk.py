"""Steps of a sign-off on the desk."""

from benchmarks.piles import pile
from tests.learning.desk import work
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.queue import lease_next
from verdicts.usecases.signing import starting
from verdicts.usecases.signing.advancing import advance

CASES, TRUTH = pile(200)


def begin(project, by, max_error=0.15, **filters):
    return starting.start_sign_off(project=project, max_error=max_error, filters=filters, by=by)


def review(project, by, until=lambda sign_off: not sign_off.is_open, truth=TRUTH):
    """Work the queue. A test's transaction never commits, so the step after each review is taken here."""
    while not until(sign_off := project.sign_offs.latest("pk")):
        work(project)
        if case := lease_next(project=project, user=by):
            review_case(case=case, by=by, verdict=truth[case.external_id], note="Looked it up")
        advance(project)
    return sign_off
