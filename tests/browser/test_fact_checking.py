from playwright.sync_api import expect

from tests.browser.test_accessibility import serious_violations
from tests.builders import claim, store
from verdicts.models import FactCheck
from verdicts.usecases.work.aggregating import decide_all


def test_a_like_claim_shows_while_one_is_typed_and_one_press_makes_it_a_duplicate(tab, claims):
    store(claims, claim("first"))
    tab.goto("/projects/claims/cases/new/")
    tab.get_by_label("Claim", exact=True).press_sequentially("In 1932 the old bridge opened")
    expect(tab.locator("#already-checked")).to_contain_text("Supported")
    assert serious_violations(tab) == []
    tab.get_by_role("button", name="Save as its duplicate").click()
    expect(tab.get_by_text("A duplicate of")).to_be_visible()
    tab.get_by_role("button", name="Not a duplicate").click()
    tab.get_by_role("button", name="Mark as its duplicate").click()
    expect(tab.get_by_text("A duplicate of")).to_be_visible()


def test_a_tip_becomes_a_page_that_needs_no_sign_in(tab, claims, settings):
    settings.PUBLIC_PAGES = True
    tab.goto("/projects/claims/cases/new/")
    tab.get_by_label("Claim", exact=True).fill("The ferry runs all year.")
    tab.get_by_role("button", name="Save claim").click()
    tab.get_by_role("button", name="Add a source").click()
    tab.get_by_label("Link", exact=True).fill("https://ferries.example/timetable")
    tab.get_by_label("Quotation").fill("No sailings in January.")
    tab.get_by_role("radio", name="Refutes").check()
    with tab.expect_navigation():
        tab.get_by_role("button", name="Add source").click()
    decide_all()
    with tab.expect_navigation():
        tab.get_by_role("button", name="Confirm Refuted").click()
    tab.get_by_role("link", name="Write it up").click()
    tab.get_by_label("Write-up").fill("It stops for a month.")
    tab.get_by_role("button", name="Cite passage added-1").click()
    tab.get_by_label("Address of your article").fill("https://newsroom.example/ferry")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Save and preview").click()
    expect(tab.get_by_label("Address of your article")).to_have_value("https://newsroom.example/ferry")
    tab.get_by_label("Address of your article").clear()
    tab.get_by_role("button", name="Publish").click()
    expect(tab.locator("#publishing")).to_contain_text("Published as Refuted")
    violations = serious_violations(tab)

    tab.context.clear_cookies()
    tab.goto(f"/fact-checks/claims/{FactCheck.objects.get().token}/")
    expect(tab.locator("main")).to_contain_text("It stops for a month.[1]")
    expect(tab.locator("#source-1")).to_contain_text("No sailings in January.")
    assert violations + serious_violations(tab) == []
