from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.builders import claim, store
from verdicts.usecases.work.aggregating import decide_all


def test_the_policy_preview_says_that_it_is_out_of_date_and_catches_up(other_tab, claims):
    tab = other_tab()
    tab.goto("/projects/claims/settings/policy/")
    preview = tab.get_by_role("region", name="Preview")
    tab.context.set_offline(True)
    tab.locator("[name=second_review]").check()
    expect(preview.get_by_role("alert")).to_contain_text("Out of date. The desk cannot be reached")
    tab.context.set_offline(False)
    expect(preview).to_contain_text("No case has a result to compare with yet.")
    expect(tab.get_by_text("Out of date")).to_have_count(0)


def test_the_policy_preview_does_not_turn_into_the_sign_in_page(tab, claims):
    tab.goto("/projects/claims/settings/policy/")
    Session.objects.all().delete()
    tab.locator("[name=second_review]").check()
    expect(tab.locator("#preview").get_by_role("alert")).to_contain_text("You are signed out")
    expect(tab.get_by_label("Password")).to_have_count(0)


def test_a_page_that_waits_for_news_says_when_it_gets_none(other_tab, claims):
    tab = other_tab()
    store(claims, claim(), decide=False)
    tab.goto("/projects/claims/")
    tab.context.set_offline(True)
    expect(tab.get_by_text("Out of date")).to_be_in_viewport()
    decide_all()
    tab.context.set_offline(False)
    expect(tab.get_by_role("link", name="Cleared 1")).to_be_visible()
    expect(tab.get_by_text("Out of date")).to_have_count(0)
