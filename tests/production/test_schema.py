"""Schemathesis against a real server. This run is short and seeded; set FUZZ_EXAMPLES for a long one."""

import os
import subprocess
import sys
from pathlib import Path

from tests.builders import video
from tests.servers import wait_for

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# These would remove what the other operations need. Webhooks are left out too: the desk would look up invented hosts.
SPARED = ("delete_project", "delete_case")


def test_no_request_breaks_the_server_or_gets_a_reply_that_the_schema_lacks(desk):
    key = desk.run("create_key", "fuzzer").stdout.strip()
    desk.serve()
    api = desk.api(key)
    api.post("projects/", json={"slug": "fuzzed", "kind": "video"})
    api.post("projects/fuzzed/cases/", json=video())
    wait_for(lambda: api.get("projects/fuzzed/stats/").json()["pending"] == 0)
    (desk.folder / "schemathesis.toml").write_text('[parameters]\n"path.slug" = "fuzzed"\n"path.id" = 1\n')
    examples = os.environ.get("FUZZ_EXAMPLES")
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{desk.address}/api/schema/"),
        *(
            "--header",
            f"Authorization: Bearer {key}",
            "--checks",
            CHECKS,
            "--seed",
            "1",
            "--max-redirects",
            "0",
        ),
        *("--phases", "coverage,fuzzing" if examples else "fuzzing", "--max-examples", examples or "5"),
        *(
            "--exclude-path-regex",
            "webhooks",
            "--suppress-health-check",
            "all",
            "--generation-database",
            "none",
        ),
        *(word for name in SPARED for word in ("--exclude-operation-id", name)),
    ]

    done = subprocess.run(
        command, cwd=desk.folder, env=desk.env | {"NO_PROXY": "127.0.0.1"}, capture_output=True, text=True
    )

    assert (done.returncode, "Traceback" in desk.log.read_text()) == (0, False), (
        done.stdout[-6000:] + desk.log.read_text()[-3000:]
    )
