import socket
from urllib.parse import urlsplit

from django.http import StreamingHttpResponse
from django.test import RequestFactory

from tests.builders import video
from tests.media import CLIP
from verdicts.site.middleware import no_body_for_head


def head_then_get(address, path, headers):
    """On one connection. Gives the first reply's headers, and all that came after them."""
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(
            f"HEAD {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n"
            "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode()
        )
        first, _, rest = connection.makefile("rb").read().partition(b"\r\n\r\n")
    return first.decode(), rest


def test_a_reply_to_head_ends_with_its_headers(desk):
    key = desk.run("create_key", "pipeline").stdout.strip()
    desk.serve()
    api, address, signed = desk.api(key), urlsplit(desk.address), f"Authorization: Bearer {key}"
    api.post("projects/", json={"slug": "clips", "kind": "video"})
    case = api.post("projects/clips/cases/", json=video()).json()["cases"][0]["url"]
    media = urlsplit(api.post(case + "media/", files={"file": CLIP}).json()["url"]).path

    for path in ("/sign-in/", "/", "/api/v1/projects/", media, "/static/logo.svg", "/no/", "/api/v1/no/"):
        first, rest = head_then_get(address, path, signed)
        whole = api.get(desk.address + path)
        assert first.startswith(f"HTTP/1.1 {whole.status_code}"), path
        assert f"Content-Length: {len(whole.content)}" in first.splitlines(), path
        assert rest.startswith(b"HTTP/1.1 200"), path

    # Waitress closes the connection after a stream, and after a request that it refuses itself.
    for headers, status in [(signed, 200), ("Content-Length: many", 400)]:
        first, rest = head_then_get(address, "/api/v1/projects/clips/export.jsonl", headers)
        assert (first.split()[1], "Connection: close" in first, rest) == (str(status), True, b"")


def test_a_stream_is_not_made_for_head():
    chunks = iter([b"first"])

    response = no_body_for_head(lambda _: StreamingHttpResponse(chunks))(RequestFactory().head("/"))

    assert (list(response), next(chunks)) == ([], b"first")
