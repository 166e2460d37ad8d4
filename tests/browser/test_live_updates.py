from playwright.sync_api import expect

from tests.builders import claim, store
from tests.pages.reading import case_url
from verdicts.usecases.work.aggregating import decide_all


def test_a_pending_case_gets_its_verdict_while_a_reason_is_being_typed(tab, claims):
    tab.goto(case_url(store(claims, claim(), decide=False)))
    expect(tab.get_by_text("Being aggregated")).to_be_visible()
    reason = tab.locator("#note")
    reason.fill("Half a thou")
    decide_all()
    expect(tab.get_by_role("region", name="Verdict")).to_contain_text("Supported")
    expect(reason).to_have_value("Half a thou")
    expect(reason).to_be_focused()
    expect(tab.locator("#poller")).to_have_count(0)


def test_the_list_updates_and_keeps_the_search_and_the_focus(tab, claims):
    store(claims, claim(), decide=False)
    tab.goto("/projects/claims/cases/")
    tab.get_by_role("searchbox").fill("bri")
    link = tab.get_by_role("link", name="The bridge opened")
    link.focus()
    decide_all()
    expect(tab.get_by_role("table")).to_contain_text("Supported")
    expect(tab.get_by_role("searchbox")).to_have_value("bri")
    expect(link).to_be_focused()
    expect(tab.locator("#poller")).to_have_count(0)


def test_the_overview_keeps_polling_until_nothing_is_pending(tab, claims):
    store(claims, claim("a"), decide=False)
    tab.goto("/projects/claims/")
    store(claims, claim("b"), decide=False)
    expect(tab.get_by_role("link", name="Pending 2")).to_be_visible()
    decide_all()
    expect(tab.get_by_role("link", name="Cleared 2")).to_be_visible()
    expect(tab.locator("#poller")).to_have_count(0)
