from playwright.sync_api import expect

from tests.browser.test_accessibility import serious_violations
from tests.builders import item, store
from tests.judges.conftest import servers  # noqa: F401
from tests.judges.desk import work
from tests.learning.desk import change


def test_a_lead_writes_an_instruction_tries_it_and_runs_it(tab, items, servers):  # noqa: F811
    change(items, labels=["good", "bad"])
    store(items, *(item(f"i-{n}", "bad", text=f"Item {n}", gold="good") for n in range(12)))
    tab.goto("/projects/items/settings/judge/")
    tab.get_by_label("A panel of language models").check()
    tab.get_by_label("Instruction", exact=True).fill("Is the response true?")
    tab.get_by_label("one/a").check()
    tab.get_by_label("two/c").check()
    violations = serious_violations(tab)
    tab.get_by_role("button", name="Save judge").click()
    tab.get_by_role("button", name="Try it on ten items").click()
    expect(tab.locator("#trial")).to_contain_text("Waiting for its turn")
    work()
    expect(tab.locator("#trial")).to_contain_text("10 of 10")
    expect(tab.locator("#run")).to_contain_text("about 2,640 tokens")
    violations += serious_violations(tab)

    tab.get_by_role("button", name="Run on 12 items").click()
    expect(tab.locator("#run")).to_contain_text("0 of 12 items")
    work()

    expect(tab.locator("#run")).to_contain_text("24 votes")
    expect(tab.locator("#spent")).to_contain_text("2,640 tokens")
    assert violations == []
