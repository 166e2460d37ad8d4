"""Media that a case links to. Only the reader's browser ever fetches it, and only when asked to."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

# All that a content security policy can name, and nothing that could add to one.
_HOST = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)*")


class Remote(NamedTuple):
    url: str
    host: str
    origin: str


def remote_at(address: str) -> Remote | None:
    try:
        parts = urlsplit(address)
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return None
    # Browsers and Python disagree about which host some addresses with a user name lead to.
    if parts.scheme not in ("http", "https") or "@" in parts.netloc or not _HOST.fullmatch(name):
        return None
    host = f"{name}:{port}" if port else name
    return Remote(address, host, f"{parts.scheme}://{host}")
