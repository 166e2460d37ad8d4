"""Using the review panel as a browser without scripts would."""

import html
import re

from django.test import Client

from tests.builders import claim, make_person
from tests.pages.reading import case_url
from verdicts.models import Role


def doubtful(id="c-1", **fields):
    """The machine says SUPPORTED, on thin evidence."""
    return claim(id, "entailment", **fields)


def signed_in(username, project, role=Role.ANALYST):
    client = Client()
    client.force_login(make_person(username, project, role))
    return client


def hidden_fields(page):
    return dict(re.findall(r'type="hidden" name="(revision|last_review)" value="(\d+)"', page.text))


def press(page, action, **fields):
    """Submit the form that `page` was drawn with, and follow on."""
    path = case_url(page.context["case"], action)
    address = re.search(rf'action="({path}[^"]*)"', page.text)[1]
    return page.client.post(html.unescape(address), hidden_fields(page) | fields, follow=True)


def decide(client, case, **fields):
    return press(client.get(case_url(case)), "decide-case", **fields)


def start(client, project, **fields):
    return client.post(f"/projects/{project.slug}/queue/", fields, follow=True)
