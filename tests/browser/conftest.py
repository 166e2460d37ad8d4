"""Real Chromium against a live server. Any console error, which includes a CSP violation, fails the test."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import sign_in
from tests.builders import make_person

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def chromium():
    # Playwright's sync API keeps an event loop running in this thread, which Django takes for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        path = (
            shutil.which("chromium")
            or shutil.which("chromium-browser")
            or playwright.chromium.executable_path
        )
        if not Path(path).exists():
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("Chromium is not installed: put it on PATH, or run `playwright install chromium`.")
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium, live_server, transactional_db):
    """A tab that nobody has signed in to."""
    context = chromium.new_context(base_url=live_server.url, viewport={"width": 1366, "height": 800})
    errors = []
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    context.on("weberror", lambda failure: errors.append(str(failure.error)))
    yield context.new_page()
    context.close()
    assert errors == []


@pytest.fixture
def tab(page):
    """A tab in which an administrator has signed in."""
    make_person("admin")
    page.goto("/sign-in/")
    sign_in(page, "admin")
    return page


@pytest.fixture
def other_tab(chromium, tab, live_server):
    """Makes a signed-in tab whose console may log a refused request."""
    contexts = []

    def make(**options):
        state = tab.context.storage_state()
        contexts.append(chromium.new_context(base_url=live_server.url, storage_state=state, **options))
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()
