"""axe-core over the pages, filled with the demo's cases."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from verdicts.demo import load_demo
from verdicts.models import Case

OF_A_PROJECT = (
    "overview case-list queue new-case import settings members keys policy policy-versions webhooks quality "
    "judges rates sign-offs"
)
CASES = ("libraries-closing", "spliced-interview", "ran-out", "roots")


def serious_violations(page):
    page.wait_for_load_state("networkidle")
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(page.url, each["id"], each["nodes"][0]["html"][:200]) for each in serious]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 390)])
def test_no_page_has_a_serious_violation_or_scrolls_sideways(tab, scheme, width):
    load_demo()
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size({"width": width, "height": 800})
    cases = Case.objects.filter(external_id__in=CASES)
    paths = [
        *map(reverse, ("home", "new-project", "password", "administration", "sign-in")),
        *(reverse(name, args=["demo-claims"]) for name in OF_A_PROJECT.split()),
        *(reverse("case", args=[case.project.slug, case.pk]) for case in cases),
    ]
    violations = []
    for path in paths:
        tab.goto(path)
        tab.evaluate(
            "document.querySelectorAll('.workings, .folds > details').forEach(each => each.open = true)"
        )
        violations += serious_violations(tab)
        if tab.evaluate("document.documentElement.scrollWidth") > width:
            violations.append((path, "wider than the window"))
    tab.keyboard.press("?")
    assert (len(cases), violations + serious_violations(tab)) == (len(CASES), [])
