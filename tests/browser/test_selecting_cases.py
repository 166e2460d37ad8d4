from playwright.sync_api import expect

from tests.browser.steps import eventually
from tests.builders import claim, store
from verdicts.usecases.work.aggregating import decide_all


def test_a_run_of_ticks_survives_the_refresh_and_is_flagged_by_keyboard(tab, claims):
    store(claims, *(claim(f"c-{number}") for number in range(5)), decide=False)
    tab.goto("/projects/claims/cases/")
    tab.get_by_label("Select c-4").click()
    tab.get_by_label("Select c-2").click(modifiers=["Shift"])
    tab.get_by_label("Select c-1").press("Space")
    tab.get_by_label("Reason for flagging").fill("Same source")
    decide_all()
    expect(tab.get_by_role("table")).to_contain_text("Supported")
    expect(tab.get_by_text("4 selected")).to_be_visible()
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Flagged 4 cases.")).to_be_visible()
    tab.get_by_label("Select all on this page").press("Space")
    expect(tab.get_by_text("5 selected")).to_be_visible()


def test_a_charts_table_stays_open_through_the_refresh(tab, claims):
    store(claims, claim(), decide=False)
    tab.goto("/projects/claims/")
    tab.get_by_text("Verdicts as a table").click()
    decide_all()
    expect(tab.get_by_role("table").get_by_role("link", name="1")).to_be_visible()


def test_ticks_are_kept_across_pages_until_they_are_used(tab, claims):
    store(claims, *(claim(f"c-{number:02}") for number in range(52)))
    tab.goto("/projects/claims/cases/")
    tab.get_by_label("Select c-51").click()
    tab.get_by_role("link", name="Next").click()
    tab.get_by_label("Select c-00").click()
    expect(tab.get_by_text("2 selected, 1 not on this page")).to_be_visible()
    tab.get_by_role("link", name="1", exact=True).click()
    expect(tab.get_by_label("Select c-51")).to_be_checked()
    tab.get_by_label("Reason for flagging").fill("Same source")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Flagged 2 cases.")).to_be_visible()
    expect(tab.get_by_text("0 selected")).to_be_visible()


def test_the_review_tab_opens_a_case_whose_page_takes_the_lease(tab, claims):
    store(claims, claim("c-1", "entailment"))
    tab.goto("/projects/claims/cases/")
    tab.get_by_role("navigation", name="Project").get_by_role("link", name="Review").click()
    eventually(tab, lambda: claims.cases.get().is_leased)
