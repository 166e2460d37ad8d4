import pytest

from tests.builders import claim, store, url_of
from verdicts.usecases.work.aggregating import decide_all


def test_a_flag_sends_the_case_to_review_under_the_keys_name_and_leaves_its_result_alone(api, claims):
    url = url_of(store(claims, claim()))
    flagged = api.post(f"{url}flag/", {"reason": "The source was retracted"}).json()
    assert (flagged["status"], flagged["review_reasons"], flagged["result"]["needs_review"]) == (
        "needs_review",
        ["flagged"],
        False,
    )
    entry = api.get(url).json()["history"][-1]
    assert (entry["kind"], entry["by"], entry["note"]) == ("flagged", "pipeline", "The source was retracted")


def test_a_flag_on_a_pending_case_outlasts_its_aggregation(api, claims):
    url = url_of(store(claims, claim(), decide=False))
    assert api.post(f"{url}flag/", {"reason": "Urgent"}).json()["status"] == "pending"
    decide_all()
    assert api.get(url).json()["status"] == "needs_review"


@pytest.mark.parametrize("body", [{}, {"reason": " "}, {"reason": ["a"]}])
def test_a_flag_needs_a_reason(api, claims, body):
    assert api.post(f"{url_of(store(claims, claim()))}flag/", body).json()["errors"][0]["path"] == "reason"


def test_characters_that_cannot_be_stored_are_replaced_in_a_reason(api, claims):
    url = url_of(store(claims, claim()))
    api.generic("POST", f"{url}flag/", '{"reason": "a\\u0000b\\ud800"}', content_type="application/json")
    assert api.get(url).json()["history"][-1]["note"] == "a\ufffdb\ufffd"
