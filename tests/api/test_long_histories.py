"""A case that is sent in many parts has a whole result for each."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.builders import store, url_of
from tests.pages.reading import case_url


@pytest.fixture
def case(videos):
    for part in range(30):
        last = store(videos, {"id": "v", "frames": [{"key": part, "index": part, "score": 0.9}]})
    return last


def test_a_caller_can_ask_for_only_the_newest_entries(case, api):
    whole, few, none = (api.get(url_of(case) + query).json() for query in ("", "?history=2", "?history=0"))

    assert (len(whole["history"]), few["history_length"]) == (60, 60)
    assert (few["history"], none["history"]) == (whole["history"][-2:], [])
    assert [entry["details"]["result"]["counted"] for entry in whole["history"][1::2]] == list(range(1, 31))


def test_the_history_comes_in_pages_that_add_up_to_it(case, api):
    entries, link = [], url_of(case) + "history/?page_size=25"
    while link:
        page = api.get(link).json()
        entries, link = entries + page["results"], page["next"]

    assert entries == api.get(url_of(case)).json()["history"]


def test_a_page_reads_only_the_results_that_it_shows(case, browser_as):
    client = browser_as()
    with CaptureQueriesContext(connection) as queries:
        shown = client.get(case_url(case)).context["history"].items

    reading = [query["sql"] for query in queries if '"verdicts_verificationresult"."data"' in query["sql"]]
    assert ["BETWEEN 21 AND 29" in sql or '"revision" = 30' in sql for sql in reading] == [True, True]
    assert shown[0].details["result"]["verdict"] == "AI_GENERATED"
