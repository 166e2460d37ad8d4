import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.steps import ready, send, sign_in, start_reviewing
from tests.builders import make_person, question, store
from tests.pages.reading import case_url
from tests.pages.reviewing import doubtful
from verdicts.models import Review
from verdicts.usecases.work.aggregating import decide_all


@pytest.fixture
def drafting(other_tab, claims):
    tab = other_tab()
    store(claims, doubtful())
    start_reviewing(tab, claims)
    tab.keyboard.type("2Wrong year")
    return tab


def expect_the_draft(tab, note="Wrong year"):
    expect(tab.get_by_role("radio", name="Refuted")).to_be_checked()
    expect(tab.locator("#note")).to_have_value(note)


def expect_no_draft(tab):
    ready(tab)
    expect(tab.locator("#note")).to_have_value("")
    expect(tab.locator("[name=choice]:checked")).to_have_count(0)


def test_a_draft_outlasts_a_cut_network_and_ends_when_it_is_saved(drafting):
    address = drafting.url
    drafting.route("**/decide/*", lambda route: route.abort("internetdisconnected"), times=1)
    with drafting.expect_event("load"):
        drafting.keyboard.press("Control+Enter")
    assert drafting.url.startswith("chrome-error:")
    drafting.goto(address)
    expect_the_draft(drafting)
    send(drafting, "Control+Enter")
    assert Review.objects.get().note == "Wrong year"
    drafting.goto(address)
    expect_no_draft(drafting)


def test_a_draft_outlasts_an_expired_sign_in(drafting):
    Session.objects.all().delete()
    drafting.keyboard.press("Control+Enter")
    sign_in(drafting, "admin")
    expect_the_draft(drafting)


def test_the_next_person_on_the_tab_sees_no_draft_even_by_going_back(drafting, claims):
    address = drafting.url
    make_person("ben", claims)
    drafting.get_by_role("button", name="Sign out").click()
    sign_in(drafting, "ben")
    drafting.evaluate("history.go(-2)")
    expect(drafting.locator("body:has(#note) .masthead")).to_contain_text("ben")
    expect_no_draft(drafting)
    drafting.get_by_role("button", name="Sign out").click()
    sign_in(drafting, "admin")
    drafting.goto(address)
    expect_the_draft(drafting)


def test_a_comment_takes_the_note_and_leaves_the_choice(drafting):
    with drafting.expect_navigation():
        drafting.get_by_role("button", name="Comment").click()
    expect_the_draft(drafting, note="")
    drafting.locator("#note").fill("Another thought")
    drafting.goto("/")
    drafting.go_back()
    expect_the_draft(drafting, note="Another thought")


@pytest.mark.parametrize(("keys", "answer"), [("a41", "41"), ("2", "7")], ids=["typed", "no longer listed"])
def test_an_answer_outlasts_leaving_a_candidate_out(tab, questions, keys, answer):
    tab.goto(case_url(store(questions, question("q-1", 5, 5, 7))))
    ready(tab)
    tab.keyboard.type(keys)
    tab.locator("[data-opens=leave-out]").last.evaluate("button => button.click()")
    tab.get_by_label("Why should it not count?").fill("Misread")
    send(tab, "Control+Enter")
    decide_all()
    expect(tab.locator("#poller")).to_have_count(0)
    expect(tab.get_by_label("Another answer")).to_have_value(answer)
    expect(tab.locator("[name=choice][value=typed]")).to_be_checked()
