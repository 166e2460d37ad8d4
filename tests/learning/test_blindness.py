"""Every way in which an auditor could learn the machine's verdict."""

import pytest

from tests.builders import make_project, question, store, url_of
from tests.desk.test_second_review import exported, restore
from tests.learning.desk import change
from tests.pages.reading import listed
from tests.pages.reviewing import signed_in
from verdicts.models import Role

API = "/api/v1/projects/questions/"
TELLING = [
    "verdict=4711",
    "machine_verdict=4711",
    "has_conflict=true",
    "has_conflict=false",
    "flag=conflict",
    "overruled=false",
]


@pytest.fixture
def case(questions):
    change(questions, learning=True, audit_rate=1.0)
    return store(questions, question("q", 4711, 4711, 13, gold="867-5309"))


@pytest.mark.parametrize("action", ["skip/", "escalate/", "flag/", "comments/", "lease/"])
def test_no_reply_tells_a_key_that_has_taken_up_the_audit(case, api_as, action):
    auditor = api_as(name="auditor")
    auditor.post(API + "queue/next/")
    auditor.delete(url_of(case) + "lease/")

    reply = auditor.post(url_of(case) + action, {"reason": "Why?", "text": "Hm."}).json()

    assert (reply["result"], reply["final_verdict"], reply["gold"]) == (None, None, None)
    assert "explanation" not in auditor.get(url_of(case)).text + auditor.get(url_of(case) + "history/").text
    assert b"4711" not in exported(auditor, case.project, "csv")
    assert auditor.get(API + "cases/?verdict=4711").json()["results"] == []


def test_skipping_without_a_lease_tells_nothing_either(case, api):
    assert api.post(url_of(case) + "skip/").json()["result"] is None


def test_a_pipeline_still_finds_and_exports_it(case, api):
    assert api.get(API + "cases/?verdict=4711").json()["results"][0]["final_verdict"] == "4711"
    assert b"4711" in exported(api, case.project, "csv")


def test_no_filter_download_or_policy_page_tells_a_person(case, questions):
    lead, start = signed_in("lead", questions, Role.LEAD), "/projects/questions/"

    assert [listed(lead.get(f"{start}cases/?{query}")) for query in TELLING] == [[]] * len(TELLING)
    assert listed(lead.get(f"{start}cases/?flag=audit")) == ["q"]
    assert "4711" not in lead.get(f"{start}settings/policy/").text
    assert b"4711" not in lead.get(f"{start}export.csv").getvalue()
    lines = lead.get(f"{start}export.jsonl").getvalue()
    assert not any(mark in lines for mark in (b'"4711"', b'explanation"', b"867-5309"))


def test_a_persons_export_still_restores_the_audited_case_whole(case, questions, api):
    content = signed_in("lead", questions, Role.LEAD).get("/projects/questions/export.jsonl").getvalue()

    copy = restore(api, content, make_project("copy", "question"))

    assert (copy.latest_result.data, copy.gold, copy.holds) == (
        case.latest_result.data,
        "867-5309",
        ("audit",),
    )


def test_an_audited_case_whose_text_is_replaced_is_audited_again(case, questions, api):
    api.post(url_of(case) + "reviews/", {"verdict": "13", "note": "As I saw it."})

    assert store(questions, question("q", 1, 1, text="Another?"), replace=True).is_blind
    shown = api.post(API + "queue/next/")
    assert "As I saw it" not in shown.text
    again = {"verdict": "1", "last_review": shown.json()["last_review"]}
    assert api.post(url_of(case) + "reviews/", again).json()["status"] == "reviewed"
