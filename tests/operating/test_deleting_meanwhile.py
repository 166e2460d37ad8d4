"""A case is deleted between any two queries of a request about it."""

from itertools import count

import pytest
from django.db import connection

from tests.builders import make_person, store, url_of
from tests.pages.reading import case_url
from tests.pages.reviewing import doubtful
from tests.programs import in_threads
from verdicts.usecases.operating.deleting import delete_case
from verdicts.usecases.review.decisions import review_case

FIELDS = {"note": "Hm.", "text": "Hm.", "reason": "Hm.", "key": "0"}
REQUESTS = {
    "page": lambda browser, api, case: browser.get(case_url(case)),
    "page lease": lambda browser, api, case: browser.post(case_url(case, "lease-case"), FIELDS),
    "page comment": lambda browser, api, case: browser.post(case_url(case, "comment-on-case"), FIELDS),
    "page refusal": lambda browser, api, case: browser.post(case_url(case, "decide-case"), FIELDS),
    "page list": lambda browser, api, case: browser.get("/projects/claims/cases/"),
    "show": lambda browser, api, case: api.get(url_of(case)),
    "lease": lambda browser, api, case: api.post(url_of(case) + "lease/"),
    "comment": lambda browser, api, case: api.post(url_of(case) + "comments/", FIELDS),
    "leave out": lambda browser, api, case: api.post(url_of(case) + "leave-out/", FIELDS),
}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("name", REQUESTS)
def test_the_answer_is_never_a_server_error(claims, api, browser_as, name):
    browser, lead, statuses = browser_as(), make_person("lead"), set()
    for moment in count():
        case, queries = (
            review_case(case=store(claims, doubtful(moment)), by=lead, verdict="SUPPORTED"),
            count(),
        )

        def delete_first(execute, *arguments, case=case, moment=moment, queries=queries):
            # Inside a transaction the case is locked, or about to be, and a deletion waits its turn.
            if not connection.in_atomic_block and next(queries) == moment:
                in_threads(lambda _: delete_case(case=case, by=lead), 1)
            return execute(*arguments)

        with connection.execute_wrapper(delete_first):
            statuses.add(REQUESTS[name](browser, api, case).status_code)
        if claims.cases.filter(pk=case.pk).exists():
            break

    assert moment > 2
    assert max(statuses) < 500


def test_a_reviewer_is_told_that_the_case_was_deleted_and_gets_their_note_back(claims, browser_as):
    case = store(claims, doubtful())
    delete_case(case=case, by=make_person("lead"))

    page = browser_as().post(case_url(case, "comment-on-case"), {"note": "An hour’s work."})

    assert (page.status_code, "has been deleted" in page.text, "An hour’s work." in page.text) == (
        404,
        True,
        True,
    )
