import pytest

from benchmarks.piles import pile
from tests.builders import item, make_person, store
from tests.learning.desk import work
from tests.pages.reading import text_of
from tests.signing.desk import CASES, begin, review
from verdicts.usecases.review.decisions import review_case

OVERVIEW, QUALITY = "/projects/items/", "/projects/items/quality/"
UNKNOWN = "The error among the cleared cases is unknown"


@pytest.fixture
def lead(browser_as):
    return browser_as()


def answer(client, project):
    client.get(QUALITY)
    work(project)
    return client.get(QUALITY).context["answer"]


def test_a_blind_check_of_thirty_cases_turns_an_unknown_error_into_a_figure(api, lead, items):
    cases, truth = pile(100, skills=dict.fromkeys("ab", 1.0), fooled=0.4)
    store(items, *cases)
    assert (UNKNOWN in text_of(lead.get(OVERVIEW)), answer(lead, items).step) == (True, "check")
    lead.post(f"{QUALITY}check/")
    assert api.post("/api/v1/projects/items/quality/check/").status_code == 409
    drawn, ana = list(items.cases.waiting()), make_person("ana", items)
    assert (len(drawn), all(case.is_blind for case in drawn), answer(lead, items).step) == (
        30,
        True,
        "review",
    )
    wrong = sum(
        review_case(case=case, by=ana, verdict=truth[case.external_id]).is_overruled for case in drawn
    )
    found = answer(lead, items)
    assert (found.sentence, found.step) == (
        f"About {wrong / 30:.0%} of the verdicts that the machine clears are wrong.",
        "sign_off",
    )
    assert UNKNOWN not in text_of(lead.get(OVERVIEW))


def test_gold_on_every_case_tells_the_accuracy_with_no_setting(lead, items):
    store(items, item("a", gold="good"), item("b", gold="bad"))
    assert answer(lead, items).sentence.startswith("About 50%")
    assert UNKNOWN not in text_of(lead.get(OVERVIEW))


def test_gold_on_some_cases_tells_it_once_a_lead_says_that_they_are_random(lead, items):
    store(items, item("a", gold="good"), item("b", gold="bad"), item("c"))
    assert answer(lead, items).sentence.startswith("Nobody knows")
    lead.post(f"{QUALITY}gold-is-random/")
    assert answer(lead, items).sentence.startswith("About 50%")


def test_a_sign_off_answers_for_its_own_cases_only(lead, items, one_seed):
    store(items, *CASES[:60])
    begin(items, ana := make_person("ana"), 0.3)
    assert answer(lead, items).step == "watch"
    review(items, ana)
    store(items, CASES[60])
    found = answer(lead, items)
    assert ("of the 60 signed verdicts" in found.sentence, "Not signed: 1 case" in found.grounds) == (
        True,
        True,
    )


def test_switching_the_nli_judge_on_proposes_decisive_evidence(lead, claims):
    page = lead.post(
        "/projects/claims/settings/judge/",
        lead.get("/projects/claims/settings/judge/").context["form"].initial | {"judge": "nli"},
        follow=True,
    )
    assert "Use decisive evidence" in page.text
    for _ in range(2):
        page = lead.post("/projects/claims/settings/judge/strategy/", follow=True)
    assert [each.rules.strategy for each in claims.policies.order_by("version")][1:] == ["decisive_evidence"]
    assert "Use decisive evidence" not in page.text
