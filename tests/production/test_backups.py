import json
from zipfile import ZipFile

import pytest

from tests.builders import video
from tests.media import CLIP
from tests.programs import Desk
from tests.servers import wait_for

pytestmark = pytest.mark.xdist_group("stack")


@pytest.fixture
def another(tmp_path, request):
    def make(name, database_url=None):
        (tmp_path / name).mkdir()
        desk = Desk(tmp_path / name)
        desk.env |= {"DATABASE_URL": database_url} if database_url else {}
        request.addfinalizer(desk.stop)
        return desk

    return make


def succeed(desk, *arguments):
    done = desk.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_running_desk_moves_from_sqlite_to_postgresql_and_back_whole(desk, another, postgres, tmp_path):
    key = succeed(desk, "create_key", "pipeline").strip()
    desk.serve("--demo")
    api = desk.api(key)
    api.post("projects/", json={"slug": "clips", "kind": "video"})
    odd = video(text="Line\u2028break \\N é 😀", metadata={"z": 1.0, "a": None})
    url = api.post("projects/clips/cases/", json=odd).json()["cases"][0]["url"]
    media = api.post(url + "media/", files={"file": CLIP}).json()["url"].removeprefix(desk.address)
    wait_for(lambda: api.post(url + "reviews/", json={"verdict": "real", "note": "Filmed it"}).is_success)
    gone = api.post("projects/clips/cases/", json=video("gone")).json()["cases"][0]["url"]
    api.delete(gone)
    succeed(desk, "backup", tmp_path / "first.zip")

    moved, returned = another("moved", postgres.new_database()), another("returned")
    succeed(moved, "restore", tmp_path / "first.zip")
    succeed(moved, "backup", tmp_path / "second.zip")
    succeed(returned, "restore", tmp_path / "second.zip")
    succeed(returned, "backup", tmp_path / "third.zip")

    assert (
        contents(tmp_path / "first.zip")
        == contents(tmp_path / "second.zip")
        == contents(tmp_path / "third.zip")
    )
    moved.serve()
    there = moved.api(key)
    assert there.get(moved.address + media).content == CLIP
    assert there.get("projects/clips/cases/").json()["results"][0]["review"]["note"] == "Filmed it"
    assert there.post("projects/clips/cases/", json=video("new")).status_code == 202
    assert there.get(gone.replace(desk.address, moved.address)).status_code == 404
    wait_for(lambda: there.get("projects/clips/stats/").json()["decided"] == 1)


def test_a_restore_never_overwrites_a_desk_or_leaves_half_of_one(desk, another, tmp_path):
    whole, empty = tmp_path / "whole.zip", another("empty")
    succeed(desk, "create_key", "pipeline")
    succeed(desk, "backup", whole)
    parts = contents(whole)
    newer = json.dumps(json.loads(parts["backup.json"]) | {"migration": "9999_later"})
    for name, change in {"newer": {"backup.json": newer}, "short": {"tables/apikey.jsonl": ""}}.items():
        with ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            for member, content in (parts | change).items():
                archive.writestr(member, content)
    (tmp_path / "cut.zip").write_bytes(whole.read_bytes()[:-100])

    assert "this desk is not empty" in desk.run("restore", whole).stderr
    assert "needs a newer release" in empty.run("restore", tmp_path / "newer.zip").stderr
    assert "table apikey has 0 rows, not 1" in empty.run("restore", tmp_path / "short.zip").stderr
    assert "not a whole backup" in empty.run("restore", tmp_path / "cut.zip").stderr
    succeed(empty, "restore", whole)
