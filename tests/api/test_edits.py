import pytest

from tests.builders import claim, question, store, url_of
from verdicts.usecases.work.aggregating import decide_all

CASE = claim("c", "supports", "refutes", "refutes", "supports", "refutes")


def result_after(api, url, route, **body):
    assert api.post(f"{url}{route}/", body).json()["status"] == "pending"
    decide_all()
    return api.get(url).json()["result"]


def test_a_judgment_that_is_left_out_is_listed_with_the_reason_and_can_be_counted_again(api, claims):
    url = url_of(store(claims, CASE))
    result = result_after(api, url, "leave-out", key="1", reason="Satire")
    assert (result["verdict"], result["excluded"]) == (
        "UNCERTAIN",
        [{"key": "1", "reason": "analyst", "detail": "Satire"}],
    )
    assert result_after(api, url, "count-again", key=1)["verdict"] == "REFUTED"


def test_sending_it_again_keeps_a_judgment_left_out_but_replacing_it_does_not(api, claims):
    url = url_of(store(claims, CASE))
    result_after(api, url, "leave-out", key="1", reason="Satire")
    assert store(claims, CASE).latest_result.data["counted"] == 4
    assert store(claims, claim("c", "supports", "neutral"), replace=True).latest_result.data["counted"] == 2


def test_merged_answers_vote_together_until_they_are_separated(api, questions):
    url = url_of(store(questions, question("q", "Boston", "Boston", "NYC", "NYC", "New York")))
    assert result_after(api, url, "merge", answer="NYC", into="New York")["verdict"] == "New York"
    assert result_after(api, url, "separate", answer="NYC")["verdict"] == "Boston"


@pytest.mark.parametrize(
    ("route", "body", "path"),
    [
        ("leave-out", {"key": "9", "reason": "x"}, "key"),
        ("leave-out", {"key": "0"}, "reason"),
        ("count-again", {"key": "0"}, "key"),
        ("merge", {"answer": "1", "into": "3"}, "into"),
        ("merge", {"answer": "1", "into": "1"}, "into"),
        ("separate", {"answer": "1"}, "answer"),
    ],
)
def test_an_edit_that_makes_no_sense_names_its_field_and_changes_nothing(api, questions, route, body, path):
    url = url_of(store(questions, question("q", 1, 2)))
    assert api.post(f"{url}{route}/", body).json()["errors"][0]["path"] == path
    assert api.get(url).json()["revision"] == 1
