"""What a person does in a tab."""

import pytest
from playwright.sync_api import expect

from tests.builders import PASSWORD


def sign_in(tab, username):
    tab.get_by_label("Username").fill(username)
    tab.get_by_label("Password").fill(PASSWORD)
    with tab.expect_navigation():
        tab.get_by_role("button", name="Sign in").click()


def ready(tab):
    tab.locator("html[data-keys=on]").wait_for()


def send(tab, key):
    """Press a key that leads to another page."""
    with tab.expect_navigation():
        tab.keyboard.press(key)
    ready(tab)


def start_reviewing(tab, project):
    tab.goto(f"/projects/{project.slug}/queue/")
    expect(tab.get_by_role("button", name="Start reviewing")).to_be_focused()
    send(tab, "Enter")


def eventually(tab, condition):
    """Waits in Playwright, which must keep running for the page to go on."""
    for _ in range(300):
        if condition():
            return
        tab.wait_for_timeout(50)
    pytest.fail("gave up waiting")
