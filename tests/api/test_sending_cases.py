import pytest
from django.db import connection

from aggregation import aggregate
from tests.builders import claim, question, video
from verdicts.models import Case, Evidence
from verdicts.usecases.store import resend_rules
from verdicts.usecases.work.aggregating import decide_all

CASES = "/api/v1/projects/claims/cases/"
pytestmark = pytest.mark.usefixtures("claims")


def keyed(*pairs, **fields):
    return {"id": "c-1", "evidence": [{"key": key, "label": label} for key, label in pairs]} | fields


def counts(response, what):
    assert response.status_code == 202, response.json()
    return {name: count for name, count in response.json()["counts"][what].items() if count}


def read(api, response):
    return api.get(response.json()["cases"][-1]["url"]).json()


def test_a_case_is_pending_until_a_worker_has_aggregated_it(api):
    sent = api.post(CASES, claim())
    assert (read(api, sent)["status"], read(api, sent)["result"], read(api, sent)["final_verdict"]) == (
        "pending",
        None,
        None,
    )
    decide_all()
    assert (read(api, sent)["status"], read(api, sent)["final_verdict"]) == ("decided", "SUPPORTED")


@pytest.mark.parametrize(
    ("slug", "case"),
    [
        (
            "claims",
            claim(
                gold="false",
                evidence=[{"scores": {"neutral": 0.4}, "published_at": "2026-01-02", "z": 1e300}],
            ),
        ),
        (
            "videos",
            video(
                frames=[{"score": 0.9, "indicators": ["blur"], "index": 2**53}] * 3 + [{"error": "timeout"}]
            ),
        ),
        (
            "questions",
            question(gold=1, candidates=[{"answer": "x" * 300}, {"text": "a\x00", "created_at": 1.7e9}]),
        ),
    ],
)
def test_a_stored_case_gets_the_offline_result_and_is_unchanged_by_sending_it_again(
    api, videos, questions, slug, case
):
    route = f"/api/v1/projects/{slug}/cases/"
    sent = api.post(route, case)
    decide_all()
    assert read(api, sent)["result"] == aggregate(case) == api.post("/api/v1/aggregate/", case).json()
    assert read(api, sent)["final_verdict"] == aggregate(case)["verdict"]
    assert counts(api.post(route, case), "cases") == {"unchanged": 1}
    assert (read(api, sent)["revision"], len(read(api, sent)["history"])) == (1, 2)


def test_new_keys_are_appended_and_the_case_is_aggregated_again(api):
    api.post(CASES, keyed(("b", "supports"), text="The claim"))
    decide_all()
    sent = api.post(CASES, keyed(("b", "entailment"), ("a", "refutes"), ("c", "refutes")))
    assert (counts(sent, "cases"), counts(sent, "judgments")) == (
        {"updated": 1},
        {"added": 2, "unchanged": 1},
    )
    assert (read(api, sent)["status"], read(api, sent)["result"]["verdict"]) == ("pending", "SUPPORTED")
    decide_all()
    case = read(api, sent)
    assert ([each["key"] for each in case["evidence"]], case["text"]) == (["b", "a", "c"], "The claim")
    assert (case["revision"], case["final_verdict"]) == (2, "REFUTED")


@pytest.mark.parametrize(
    ("again", "path"),
    [(claim("c-1", "entailment", "neutral"), "[1].evidence[1]"), (claim(text="Other"), "[1].text")],
)
def test_other_content_is_a_conflict_that_explains_the_rules_and_stores_nothing(api, again, path):
    api.post(CASES, claim())
    refused = api.post(CASES, [claim("new"), again])
    [error] = refused.json()["errors"]
    assert (refused.status_code, error["path"], error["case"]) == (409, path, "c-1")
    assert "replace" in error["message"]
    assert Case.objects.count() == 1


def test_gold_and_metadata_are_updated_and_kept_when_they_are_not_sent(api):
    api.post(CASES, claim(metadata={"run": 1}))
    assert read(api, api.post(CASES, claim(metadata={"z": 1, "a": 2})))["revision"] == 1
    sent = api.post(CASES, claim(gold="REFUTED"))
    decide_all()
    case = read(api, sent)
    assert (list(case["metadata"].items()), case["result"]["correct"]) == ([("z", 1), ("a", 2)], False)


def test_replace_makes_the_case_what_was_sent_and_keeps_the_old_judgments_in_its_history(api):
    api.post(
        CASES, keyed(("a", "supports"), ("b", "supports"), ("c", "supports"), text="Old", gold="SUPPORTED")
    )
    new = keyed(("a", "supports"), ("b", "refutes"), ("d", "refutes"), text="New")
    sent = api.post(f"{CASES}?replace=true", new)
    assert counts(sent, "judgments") == {"added": 1, "unchanged": 1, "replaced": 2}
    decide_all()
    case = read(api, sent)
    assert (case["text"], case["gold"], case["result"]) == ("New", None, aggregate(new))
    details = case["history"][1]["details"]
    assert details["replaced_judgments"] == [{"key": key, "label": "entailment"} for key in "bc"]
    assert details["previous"] == {"text": "Old", "gold": "SUPPORTED"}
    assert counts(api.post(f"{CASES}?replace=true", new), "cases") == {"unchanged": 1}


def test_the_same_id_twice_is_two_posts_in_a_row(api):
    sent = api.post(
        CASES,
        [keyed(("a", "supports"), id=7), keyed(("b", "supports"), id="7"), keyed(("b", "supports"), id=7)],
    )
    assert [each["outcome"] for each in sent.json()["cases"]] == ["added", "updated", "unchanged"]
    assert len(read(api, sent)["evidence"]) == 2
    assert api.post(CASES, [claim("x"), claim("x", "neutral")]).status_code == 409


def test_replacing_twice_in_one_request_keeps_the_first_in_history(api):
    sent = api.post(f"{CASES}?replace=true", [claim("c-1", "supports"), claim("c-1", "refutes")])
    assert [each["label"] for each in read(api, sent)["evidence"]] == ["contradiction"]
    assert Evidence.objects.count() == 2


def test_appending_cannot_take_a_case_past_the_limit_of_judgments(api, monkeypatch):
    monkeypatch.setattr(resend_rules, "MAX_JUDGMENTS", 2)
    api.post(CASES, claim())
    refused = api.post(CASES, keyed(("third", "neutral")))
    assert (refused.status_code, "the limit is 2" in refused.json()["detail"]) == (400, True)


@pytest.mark.parametrize("count", [100, 1500])
def test_the_number_of_queries_does_not_grow_with_the_cases(api, django_assert_max_num_queries, count):
    api.post(CASES, [claim(number) for number in range(count)])
    # On SQLite, each of four tables takes one more statement for its last, shorter run of rows.
    with django_assert_max_num_queries(19 if connection.vendor == "sqlite" else 15):
        sent = api.post(CASES, [claim(number, gold="true") for number in range(2 * count)])
    assert counts(sent, "cases") == {"added": count, "updated": count}


def test_urls_follow_the_public_url(api, settings):
    settings.PUBLIC_URL = "https://desk.example.org"
    [case] = api.post(CASES, claim()).json()["cases"]
    row = Case.objects.get().pk
    assert case["url"] == f"https://desk.example.org{CASES}{row}/"
    assert case["page"] == f"https://desk.example.org/projects/claims/cases/{row}/"
