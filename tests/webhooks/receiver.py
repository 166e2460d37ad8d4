"""A receiver on loopback, and short ways to drive the sender."""

import atexit
import json
import socket
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from django.utils import timezone

from verdicts.models.webhooks import Delivery, Topic, Webhook
from verdicts.usecases.webhooks.managing import create_webhook
from verdicts.usecases.webhooks.sending import send_due

# For tests that only record messages. The port is held, so that it cannot be anyone else's.
_held = socket.socket()
_held.bind(("127.0.0.1", 0))
atexit.register(_held.close)
UNUSED_URL = f"http://127.0.0.1:{_held.getsockname()[1]}/never-sent"


@dataclass
class Message:
    path: str
    headers: dict
    body: bytes

    @property
    def payload(self):
        return json.loads(self.body)


def answer(status=200, body=b"ok", **headers):
    def write(handler):
        handler.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body)

    return write


def endless(start, piece, pause):
    def write(handler):
        handler.wfile.write(start)
        while not handler.server.released.wait(pause):
            handler.wfile.write(piece)

    return write


def once_released(handler):
    handler.server.released.wait(60)
    answer()(handler)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.messages.append(Message(self.path, dict(self.headers), body))
        (self.server.answers.pop(0) if self.server.answers else answer())(self)

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Gives its `answers` in turn, and then 200."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.messages, self.answers, self.released = [], [], Event()
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, *_):
        """The sender hangs up on slow answers."""

    def stop(self):
        self.released.set()
        self.shutdown()
        self.server_close()


def subscribe(project, url=UNUSED_URL, events=Topic.values):
    return create_webhook(project=project, url=url, events=events, origin="http://desk.test")


def drain():
    deadline = time.monotonic() + 60
    while send_due():
        assert time.monotonic() < deadline, "gave up waiting"


def skip_the_wait():
    Delivery.objects.filter(due_at__isnull=False).update(due_at=timezone.now())
    Webhook.objects.update(resting_until=timezone.now())


def recorded():
    return [json.loads(delivery.body) for delivery in Delivery.objects.order_by("pk")]
