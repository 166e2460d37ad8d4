"""Verdict Desk and Label Studio as servers on loopback, doing the same work through their own APIs."""

import json
import os
import random
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

import httpx

JUDGMENTS = 10
BATCH = 1_000
USERNAME = "benchmark"
Case = dict[str, Any]

_VERDICTS = (sys.executable, "-m", "verdicts")
_WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in "aeiou" for c in ("nter", "ble", "rk", "tion", "st")]
_JSON = {"Content-Type": "application/json"}


def invented_text(number: int) -> str:
    """A dozen words. One text in a thousand has the word "lighthouse" too."""
    return " ".join(random.Random(number).choices(_WORDS, k=12)) + " lighthouse" * (number % 1000 == 7)


def invented_metadata(number: int) -> dict[str, Any]:
    return {
        "post": f"p-{number}",
        "channel": f"channel-{number % 25}",
        "language": ("en", "es")[number % 2],
        "severity": number % 10,
    }


def invented_cases(first: int, count: int = BATCH) -> list[Case]:
    chance = random.Random(first)
    return [
        {
            "id": f"case-{number}",
            "text": invented_text(number),
            "evidence": [
                {
                    "label": chance.choices(("entailment", "contradiction", "neutral"), (6, 2, 2))[0],
                    "confidence": round(chance.uniform(0.5, 1), 3),
                    "source": f"model-{place}",
                }
                for place in range(JUDGMENTS)
            ],
        }
        for number in range(first, first + count)
    ]


def milliseconds(work: Callable[[], object], times: int = 1) -> float:
    """The median."""

    def once() -> float:
        started = time.perf_counter()
        work()
        return (time.perf_counter() - started) * 1000

    return median(once() for _ in range(times))


class Server:
    def __init__(self, folder: Path, env: dict[str, str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.folder, self.env = folder, os.environ | env
        self.processes: list[subprocess.Popen[bytes]] = []
        self.client = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=600, trust_env=False)

    def start(self, *command: str) -> None:
        with (self.folder / "log").open("a") as log:
            self.processes.append(subprocess.Popen(command, env=self.env, stdout=log, stderr=log))

    def wait_until_up(self, path: str) -> None:
        while self.processes[0].poll() is None:
            with suppress(httpx.TransportError):
                self.client.get(path)
                return
            time.sleep(0.2)
        sys.exit(f"The server stopped; see {self.folder / 'log'}")

    def get(self, path: str, **query: Any) -> Any:
        return self.client.get(path, params=query).raise_for_status().json()

    def post(self, path: str, body: object = None) -> Any:
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        return self.client.post(path, content=content, headers=_JSON).raise_for_status().json()

    def megabytes(self) -> float:
        """Resident memory."""
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.processes[0].pid)])) / 1024

    def stop(self, keep: int = 0) -> None:
        while len(self.processes) > keep:
            self.processes[-1].terminate()
            self.processes.pop().wait()


class VerdictDesk(Server):
    PROJECT = "/api/v1/projects/claims/"

    def __init__(self, folder: Path, *, with_worker: bool = True) -> None:
        super().__init__(folder, {"VERDICTS_DATA_DIR": str(folder)})
        self.cookies: dict[str, str] = {}
        self.run("migrate")
        self.client.headers["Authorization"] = f"Bearer {self.run('create_key', secrets.token_hex(4))}"
        if with_worker:
            self.start(*_VERDICTS, "serve", "--port", str(self.port))
        else:
            config = "python:verdicts.site.gunicorn"
            self.start(sys.executable, "-m", "gunicorn", "-c", config, "--bind", f"127.0.0.1:{self.port}")
        self.wait_until_up("/healthz")
        self.client.post("/api/v1/projects/", json={"slug": "claims", "kind": "claim"})

    def run(self, *arguments: str) -> str:
        return subprocess.check_output([*_VERDICTS, *arguments], env=self.env, text=True).strip()

    def add_worker(self) -> None:
        celery = (sys.executable, "-m", "celery", "-q", "-A", "verdicts.site.celery")
        self.start(*celery, "worker", "-Q", "aggregation", "--concurrency", "1")

    def sign_in(self) -> None:
        """A later run in this folder takes up the same session."""
        if not (kept := self.folder / "cookies.json").exists():
            link = urlsplit(self.run("first_link")).path
            self.client.get(link)
            self.send_form(
                link, username=USERNAME, **dict.fromkeys(("password1", "password2"), secrets.token_hex())
            )
            kept.write_text(json.dumps(dict(self.client.cookies)))
        self.cookies = json.loads(kept.read_text())
        self.client.headers["Cookie"] = "; ".join(map("=".join, self.cookies.items()))

    def send_form(self, path: str, **fields: str) -> httpx.Response:
        token = (self.cookies or self.client.cookies)["verdicts_csrf"]
        return self.client.post(path, data=fields | {"csrfmiddlewaretoken": token})

    def already_checked(self, text: str) -> None:
        assert "/cases/" in self.send_form("/projects/claims/cases/like/", text=text).raise_for_status().text

    def open_page(self, path: str) -> None:
        self.client.get(f"/projects/claims/{path}").raise_for_status()

    def count(self, of: str = "total") -> int:
        return int(self.get(f"{self.PROJECT}stats/")[of])

    def encode(self, cases: Sequence[Case]) -> bytes:
        return json.dumps(cases).encode()

    def store(self, body: bytes) -> None:
        self.post(f"{self.PROJECT}cases/", body)

    def drain(self, pause: float = 0.04) -> None:
        while self.count("pending"):
            time.sleep(pause)

    def list_page(self) -> int:
        return len(self.get(f"{self.PROJECT}cases/", page_size=50)["results"])

    def search(self, word: str) -> int:
        return len(self.get(f"{self.PROJECT}cases/", page_size=50, q=word)["results"])

    def lease_and_decide(self) -> None:
        case = self.post(f"{self.PROJECT}queue/next/")
        self.post(f"{case['url']}reviews/", {"verdict": "SUPPORTED", "note": "Checked"})


class LabelStudio(Server):
    _LABELS = "".join(f'<Choice value="{name}"/>' for name in ("entailment", "contradiction", "neutral"))
    _CONFIG = f'<View><Text name="text" value="$text"/><Choices name="label" toName="text">{_LABELS}</Choices></View>'

    def __init__(self, folder: Path, program: str) -> None:
        offline = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false"}
        super().__init__(folder, offline | {"SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""})
        self.env["LABEL_STUDIO_BASE_DATA_DIR"] = str(folder)
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        self.start(
            *(program, "start", "--no-browser", "--internal-host", "127.0.0.1", "--port", str(self.port)),
            *("--username", "benchmark@example.org", "--password", "benchmark", "--user-token", "benchmark"),
            "--enable-legacy-api-token",
        )
        self.wait_until_up("/health")
        self.client.headers["Authorization"] = "Token benchmark"
        if not self.get("/api/projects/")["count"]:
            self.post("/api/projects/", {"title": "claims", "label_config": self._CONFIG})

    def count(self) -> int:
        return int(self.get("/api/projects/1/")["task_number"])

    def encode(self, cases: Sequence[Case]) -> bytes:
        tasks = [
            {
                "data": {"id": case["id"], "text": case["text"]},
                "predictions": [
                    {
                        "model_version": each["source"],
                        "score": each["confidence"],
                        "result": _choice(each["label"]),
                    }
                    for each in case["evidence"]
                ],
            }
            for case in cases
        ]
        return json.dumps(tasks).encode()

    def store(self, body: bytes) -> None:
        self.post("/api/projects/1/import", body)

    def drain(self) -> None:
        """It aggregates nothing."""

    def list_page(self) -> int:
        return len(self.get("/api/tasks/", project=1, page=1, page_size=50)["tasks"])

    def search(self, word: str) -> int:
        item = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String", "value": word}
        query = json.dumps({"filters": {"conjunction": "and", "items": [item]}})
        return len(self.get("/api/tasks/", project=1, page=1, page_size=50, query=query)["tasks"])

    def lease_and_decide(self) -> None:
        task = self.get("/api/projects/1/next/")
        self.post(f"/api/tasks/{task['id']}/annotations/", {"result": _choice("entailment")})


def _choice(label: str) -> list[dict[str, Any]]:
    return [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": [label]}}]
