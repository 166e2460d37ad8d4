import pytest
from django.utils import timezone

from tests.builders import claim, question, store, video
from tests.learning.desk import change
from tests.pages.reading import listed, text_of
from tests.pages.reviewing import doubtful, signed_in
from tests.team.steps import browser_of, rule
from tests.team.test_figures import backdate
from tests.team.test_urgency import audit
from verdicts.models import Role

LIST = "/projects/claims/cases/"


def test_gold_and_wrong_verdicts_are_listed_unless_they_are_hidden(claims, ana, api):
    store(claims, claim("right", gold="SUPPORTED"), claim("wrong", gold="REFUTED"), claim("unknown"))
    store(claims, doubtful("waiting", gold="UNCERTAIN"), claim("audited", gold="UNCERTAIN"))
    audit(claims.cases.filter(external_id="audited"))
    analyst, viewer = browser_of(ana), signed_in("vi", claims, Role.VIEWER)

    page = text_of(analyst.get(LIST))
    assert (page.count("Matches gold"), page.count("Gold:"), "Gold: Refuted" in page) == (1, 1, True)
    assert listed(analyst.get(LIST, {"correct": "false"})) == ["wrong"]
    assert listed(analyst.get(LIST, {"correct": "true"})) == ["right"]
    assert listed(viewer.get(LIST, {"correct": "false"})) == ["waiting", "wrong"]
    assert len(api.get("/api/v1/projects/claims/cases/?correct=false").json()["results"]) == 3


def test_reviewer_and_date_are_met_by_one_review(claims, ana, bo):
    backdate(case := rule(store(claims, doubtful("both")), ana), days=9)
    rule(case, bo)
    rule(store(claims, doubtful("today")), ana)
    rule(store(claims, doubtful("audited")), ana)
    audit(claims.cases.filter(external_id="audited"))
    browser, today = browser_of(bo), timezone.now().date()
    assert listed(browser.get(LIST, {"reviewer": "ana"})) == ["today", "both"]
    assert listed(browser.get(LIST, {"reviewer": "ana", "reviewed_since": today})) == ["today"]
    assert listed(browser.get(LIST, {"reviewed_until": today})) == ["both"]


def test_the_reviewer_filter_does_not_give_a_first_review_away(claims, ana, bo):
    change(claims, second_review=True)
    rule(store(claims, doubtful()), ana)
    assert listed(browser_of(bo).get(LIST, {"reviewer": "ana", "verdict": "REFUTED"})) == []


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ('"old bridge"', ["a"]),
        ("“Old Bridge” fell", ["a"]),
        ("'bridge is'", ["b"]),
        ("old bridge", ["b", "a"]),
        ('"', []),
    ],
)
def test_quotation_marks_ask_for_a_phrase(claims, ana, search, found):
    store(claims, claim("a", text="The old bridge fell."), claim("b", text="The bridge is old."))
    assert listed(browser_of(ana).get(LIST, {"q": search})) == found


@pytest.mark.parametrize("part", ["reuters", "Reuters.com", "https://www.reuters.com/world/x"])
def test_a_part_of_a_sources_name_is_enough(claims, ana, part):
    for id_, host in (("a", "uk.reuters.com"), ("b", "apnews.com")):
        store(claims, {"id": id_, "evidence": [{"label": "entailment", "url": f"https://{host}/1"}]})
    assert listed(browser_of(ana).get(LIST, {"source_contains": part})) == ["a"]


def test_new_evidence_on_a_reviewed_case_is_marked_until_it_is_reviewed_again(claims, ana):
    case, browser = rule(store(claims, doubtful()), ana), browser_of(ana)
    assert "since the review" not in text_of(browser.get(LIST))
    store(claims, {"id": "c-1", "evidence": [{"key": "new", "label": "entailment"}]})
    assert "New passages since the review" in text_of(browser.get(LIST))
    rule(case, ana)
    assert "since the review" not in text_of(browser.get(LIST))


def test_a_question_is_typeset_and_its_markup_stays_text(questions, browser_as):
    store(questions, question("q", 1, 1, text=r"Is **this** $\frac{1}{2}$ <script>x</script>?"))
    page = browser_as().get("/projects/questions/cases/").text
    assert ("<mfrac>" in page, "<strong>this</strong>" in page, "<script>x" in page) == (True, True, False)


def test_the_list_says_only_what_fits_its_cases(questions, claims, browser_as):
    store(questions, question("q", 1, 1, 2))
    store(claims, claim("c", "entailment", "entailment"))
    browser = browser_as()
    page = text_of(browser.get("/projects/questions/cases/"))
    assert [words for words in ("agree", "Agreement", "Synthetic segment", "Decided") if words in page] == []
    assert ("Guessed" in page, "Cleared" in page, "Guessed" in text_of(browser.get(LIST))) == (
        True,
        True,
        False,
    )


def test_a_tie_is_listed_as_one_and_not_with_a_confidence(videos, browser_as):
    store(videos, video("v", 0.93, 0.07))
    page = text_of(browser_as().get("/projects/videos/cases/"))
    assert ("Tied, 1 to 1" in page, "93%" in page) == (True, False)
