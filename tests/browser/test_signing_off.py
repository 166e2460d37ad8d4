import pytest
from playwright.sync_api import expect

from benchmarks.piles import pile
from tests.browser.steps import ready, send
from tests.browser.test_accessibility import serious_violations
from tests.builders import store
from tests.learning.desk import work


@pytest.mark.usefixtures("one_seed")
def test_a_lead_signs_off_a_few_items_with_one_button_and_the_number_keys(tab, items):
    cases, truth = pile(6)
    store(items, *cases)
    tab.goto("/projects/items/")
    tab.get_by_role("link", name="Sign off").click()
    tab.get_by_label("The most that may be wrong").fill("40")
    tab.get_by_role("button", name="Start the sign-off").click()
    expect(tab.get_by_text("Reviews to go")).to_be_visible()
    assert serious_violations(tab) == []
    tab.get_by_role("main").get_by_role("link", name="Review").click()
    tab.get_by_role("button", name="Start reviewing").click()
    for _ in range(4):
        tab.wait_for_url("**/cases/**")
        ready(tab)
        tab.keyboard.press({"no": "1", "yes": "2"}[truth[tab.locator("h1 bdi").inner_text()]])
        send(tab, "Control+Enter")
    work(items)
    tab.goto(f"/projects/items/sign-offs/{items.sign_offs.get().pk}/")
    expect(tab.get_by_text("of these 6 verdicts")).to_be_visible()
    assert serious_violations(tab) == []
    assert all(
        truth[case.external_id] == case.final_verdict for case in items.cases.filter(status="reviewed")
    )
