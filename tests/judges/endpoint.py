"""An OpenAI-compatible server on loopback that follows a script."""

import json
import time
from threading import Thread

from werkzeug import Request, Response
from werkzeug.serving import make_server

KEY = "sk-scripted-0123456789"


def says(*texts, finish_reason="stop", **fields):
    choices = [{"message": {"content": text} | fields, "finish_reason": finish_reason} for text in texts]
    body = {"choices": choices, "usage": {"prompt_tokens": 100, "completion_tokens": 10 * len(texts)}}
    return Response(json.dumps(body), content_type="application/json")


def refuses(status, message="No", wait="0", **fields):
    # The first header spares the test the client's own back-off.
    headers = {"retry-after-ms": "1", "Retry-After": wait}
    return Response(
        json.dumps({"error": {"message": message} | fields}), status, headers, content_type="application/json"
    )


def votes(label, reasoning="It fits."):
    return says(json.dumps({"reasoning": reasoning, "label": label}))


def dawdles():
    time.sleep(0.5)
    return says("Too late")


class Scripted:
    """Each request takes the next step: a reply, or a function that gives one. After the last, `otherwise` answers."""

    def __init__(self):
        self.script, self.requests, self.keys, self.paths = [], [], set(), set()
        self.otherwise = lambda body: refuses(418, "The script is over")
        self.server = make_server("127.0.0.1", 0, Request.application(self.answer), threaded=True)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def answer(self, request):
        self.requests.append(request.json)
        self.paths.add(request.full_path)
        self.keys.add(request.authorization.token)
        step = self.script.pop(0) if self.script else self.otherwise(request.json)
        return step if isinstance(step, Response) else step()

    @property
    def asked_for(self):
        return [request.get("n", 1) for request in self.requests]
