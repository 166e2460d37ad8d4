import threading

import pytest
from playwright.sync_api import expect

from tests.browser.steps import eventually
from tests.builders import claim, store
from tests.pages.reviewing import doubtful
from verdicts.models import ApiKey, Review
from verdicts.usecases.people.keys import create_key
from verdicts.web.managing import keys

with_and_without_scripts = pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])


def middle_of(button):
    button.hover()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@with_and_without_scripts
def test_a_double_click_makes_one_key_and_shows_it(other_tab, claims, monkeypatch, scripts):
    made, clicked_twice = [], threading.Event()

    def slowly(**arguments):
        made.append(create_key(**arguments))
        clicked_twice.wait(15)
        return made[-1]

    monkeypatch.setattr(keys, "create_key", slowly)
    tab = other_tab(java_script_enabled=scripts)
    tab.goto("/projects/claims/settings/keys/")
    tab.get_by_label("Name").fill("pipeline")
    place = middle_of(tab.locator("main form .primary"))
    tab.mouse.click(*place)
    eventually(tab, lambda: made)
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    clicked_twice.set()
    expect(tab.locator("#secret")).to_have_text(made[0])
    assert ApiKey.objects.count() == 1


def test_a_reload_without_scripts_makes_no_second_key(other_tab, claims):
    tab = other_tab(java_script_enabled=False)
    tab.goto("/projects/claims/settings/keys/")
    tab.get_by_label("Name").fill("pipeline")
    tab.keyboard.press("Enter")
    secret = tab.locator("#secret").inner_text()
    tab.reload()
    expect(tab.locator("#secret")).to_have_text(secret)
    assert ApiKey.objects.count() == 1


def test_a_page_is_not_redrawn_while_one_of_its_forms_is_on_its_way(tab, claims):
    store(claims, claim(), decide=False)
    tab.clock.install()
    tab.goto("/projects/claims/cases/")
    # A reply with no content leaves the page as it is while it waits for one.
    tab.route("**/sign-out/", lambda route: route.fulfill(status=204))
    tab.evaluate("""() => {
        window.polls = [];
        addEventListener("htmx:beforeRequest", (event) => polls.push(event.defaultPrevented ? "held" : "sent"));
        document.querySelector(".masthead form").requestSubmit();
    }""")

    def polls_a_second_later():
        tab.clock.run_for(1_000)
        return tab.evaluate("polls")

    eventually(tab, lambda: "sent" in polls_a_second_later())
    assert tab.evaluate("polls")[0] == "held"


def confirm_the_first_case(tab, project):
    store(project, *(doubtful(name) for name in "abc"))
    tab.goto("/projects/claims/queue/")
    tab.get_by_role("button", name="Start reviewing").click()
    with tab.expect_navigation():
        tab.locator("#confirm").click()


def expect_the_second_case_to_be_open(tab):
    tab.locator("#note").fill("Read it")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Comment").click()
    expect(tab.locator("#subject h1")).to_contain_text("Claim b")
    assert Review.objects.count() == 1


@with_and_without_scripts
def test_a_click_as_the_next_case_appears_does_not_confirm_it(other_tab, claims, scripts):
    tab = other_tab(java_script_enabled=scripts)
    # The page stays in its first moment, however slow this machine is.
    devtools = tab.context.new_cdp_session(tab)
    confirm_the_first_case(tab, claims)
    devtools.send("Animation.enable")
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})
    tab.reload()
    box = tab.locator("#confirm").bounding_box()
    tab.mouse.click(box["x"] + 9, box["y"] + 9)
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 1})
    expect_the_second_case_to_be_open(tab)


def test_the_second_half_of_a_slow_double_click_does_not_confirm_the_next_case(tab, claims):
    confirm_the_first_case(tab, claims)
    tab.locator("#confirm").hover()
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    expect_the_second_case_to_be_open(tab)
