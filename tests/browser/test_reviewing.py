import pytest
from playwright.sync_api import expect

from tests.browser.steps import eventually, ready, send, start_reviewing
from tests.builders import claim, make_project, question, store, video
from tests.pages.reading import case_url
from tests.pages.reviewing import doubtful
from verdicts.models import Case, Review
from verdicts.usecases.work.aggregating import decide_all


@pytest.mark.parametrize(
    ("kind", "build", "keys", "verdict"),
    [
        ("claim", claim, ["2"], "REFUTED"),
        ("video", video, ["2"], "AUTHENTIC"),
        ("question", question, ["a", "4", "1", "Enter"], "41"),
    ],
)
def test_a_case_goes_from_flag_to_decision_by_keyboard_alone(tab, kind, build, keys, verdict):
    project = make_project("desk", kind)
    tab.goto(case_url(store(project, build())))
    ready(tab)
    tab.keyboard.press("f")
    tab.keyboard.type("Check this, please?")
    send(tab, "Control+Enter")
    start_reviewing(tab, project)
    expect(tab.locator("#reasons")).to_contain_text("Flagged by admin Check this, please?")
    expect(tab.get_by_role("button", name="Comment")).to_be_in_viewport(ratio=1)
    for key in keys:
        tab.keyboard.press(key)
    tab.keyboard.type("See source 3")
    send(tab, "Control+Enter")
    expect(tab.get_by_role("heading", name="All done")).to_be_visible()
    assert list(Review.objects.values_list("verdict", "note")) == [(verdict, "See source 3")]


def test_enter_saves_the_choice_and_back_corrects_it(tab, claims):
    store(claims, doubtful("a"), doubtful("b"))
    start_reviewing(tab, claims)
    send(tab, "c")
    send(tab, "b")
    tab.keyboard.press("3")
    tab.keyboard.type("Too hasty")
    tab.keyboard.press("Shift+Tab")
    send(tab, "Enter")
    expect(tab.locator("#subject h1")).to_contain_text("Claim b")
    assert claims.cases.get(external_id="a").final_verdict == "UNCERTAIN"


def test_a_held_key_and_a_double_press_each_decide_one_case(tab, claims):
    store(claims, *(doubtful(name) for name in "abc"))
    start_reviewing(tab, claims)
    with tab.expect_navigation():
        tab.keyboard.down("c")
    ready(tab)
    tab.keyboard.down("c")
    tab.keyboard.up("c")
    expect(tab.locator("#decision")).not_to_have_attribute("aria-busy", "true")
    with tab.expect_navigation():
        tab.locator("#confirm").evaluate("button => { button.click(); button.click(); }")
    expect(tab.locator("#subject h1")).to_contain_text("Claim c")
    assert Review.objects.count() == 2


def test_shortcuts_can_be_switched_off_in_the_help(tab, claims):
    tab.goto(case_url(store(claims, doubtful())))
    ready(tab)
    tab.keyboard.press("?")
    tab.get_by_role("dialog").get_by_label("Use single-key shortcuts").uncheck()
    tab.reload()
    tab.locator("html[data-keys=off]").wait_for()
    tab.keyboard.press("2")
    expect(tab.get_by_role("radio", name="Refuted")).not_to_be_checked()


def test_a_stale_submit_keeps_the_note_and_the_choice(other_tab, claims):
    tab = other_tab()
    store(claims, doubtful())
    start_reviewing(tab, claims)
    tab.keyboard.press("2")
    tab.keyboard.type("A long thought")
    store(claims, claim("c-1", "neutral"), replace=True)
    send(tab, "Control+Enter")
    expect(tab.get_by_role("alert")).to_contain_text("changed since you opened it")
    expect(tab.locator("#note")).to_have_value("A long thought")
    send(tab, "Control+Enter")
    assert claims.cases.get().final_verdict == "REFUTED"


def test_a_live_refresh_keeps_what_was_entered_and_brings_the_new_revision(tab, questions):
    store(questions, question())
    tab.goto(case_url(store(questions, question("q-1", 7), replace=True, decide=False)))
    tab.get_by_label("Another answer").fill("41")
    tab.locator("#note").fill("Worked it out")
    decide_all()
    expect(tab.get_by_role("button", name="Confirm “7”")).to_be_enabled()
    send(tab, "Control+Enter")
    assert list(Review.objects.values_list("verdict", "note", "result__revision")) == [
        ("41", "Worked it out", 2)
    ]


def test_a_lease_starts_with_the_first_choice_is_renewed_and_ends_on_leaving(tab, claims):
    def expiry():
        return Case.objects.get().lease_expires_at

    tab.clock.install()
    tab.goto(case_url(store(claims, doubtful())))
    tab.clock.run_for(61_000)
    ready(tab)
    assert expiry() is None
    tab.keyboard.press("1")
    eventually(tab, expiry)
    first = expiry()
    tab.clock.run_for(61_000)
    eventually(tab, lambda: expiry() > first)
    tab.get_by_role("link", name="Overview").click()
    eventually(tab, lambda: expiry() is None)


def test_reviewing_works_on_a_phone_without_scripts(other_tab, claims):
    tab = other_tab(java_script_enabled=False, viewport={"width": 390, "height": 700})
    store(claims, doubtful())
    tab.goto("/projects/claims/queue/")
    tab.get_by_role("button", name="Start reviewing").click()
    tab.get_by_role("link", name="Decide").click()
    tab.get_by_role("radio", name="Refuted").check()
    tab.locator("#note").fill("Wrong year")
    tab.get_by_role("button", name="Save decision").click()
    expect(tab.get_by_text("Overruled c-1: Refuted.")).to_be_visible()


def test_typing_after_a_choice_goes_to_the_note_and_confirm_does_not_override_the_choice(tab, claims):
    case = store(claims, claim(gold="false"))
    tab.goto(case_url(case))
    ready(tab)

    tab.keyboard.type("1checked")
    for key in ("Escape", "2", "Escape", "c"):
        tab.keyboard.press(key)

    assert "You chose this" in tab.locator("[name=choice]:checked").evaluate(
        "radio => radio.validationMessage"
    )
    tab.goto("/")
    tab.goto(case_url(case))
    expect(tab.locator("#note")).to_have_value("checked")
    assert not Review.objects.exists()
