import os

import pytest

from tests.judges.endpoint import KEY, Scripted, votes
from verdicts.judges.base import missing_extra
from verdicts.usecases.judging import choosing
from verdicts.usecases.work import heartbeat

NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


@pytest.fixture(autouse=True)
def no_heartbeat_inside_a_tests_transaction(request, monkeypatch):
    """Its thread could not write, and would wait for the lock."""
    if "transactional_db" not in request.fixturenames:
        monkeypatch.setattr(heartbeat, "_SECONDS", 3600)


@pytest.fixture
def endpoint(monkeypatch):
    server = Scripted()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for judge in ("CHAT", "VISION"):
        for name, value in {"URL": server.url, "MODEL": "model-a", "KEY": KEY}.items():
            monkeypatch.setenv(f"VERDICTS_{judge}_{name}", value)
    choosing._judges_of.cache_clear()
    yield server
    server.server.shutdown()


@pytest.fixture
def servers(monkeypatch):
    """The endpoints `one`, with the models `a` and `b`, and `two`, with `c`. They say "good" unless told otherwise."""
    made = Scripted(), Scripted()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for server, name, models in zip(made, ("ONE", "TWO"), ("a, b", "c"), strict=True):
        server.otherwise = lambda body: votes("good")
        for part, value in {"URL": server.url, "MODELS": models, "KEY": f"{KEY}-{name}"}.items():
            monkeypatch.setenv(f"VERDICTS_ENDPOINT_{name}_{part}", value)
    choosing._judges_of.cache_clear()
    yield made
    for server in made:
        server.server.shutdown()


@pytest.fixture
def real_models(monkeypatch):
    if os.environ.get("TEST_MODELS") == "none":
        pytest.skip("TEST_MODELS is none")
    if advice := missing_extra("nli"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    monkeypatch.setenv("VERDICTS_NLI_MODEL", NLI_MODEL)
