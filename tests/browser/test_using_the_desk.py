import re

from playwright.sync_api import expect

from tests.builders import PASSWORD, claim, question, store, video
from tests.pages.reading import case_url
from verdicts.usecases.people.invitations import invite_first_person


def test_a_newcomer_joins_finds_a_case_and_flags_it(page, claims):
    store(claims, claim("a"), claim("b", "contradiction", "contradiction", text="The moon is cheese."))
    page.goto(f"/join/{invite_first_person()}/")
    page.get_by_label("Username").fill("ana")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("link", name="2 cases").click()
    page.wait_for_url("**/cases/")
    page.get_by_role("searchbox").fill("moon")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"\?q=moon&sort=newest$"))
    page.get_by_role("link", name="The moon is cheese.").click()
    page.locator("#note").fill("Is this satire?")
    page.get_by_role("button", name="Flag for review").click()
    expect(page.locator("#reasons")).to_contain_text("Flagged by ana")
    expect(page.locator("#subject")).to_contain_text("Needs review")


def test_the_theme_follows_the_system_until_it_is_switched(tab):
    def background():
        return tab.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")

    light = background()
    tab.emulate_media(color_scheme="dark")
    assert background() != light
    tab.get_by_role("button", name="Switch between light and dark").click()
    tab.reload()
    assert background() == light


def test_a_long_completion_unfolds(tab, questions):
    tab.goto(
        case_url(store(questions, question(candidates=[{"text": f"Opening. {'so on ' * 200}\nAnswer: 42"}])))
    )
    expect(tab.get_by_text("Opening.")).to_be_hidden()
    tab.get_by_text("Show more").click()
    expect(tab.get_by_text("Opening.")).to_be_visible()


def test_unbroken_words_never_widen_a_page(tab, claims, videos, questions):
    word = "w" * 200
    fields = {"text": word, "metadata": {word: word}}
    cases = [
        store(
            claims, claim(word, evidence=[{"label": "entailment", "text": word, "source": word}], **fields)
        ),
        store(
            videos,
            video(word, frames=[{"label": "fake", "source": word, "indicators": [word]}] * 3, **fields),
        ),
        store(questions, question(word, word, gold=word, **fields)),
    ]
    for path in ["/projects/questions/", "/projects/questions/cases/", *map(case_url, cases)]:
        tab.goto(path)
        for width in (390, 1366):
            tab.set_viewport_size({"width": width, "height": 800})
            assert tab.locator("html").evaluate("root => root.scrollWidth") == width, path
