"""Schemathesis against a real server. This run is short and seeded; set FUZZ_EXAMPLES for a long one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import video
from tests.servers import wait_for
from tests.webhooks.receiver import Receiver

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# These remove what the other operations need, so they go last.
DELETING = ("delete_webhook", "delete_case", "delete_project")
# The desk would look up the hosts that the fuzzer invents.
LEFT_OUT = "create_webhook"


@pytest.fixture
def receiver():
    started = Receiver(None)
    yield started
    started.stop()


def fuzz(desk, key, option, operations):
    examples = os.environ.get("FUZZ_EXAMPLES")
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{desk.address}/api/schema/"),
        *("--header", f"Authorization: Bearer {key}", "--checks", CHECKS),
        *("--seed", "1", "--max-redirects", "0"),
        *("--phases", "coverage,fuzzing" if examples else "fuzzing", "--max-examples", examples or "5"),
        *("--suppress-health-check", "all", "--generation-database", "none"),
        *(word for name in operations for word in (option, name)),
    ]
    done = subprocess.run(
        command, cwd=desk.folder, env=desk.env | {"NO_PROXY": "127.0.0.1"}, capture_output=True, text=True
    )
    print(*(line[:300] for line in done.stdout.splitlines()), sep="\n")
    print(desk.log.read_text()[-3000:])
    assert (done.returncode, "Traceback" in desk.log.read_text()) == (0, False)


def test_no_request_breaks_the_server_or_gets_a_reply_that_the_schema_lacks(desk, receiver):
    desk.env["VERDICTS_WEBHOOK_ALLOW"] = "127.0.0.1"
    key = desk.run("create_key", "fuzzer").stdout.strip()
    desk.serve()
    api = desk.api(key)
    api.post("projects/", json={"slug": "fuzzed", "kind": "video"})
    api.post("projects/fuzzed/webhooks/", json={"url": receiver.url}).raise_for_status()
    api.post("projects/fuzzed/cases/", json=video())
    wait_for(lambda: api.get("projects/fuzzed/stats/").json()["pending"] == 0)
    parameters = '[parameters]\n"path.slug" = "fuzzed"\n"path.id" = 1\n"path.delivery" = 1\n'
    (desk.folder / "schemathesis.toml").write_text(parameters)

    fuzz(desk, key, "--exclude-operation-id", (*DELETING, LEFT_OUT))
    fuzz(desk, key, "--include-operation-id", DELETING[:-1])
    assert [
        api.get(f"projects/fuzzed/{rest}").json()["results"] for rest in ("webhooks/", "cases/?id=v-1")
    ] == [[], []]
    fuzz(desk, key, "--include-operation-id", DELETING[-1:])

    assert api.get("projects/fuzzed/").status_code == 404
