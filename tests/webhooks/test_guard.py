"""Nothing is sent here: names are made up, and opening a connection fails the test."""

import socket
from ipaddress import ip_network
from threading import Event

import pytest

from aggregation.errors import InvalidInput
from verdicts.models import Delivery, Webhook
from verdicts.usecases.webhooks import guard
from verdicts.usecases.webhooks.guard import check_target
from verdicts.usecases.webhooks.posting import post

# Only ever compared with networks.
PUBLIC = "100.128.0.1"


@pytest.fixture(autouse=True)
def no_network(monkeypatch, settings, loopback_allowed):
    def refuse(*_, **__):
        pytest.fail("the guard let a connection or a look-up through")

    settings.WEBHOOK_ALLOWED_NETWORKS = []
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket.socket, "connect_ex", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.7.7", "169.254.7.7"),
        *(
            "100.64.0.7",
            "192.0.0.77",
            "198.18.0.7",
            "203.0.113.7",
            "224.0.1.7",
            "240.0.0.7",
            "255.255.255.255",
        ),
        *("127.1", "0x7f.1", "0x7f000001", "2130706433", "017700000001", "0", "127。0。0。1"),
        *("[::1]", "[::]", "[fe80::7]", "[fc00::7]", "[fec0::7]", "[ff0e::7]", "[2001:db8::7]"),
        *("[::ffff:127.0.0.1]", "[::ffff:a01:203]", "[::127.0.0.1]", "[::ffff:0:a01:203]"),
        *("[64:ff9b::10.1.2.3]", "[64:ff9b:1::7]", "[2002:a01:203::]", "[2001::7]"),
    ],
)
def test_an_address_that_is_not_public_is_refused_however_it_is_spelt(host):
    with pytest.raises(InvalidInput, match=r"private, loopback or reserved.*VERDICTS_WEBHOOK_ALLOW"):
        check_target(f"http://{host}/hook")


@pytest.mark.parametrize(
    "url",
    [
        *("", "hooks.test", "ftp://hooks.test/", "file:///tmp/x", "http://", "http://[::1", "http://a b/"),
        *(
            "http://hooks.test:0/",
            "http://hooks.test:99999/",
            "http://hooks.test:x/",
            "http://hooks.test/\r\nA: b",
        ),
        *(
            "http://me:word@hooks.test/",
            "http://0177.0.0.1/",
            "http://[fe80::7%25eth0]/",
            "http://%31%32%37.1/",
        ),
        *("http://hooks.test/\ud800", "http://hooks.test/\x00", "http://xn--/", "http://unknown.test/"),
        pytest.param("http://hooks.test/" + "a" * 2000, id="long"),
    ],
    ids=ascii,
)
def test_what_is_not_a_usable_url_is_refused(names, url):
    names["hooks.test"] = [PUBLIC]
    with pytest.raises(InvalidInput, match="url"):
        check_target(url)


@pytest.mark.parametrize("address", [PUBLIC, "2e00::7", "64:ff9b::6480:1"])
def test_a_name_with_public_addresses_is_accepted(names, address):
    names["hooks.test"] = [address]
    assert check_target("https://Hooks.test/in").addresses == [address]


def test_one_private_address_among_public_ones_refuses_the_name(names):
    names["hooks.test"] = [PUBLIC, "::ffff:10.1.2.3"]
    with pytest.raises(InvalidInput, match="private"):
        check_target("https://hooks.test/")


def test_the_operator_allows_only_the_networks_named(settings):
    settings.WEBHOOK_ALLOWED_NETWORKS = [ip_network("10.0.0.0/8")]
    assert check_target("http://[::ffff:10.1.2.3]/").addresses == ["10.1.2.3"]
    with pytest.raises(InvalidInput, match="private"):
        check_target("http://127.0.0.1/")


def test_a_name_that_turns_private_after_it_was_saved_is_not_sent_to(names, receiver):
    url = f"http://hooks.test:{receiver.server_port}/"
    names["hooks.test"] = [PUBLIC]
    check_target(url)
    names["hooks.test"] = ["127.0.0.1"]
    attempt = post(Webhook(url=url, secret="whsec_c2VjcmV0"), Delivery(message_id="msg_1", body="{}"))
    assert attempt.error.startswith("Not sent: the host 'hooks.test' has a private")


def test_a_resolver_that_hangs_is_given_up(names, monkeypatch):
    monkeypatch.setattr(guard, "LOOKUP_SECONDS", 0.05)
    released = Event()
    names["hooks.test"] = released.wait
    with pytest.raises(InvalidInput, match="could not be found"):
        check_target("https://hooks.test/")
    released.set()
