import html
import re

from tests.builders import claim, store
from tests.learning.desk import change
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import doubtful, press
from tests.team.steps import browser_of, rule
from verdicts.usecases.operating.deleting import delete_case
from verdicts.usecases.review.queue import lease_next, renew_lease

REVIEW_THESE = "/projects/claims/cases/review/"


def shown(page):
    return page.context["case"].external_id


def pass_by(page):
    address = re.search(r'formaction="(/projects/claims/queue/[^"]*)"', page.text)[1]
    return page.client.post(html.unescape(address), follow=True)


def test_a_list_is_served_in_its_order_whether_its_cases_wait_or_not(claims, ana):
    store(claims, doubtful("x-1"), claim("x-2"), doubtful("other"), doubtful("x-3"), claim("x-4"))
    page = browser_of(ana).post(REVIEW_THESE + "?q=x-&sort=id&page=2", follow=True)
    assert (shown(page), "1 of 4 in your list" in text_of(page)) == ("x-1", True)
    page = press(page, "decide-case", confirm="SUPPORTED")
    assert shown(page) == "x-2"
    page = pass_by(page)
    assert [case.external_id for case in claims.cases.filter(lease_holder=ana)] == [shown(page)] == ["x-3"]
    page = press(press(page, "skip-case"), "decide-case", confirm="SUPPORTED")
    assert page.redirect_chain[-1][0] == "/projects/claims/cases/?q=x-&sort=id"
    assert "You have reached the end of the list." in text_of(page)


def test_cases_that_others_hold_decide_or_delete_meanwhile_are_passed_over(claims, ana, bo, lea):
    _, held, decided, deleted, _ = (store(claims, doubtful(id_)) for id_ in "abcde")
    page = browser_of(ana).post(REVIEW_THESE + "?sort=oldest", follow=True)
    renew_lease(case=held, user=bo)
    rule(decided, lea)
    delete_case(case=deleted, by=lea)
    assert shown(press(page, "decide-case", confirm="SUPPORTED")) == "e"


def test_a_list_does_not_serve_ones_own_first_review(claims, ana, bo):
    change(claims, second_review=True)
    rule(store(claims, doubtful()), ana)
    assert "None of these cases is open to you" in text_of(browser_of(ana).post(REVIEW_THESE, follow=True))
    assert shown(browser_of(bo).post(REVIEW_THESE, follow=True)) == "c-1"


def test_another_persons_list_leads_nowhere(claims, ana, bo):
    store(claims, doubtful("a"), doubtful("b"))
    browser_of(ana).post(REVIEW_THESE)
    page = browser_of(bo).post(f"/projects/claims/queue/?queue=list{ana.worklists.get().pk}", follow=True)
    assert ("no longer kept" in text_of(page), claims.cases.filter(lease_holder=bo).count()) == (True, 0)


def test_the_api_serves_the_waiting_cases_that_match_filters(claims, api):
    store(claims, doubtful("a"), doubtful("b", metadata={"desk": "health"}))
    route = "/api/v1/projects/claims/queue/next/"
    assert api.post(route + "?metadata.desk=health").json()["id"] == "b"
    assert api.post(route + "?rating=None").status_code == 204
    assert api.post(route + "?status=nonsense").status_code == 400


def test_the_review_tab_opens_the_next_case_and_reserves_nothing(claims, ana, bo):
    browser, tab = browser_of(ana), "/projects/claims/queue/next/"
    assert tab in browser.get("/projects/claims/cases/").text
    assert "All done" in text_of(browser.get(tab, follow=True))
    case = store(claims, doubtful())
    assert browser.get(tab, follow=True).redirect_chain == [(case_url(case) + "?queue=1", 302)]
    assert lease_next(project=claims, user=bo) == case
    assert "1 held by others" in text_of(browser.get(tab, follow=True))
