"""Which addresses a message may go to. Without this, a lead could reach whatever the server can."""

import socket
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from threading import Thread

import httpx
from django.conf import settings

from aggregation.errors import InvalidInput
from aggregation.text import quote

MAX_URL_LENGTH = 2000
LOOKUP_SECONDS = 5.0

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some or all versions of Python call these global. The last is Azure's address for a machine's own host.
_NOT_PUBLIC = [
    ip_network(network)
    for network in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20", "168.63.129.16")
]


@dataclass(frozen=True)
class Target:
    """A URL with its checked addresses. Looking the name up again could give others."""

    url: httpx.URL
    addresses: list[str]


def check_target(text: str) -> Target:
    url = _parse(text)
    addresses = _addresses_of(url.raw_host.decode())
    if not all(map(_is_allowed, addresses)):
        raise InvalidInput.at(
            "url",
            f"the host {quote(url.host)} has a private, loopback or reserved address; "
            "the desk's operator can allow it with VERDICTS_WEBHOOK_ALLOW",
        )
    return Target(url, [str(address) for address in addresses])


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _parse(text: str) -> httpx.URL:
    if len(text) > MAX_URL_LENGTH:
        raise InvalidInput.at("url", f"the URL is longer than {MAX_URL_LENGTH} characters")
    try:
        url = httpx.URL(text)
        is_sound = url.scheme in ("http", "https") and url.host and b"%" not in url.raw_host
    except (httpx.InvalidURL, ValueError):
        is_sound = False
    if not is_sound or (url.port is not None and not 0 < url.port < 2**16):
        raise InvalidInput.at("url", f"{quote(text)} is not a URL like https://example.org/hook")
    if url.userinfo:
        raise InvalidInput.at("url", "the URL cannot hold a name or password; check the signature instead")
    return url


def _addresses_of(host: str) -> list[IPv4Address | IPv6Address]:
    with suppress(ValueError):
        return [_unmapped(host)]
    with suppress(OSError):
        # The older spellings, such as 127.1, 0x7f000001 and 2130706433.
        return [IPv4Address(socket.inet_aton(host))]
    try:
        return list(dict.fromkeys(map(_unmapped, _look_up_in_time(host))))
    except (OSError, UnicodeError):
        raise InvalidInput.at("url", f"the host {quote(host)} could not be found") from None


def _look_up_in_time(host: str) -> list[str]:
    """The system's resolver has no time-out of ours, so it gets a thread that can be left behind."""
    answer: Future[list[str]] = Future()

    def ask() -> None:
        try:
            answer.set_result(look_up(host))
        except Exception as error:
            answer.set_exception(error)

    Thread(target=ask, name="look-up", daemon=True).start()
    return answer.result(LOOKUP_SECONDS)


def _unmapped(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_allowed(address: IPv4Address | IPv6Address) -> bool:
    return any(address in network for network in settings.WEBHOOK_ALLOWED_NETWORKS) or _is_public(address)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _NOT_PUBLIC)
