"""The embedded web server. All use of waitress's internals is here."""

import json
from functools import partial
from socket import socket
from typing import Any

from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connection
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask, Task, WSGITask
from waitress.utilities import Error

from aggregation.limits import MAX_FILE_BYTES

_LARGE_BYTES = 2**17


def make_server(listener: socket) -> Any:
    server: Any = create_server(
        partial(_answer, get_internal_wsgi_application()),
        sockets=[listener],
        threads=8,
        clear_untrusted_proxy_headers=False,
        # The application refuses an oversized upload itself, in better words, so this limit is higher.
        max_request_body_size=MAX_FILE_BYTES + 2**20,
    )
    server.channel_class = _Channel
    return server


def _answer(application: Any, environ: dict[str, Any], start_response: Any) -> Any:
    response = application(environ, start_response)
    # Each thread's connection would keep the pages and the long statements of its last large request.
    if int(environ.get("CONTENT_LENGTH") or 0) > _LARGE_BYTES and connection.vendor == "sqlite":
        connection.close()
    return response


class _Body(OverflowableBuffer):
    """A large body goes to a temporary file. If that fails, waitress by itself would just drop the connection."""

    is_lost = False

    def append(self, s: bytes) -> None:
        try:
            if not self.is_lost:
                super().append(s)
        except OSError:
            self.is_lost = True


class _DiskFull(Error):
    def to_response(self, ident: str | None = None) -> Any:
        body = json.dumps({"code": "unavailable", "detail": self.body, "errors": []}).encode()
        return "503 Service Unavailable", [("Content-Type", "application/json"), ("Retry-After", "5")], body


class _Parser(HTTPRequestParser):
    body_rcv: Any

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed and self.body_rcv is not None and self.body_rcv.buf.is_lost:
            self.error = _DiskFull(
                "A disk is full, and nothing was stored. Sending the request again is safe."
            )
        return consumed


class _AwareOfHead(Task):
    """Waitress would follow the headers with its own error's text, or with the last chunk of an empty stream."""

    def write(self, data: bytes) -> None:
        if getattr(self.request, "command", None) == "HEAD":
            super().write(b"")
            self.chunked_response = False
        else:
            super().write(data)


class _Task(_AwareOfHead, WSGITask):
    pass


class _ErrorTask(_AwareOfHead, ErrorTask):
    pass


class _Channel(HTTPChannel):
    parser_class = _Parser
    task_class = _Task
    error_task_class = _ErrorTask
