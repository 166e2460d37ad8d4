import pytest

from tests.builders import claim
from tests.importing.files import lines
from tests.processes.test_serve import count, decided, open_project
from tests.servers import wait_for


def test_an_upload_to_a_real_server_is_imported_by_its_own_worker(desk):
    _, api = open_project(desk)
    url = api.post("projects/claims/imports/", content=lines(*map(claim, range(700)))).json()["url"]
    wait_for(lambda: api.get(url).json()["status"] not in ("queued", "running"))
    assert api.get(url).json()["report"]["cases"]["added"] == 700
    wait_for(lambda: decided(api) == 700)
    (desk.folder / "more").write_bytes(lines(*map(claim, range(3000))))
    assert "2,300 added, 700 unchanged" in desk.run("import_cases", "more", "--project", "claims").stderr
    assert decided(api) == 3000


@pytest.mark.parametrize("flags", [(), ("--replace",)])
def test_an_import_that_was_killed_can_be_run_again_and_makes_no_duplicates(desk, flags):
    twice = claim(0, "neutral", "neutral") if flags else claim(0, gold="refuted")
    (desk.folder / "cases").write_bytes(lines(*(claim(n, gold="supported") for n in range(6000)), twice))
    command = ("import_cases", "cases", "--project", "claims", *flags)
    desk.run("create_key", "makes-the-database")
    process, _ = desk.start(*desk.command, *command)
    wait_for(lambda: count(desk, "verdicts_case"))
    process.kill()
    process.wait()
    assert count(desk, "verdicts_case") < 6000, "the kill came too late to test anything"
    assert desk.run(*command).returncode == 0
    tables = ("case", "event", "verificationresult", "evidence")
    assert [count(desk, f"verdicts_{table}") for table in tables] == [6000, 6000, 6000, 12000]
