import socket
from ipaddress import ip_network

import pytest

from tests.api.conftest import replies_match_the_schema  # noqa: F401
from tests.webhooks.receiver import Receiver
from verdicts.usecases.webhooks import guard


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The only names that exist, with their addresses."""
    known = {}

    def look_up(host):
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return known[host]() if callable(known[host]) else known[host]

    monkeypatch.setattr(guard, "look_up", look_up)
    return known


@pytest.fixture(autouse=True)
def loopback_allowed(settings):
    settings.WEBHOOK_ALLOWED_NETWORKS = [ip_network("127.0.0.1")]


@pytest.fixture
def receivers():
    started = []

    def start(tls=None):
        started.append(Receiver(tls))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def receiver(receivers):
    return receivers()
