"""A full disk gives a clear refusal and never a false 202, and the desk carries on by itself once there is room."""

import json
import resource
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from tests.builders import claim, store, video
from tests.media import CLIP
from tests.production.disks import SmallDisk
from tests.production.stack import Embedded
from tests.production.traffic import Traffic
from tests.servers import wait_for

pytestmark = pytest.mark.xdist_group("stack")


@pytest.fixture
def disk():
    disk = SmallDisk(megabytes=32)
    yield disk
    disk.remove()


@pytest.fixture
def embedded(tmp_path, disk):
    disk.skip_unless_real()
    desk = Embedded(tmp_path)
    try:
        desk.up(disk.folder / "data")
        yield desk
    finally:
        desk.stop()


def wait_for_refusals(traffic):
    """What the database had already set aside takes a few more cases."""
    wait_for(lambda: len(traffic.refusals) >= 20)


def check_refusals(traffic):
    assert set(traffic.statuses) == {202, 503}
    for reply in traffic.refusals:
        assert ("a disk is full" in reply.json()["detail"], reply.headers["Retry-After"]) == (True, "5")


def test_the_disk_of_postgresql_fills_under_traffic(stack, postgres_disk):
    postgres_disk.skip_unless_real()
    traffic = Traffic(stack)

    with traffic.flowing():
        with postgres_disk.full():
            wait_for_refusals(traffic)
        # It stops if its write-ahead log needs another file just then. Compose would start it again.
        if stack.postgres.process.poll() is not None:
            stack.postgres.start()

    check_refusals(traffic)
    assert "No space left on device" in (stack.postgres.folder / "log").read_text()


def test_the_disk_of_the_default_desk_fills_under_traffic(embedded, disk):
    traffic = Traffic(embedded)

    with traffic.flowing(), disk.full():
        wait_for_refusals(traffic)
        upload = traffic.api.post(traffic.path + "imports/", files={"file": json.dumps(claim("a")).encode()})
        listing = traffic.api.get(traffic.path + "cases/")
        readiness = traffic.api.get(f"{embedded.address}/readyz")

    check_refusals(traffic)
    assert (upload.status_code, listing.status_code, readiness.status_code) == (503, 200, 503)
    assert "Traceback" not in embedded.log.read_text()
    assert [path for path in (disk.folder / "data" / "media").rglob("*") if path.is_file()] == []
    assert embedded.query("PRAGMA integrity_check") == [("ok",)]


def test_commands_name_the_full_disk(desk, disk):
    disk.skip_unless_real()
    desk.env["VERDICTS_DATA_DIR"] = str(disk.folder / "data")
    desk.run("import_cases", "-", "--project", "claims", stdin=json.dumps(claim("a"))).check_returncode()

    with disk.full():
        done = [desk.run("serve", "--port", "0"), desk.run("backup", "desk.zip")]

    assert [(each.returncode, f"{disk.folder}/data is full" in each.stderr) for each in done] == [
        (1, True)
    ] * 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
def test_output_that_cannot_be_written_ends_in_one_line(desk):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*desk.command, "aggregate", "-"],
            input=json.dumps(claim()),
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )

    assert done.returncode == 1
    assert done.stderr.endswith("Stopped, since a file cannot be written: No space left on device\n")
    assert "Traceback" not in done.stderr


def test_pages_blame_the_disk_and_not_the_workers(claims, browser_as, disk, settings):
    disk.skip_unless_real()
    settings.DATA_DIR, browser = disk.folder, browser_as()
    store(claims, claim(), decide=False)
    claims.cases.update(updated_at=timezone.now() - timedelta(minutes=2))

    with disk.full():
        page = browser.get("/").text

    assert ("disk is full" in page, "No worker" in page) == (True, False)
    assert "disk is full" not in browser.get("/").text


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_no_file_can_grow(desk):
    """This needs no privileges, and it also reaches the temporary file that a large request is put in."""
    key = desk.run("create_key", "pipeline").stdout.strip()
    desk.serve()
    api = desk.api(key)
    api.post("projects/", json={"slug": "videos", "kind": "video"}).raise_for_status()
    unlimited = resource.prlimit(desk.server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(desk.server.pid, resource.RLIMIT_FSIZE, (2**21, unlimited[1]))

    replies = [
        api.post("projects/videos/cases/", json=video(f"v{number}", text="long " * 8000))
        for number in range(40)
    ]
    upload = api.post(replies[0].json()["cases"][0]["url"] + "media/", files={"file": CLIP.ljust(2**22)})
    resource.prlimit(desk.server.pid, resource.RLIMIT_FSIZE, unlimited)

    accepted = [f"v{number}" for number, reply in enumerate(replies) if reply.status_code == 202]
    assert {reply.status_code for reply in replies} == {202, 503}
    assert "a disk is full" in replies[-1].json()["detail"]
    assert upload.status_code == 503
    wait_for(lambda: api.get("projects/videos/stats/").json()["pending"] == 0)
    assert [
        case["id"] for case in api.get("projects/videos/cases/?status=decided").json()["results"]
    ] == accepted
