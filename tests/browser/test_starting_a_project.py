from playwright.sync_api import expect

from verdicts.models import Evidence


def test_an_administrator_goes_from_a_new_project_to_a_case_added_by_form(tab):
    tab.get_by_role("link", name="New project").click()
    tab.wait_for_url("/new-project/")
    tab.get_by_label("Name", exact=True).fill("Café Rumours")
    expect(tab.get_by_label("Slug")).to_have_value("cafe-rumours")
    tab.get_by_role("radio", name="Claims").check()
    tab.get_by_role("button", name="Create project").click()
    tab.locator(".empty").get_by_role("link", name="Add a claim").click()
    tab.wait_for_url("**/cases/new/")
    tab.get_by_label("Claim", exact=True).fill("The ferry runs all year.")
    for _ in range(3):
        tab.get_by_role("button", name="Add a passage").click()
    for place, stance in enumerate(["Supports", "Neutral", "Refutes"]):
        tab.get_by_label("Stance").nth(place).select_option(label=stance)
    tab.get_by_role("button", name="Remove this passage").nth(1).click()
    tab.get_by_role("button", name="Save claim").click()
    expect(tab.get_by_text("The case is added.")).to_be_visible()
    assert [each.label for each in Evidence.objects.order_by("position")] == ["entailment", "contradiction"]


def test_a_link_to_a_folded_part_of_the_policy_opens_it(tab, claims):
    tab.goto("/projects/claims/settings/policy/#learning")
    expect(tab.get_by_label("Error budget")).to_be_visible()
    expect(tab.get_by_label("Half-life in days")).to_be_hidden()
