from tests.builders import claim, store
from tests.fact_checking.desk import use_policy
from tests.pages.reading import case_url

RATINGS = {"True": "SUPPORTED", "Mostly false": "REFUTED", "False": "REFUTED"}


def test_ratings_replace_the_buttons_of_the_verdicts_that_they_stand_for(claims, browser_as):
    use_policy(claims, ratings=RATINGS)
    page = browser_as(claims).get(case_url(store(claims, claim())))
    assert [choice.words for choice in page.context["panel"].choices] == [*RATINGS, "Uncertain"]


def test_confirming_gives_the_one_rating_for_the_verdict_and_is_not_offered_between_two(claims, browser_as):
    use_policy(claims, ratings=RATINGS)
    browser, case = browser_as(claims), store(claims, claim())
    refuted = store(claims, claim("r", "refutes", "refutes"))
    assert 'name="confirm"' not in browser.get(case_url(refuted)).text
    offered = browser.get(case_url(case)).context["panel"].confirmation.value
    browser.post(case_url(case, "decide-case"), {"confirm": offered, "revision": 1, "last_review": 0})
    assert case.reviews.get().rating == "True"
