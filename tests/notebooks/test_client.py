"""The client against a real server, and through a proxy that loses replies."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import numpy as np
import pandas as pd
import pytest

from aggregation import aggregate_many
from tests import programs
from tests.cases import claim, question
from tests.learning import worlds
from tests.notebooks.frames import JUDGES, LIBRARIES, wide_rows
from tests.servers import free_port
from verdicts import client
from verdicts.client import Desk, DeskError, Sent

pytestmark = pytest.mark.xdist_group("client")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = programs.Desk(tmp_path_factory.mktemp("desk"))
    server.key = server.run("create_key", "notebook").stdout.strip()
    server.serve()
    yield server
    server.stop()


@pytest.fixture
def connected(server):
    with Desk(server.address, server.key) as desk:
        yield desk


def test_any_iterable_is_sent_in_batches_and_read_back_over_all_pages(connected):
    project = connected.project("many", kind="question")

    sent = project.send(
        {"id": np.int64(n), "candidates": [str(n % 2)] * 2, "metadata": {"third": n % 3}} for n in range(5200)
    )

    assert sent == Sent(added=5200)
    assert (project.wait(60)["decided"], connected.project("many").kind) == (5200, "question")
    assert [case["id"] for case in project.cases(verdict="1", has_conflict=False)] == [
        str(n) for n in range(1, 5200, 2)
    ]
    assert sum(1 for _ in project.cases(metadata={"third": 0})) == 1734


def test_large_cases_are_batched_under_the_limit_on_bytes(connected):
    cases = [question(n, text="x" * 900_000) for n in range(40)]

    assert connected.project("large", kind="question").send(cases) == Sent(added=40)


@pytest.mark.parametrize("frame", LIBRARIES)
def test_a_data_frame_gets_the_results_that_it_gets_in_python(connected, frame):
    cases = list(worlds.items(30))
    project = connected.project(frame.__module__.partition(".")[0], kind="item")

    assert project.send(frame(wide_rows(cases)), judgment_columns=JUDGES) == Sent(added=30)
    assert project.send(cases) == Sent(unchanged=30)
    project.wait(60)
    assert [case["result"] for case in project.cases()] == aggregate_many(cases)


def test_an_error_names_the_case_and_the_field_and_says_what_is_stored(connected, monkeypatch):
    monkeypatch.setattr(client, "_BATCH_CASES", 2)
    project, cases = connected.project("bad", kind="claim"), [claim(n) for n in range(4)]

    for confidence, status in ((7, 400), (np.inf, None)):
        cases[3]["evidence"][1]["confidence"] = confidence
        with pytest.raises(DeskError, match=r"case '3', \[3\].evidence\[1\].confidence: should be") as raised:
            project.send(cases)
        assert (raised.value.status, raised.value.stored) == (status, 2)
    with pytest.raises(DeskError, match="case '0'") as raised:
        project.send([claim(0, "neutral")])
    assert raised.value.status == 409
    assert project.send([claim(0, "neutral")], replace=True) == Sent(replaced=1)


def test_a_key_that_may_only_send_can_send(server, connected):
    connected.project("inbound", kind="item")
    key = server.run("create_key", "sender", "--project", "inbound", "--role", "ingest").stdout

    with Desk(server.address, key) as desk:
        project = desk.project("inbound", kind="item")
        assert project.send(LIBRARIES[0](wide_rows(worlds.items(3))), judgment_columns=JUDGES) == Sent(
            added=3
        )
        with pytest.raises(DeskError, match="This needs the role"):
            project.wait()


def test_mistakes_in_setting_up_are_told_at_once(server, connected):
    connected.project("taken", kind="claim")
    mistakes = {
        "give its kind": lambda: connected.project("absent"),
        "holds claims, not videos": lambda: connected.project("taken", kind="video"),
        "kind: ": lambda: connected.project("new", kind="photo"),
        "verdikt": lambda: list(connected.project("taken").cases(verdikt="x")),
        "key": lambda: Desk(server.address, "wrong").project("taken"),
        "cannot be reached": lambda: Desk(f"http://127.0.0.1:{free_port()}", server.key).project("taken"),
        "not as a desk does": lambda: Desk(f"{server.address}/elsewhere", server.key).project("taken"),
    }

    for told, mistake in mistakes.items():
        with pytest.raises(DeskError, match=told):
            mistake()


def test_lost_replies_and_a_proxys_limit_store_each_case_once(server, connected):
    faults = ["lose", "lose", 503, 429]

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            fault = 413 if len(body) > 1000 else faults.pop(0) if faults and body else None
            reply = (
                httpx.Response(fault, text="no")
                if isinstance(fault, int)
                else api.request(
                    self.command,
                    server.address + self.path,
                    content=body,
                    headers={"Content-Type": "application/json"},
                )
            )
            if fault != "lose":
                self.send_response(reply.status_code)
                self.send_header("Content-Type", reply.headers["Content-Type"])
                self.end_headers()
                self.wfile.write(reply.content)

        def do_GET(self):
            self.do_POST()

    with server.api(server.key) as api, ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        with Desk(f"http://127.0.0.1:{proxy.server_port}", server.key) as desk:
            sent = desk.project("flaky", kind="question").send({"candidates": [str(n)]} for n in range(100))
        proxy.shutdown()

    assert (faults, sent.added + sent.unchanged) == ([], 100)
    assert [case["revision"] for case in connected.project("flaky").cases()] == [1] * 100


def test_a_frame_that_mixes_true_and_1_is_warned_of(connected):
    table = pd.DataFrame({"id": [1, 2], "a": [True, False], "b": [1, 0]})
    with pytest.warns(UserWarning, match="all count as different"):
        connected.project("mixed", kind="item").send(table, judgment_columns=["a", "b"], quiet=True)
