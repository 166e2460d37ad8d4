import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import serious_violations
from tests.judges.conftest import real_models  # noqa: F401
from tests.judges.desk import work
from tests.judges.library import BRIDGE, CLAIM, DOCUMENTS


@pytest.mark.xdist_group("models")
@pytest.mark.usefixtures("real_models")
def test_a_claim_typed_into_the_form_ends_as_a_verdict_with_its_cited_passages(tab, claims):
    tab.goto("/projects/claims/settings/judge/")
    tab.get_by_label("A model judges each passage").check()
    tab.get_by_label("Passages").fill("2")
    tab.get_by_role("button", name="Save judge").click()
    violations = serious_violations(tab)
    tab.get_by_role("link", name="Library", exact=True).click()
    files = [{"name": name, "mimeType": "", "buffer": content} for name, content in DOCUMENTS.items()]
    tab.get_by_label("Documents").set_input_files([each | {"mimeType": "text/plain"} for each in files])
    tab.get_by_role("button", name="Add to the library").click()
    violations += serious_violations(tab)
    tab.get_by_role("link", name="Check a claim").click()
    tab.get_by_label("Claim", exact=True).fill(CLAIM)
    tab.get_by_role("button", name="Save claim").click()
    expect(tab.locator("#outcome")).to_contain_text("Being judged")

    work()

    expect(tab.locator("#outcome")).to_contain_text("1 passage was counted")
    expect(tab.locator("#supporting")).to_contain_text(BRIDGE)
    tab.locator("#supporting").get_by_role("link", name="bridge.pdf").click()
    expect(tab.locator("#passage")).to_contain_text(BRIDGE)
    assert violations + serious_violations(tab) == []
