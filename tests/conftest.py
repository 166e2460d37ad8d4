import os

import pytest
from rest_framework.test import APIClient

from tests.builders import make_person, make_project
from tests.programs import Desk
from verdicts.models import Role
from verdicts.usecases.operating import rates
from verdicts.usecases.people.keys import create_key
from verdicts.usecases.signing import starting, teaching


def pytest_collection_modifyitems(config, items):
    """On PostgreSQL, leave out the tests that never open the test database: they would only run again the same."""
    if os.environ.get("TEST_DATABASE") == "postgres":
        items[:] = [
            item
            for item in items
            if "db" in item.fixturenames
            or "transactional_db" in item.fixturenames
            or item.get_closest_marker("django_db")
        ]


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    rates.forget_all()


@pytest.fixture
def claims(db):
    return make_project("claims", "claim")


@pytest.fixture
def videos(db):
    return make_project("videos", "video")


@pytest.fixture
def questions(db):
    return make_project("questions", "question")


@pytest.fixture
def items(db):
    return make_project("items", "item")


@pytest.fixture
def api_as(db):
    """Makes an API client with a new key: an administrator's, unless a project is given."""

    def make(project=None, role=Role.LEAD, name="pipeline"):
        client = APIClient(HTTP_AUTHORIZATION=f"Bearer {create_key(name=name, project=project, role=role)}")
        client.default_format = "json"
        return client

    return make


@pytest.fixture
def api(api_as):
    return api_as()


@pytest.fixture
def browser_as(db, client):
    """Signs Django's test client in as a new person: an administrator, unless a project is given."""

    def make(project=None, role=Role.ANALYST, username="analyst"):
        client.force_login(make_person(username, project, role))
        return client

    return make


@pytest.fixture
def desk(tmp_path):
    """A separate installation, whose commands run as processes."""
    desk = Desk(tmp_path)
    yield desk
    desk.stop()


@pytest.fixture
def one_seed(monkeypatch):
    """Sign-offs draw the same sample on every run."""
    monkeypatch.setattr(starting, "new_seed", lambda: "seed")
    teaching._machine_of.cache_clear()
