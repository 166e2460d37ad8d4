"""What each release stored must open whole, and what it offered to programs must still be there."""

import json
import re
import shutil
from io import BytesIO
from pathlib import Path

import httpx
import pytest

from aggregation import aggregate
from tests.builders import PASSWORD, make_project
from tests.learning.desk import work
from tests.media import CLIP, IMAGE
from tests.releases.surface import surface
from tests.servers import Postgres

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.txt"))

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def lost(old, new, place=""):
    """Where `new` no longer says what `old` did. It may say more."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from lost(value, new[name], f"{place}.{name}") if name in new else [f"{place}.{name}"]
    elif isinstance(old, list) and isinstance(new, list) and place.endswith("review_flags"):
        yield from (f"{place}: {flag}" for flag in old if flag not in new)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from lost(*pair, f"{place}[{index}]")
    elif old != new:
        yield f"{place}: {old!r} is now {new!r}"


def check_whole(desk, release):
    said = json.loads((release / "replies.json").read_text(encoding="utf-8"))
    desk.serve()
    api = desk.api(said["key"])
    now = {route: json.loads(api.get(route).text.replace(desk.address, "")) for route in said["replies"]}
    assert list(lost(said["replies"], now)) == []

    uploads = [upload for route, reply in now.items() if route.endswith("media/") for upload in reply]
    assert [api.get(desk.address + upload["url"]).content for upload in uploads] == [CLIP, IMAGE]

    with httpx.Client(base_url=desk.address, trust_env=False) as browser:
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get("/sign-in/").text)[1]
        browser.post(
            "/sign-in/", data={"username": "analyst", "password": PASSWORD, "csrfmiddlewaretoken": token}
        )
        pages = [reply["page"] for reply in now.values() if "page" in reply]
        for slug in ("claims", "videos", "questions", "learned"):
            pages += [f"/projects/{slug}/{page}" for page in ("", "cases/", "queue/", "quality/")]
        assert {page: browser.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)


def test_its_names_flags_routes_and_tasks_still_exist(release):
    assert sorted(set((release / "surface.txt").read_text().splitlines()) - surface()) == []


def test_its_database_and_media_open_whole(release, desk):
    shutil.unpack_archive(release / "data.zip", desk.env["VERDICTS_DATA_DIR"])

    check_whole(desk, release)


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_its_backup_restores_whole(release, desk, database, request):
    if database == "postgres":
        server = Postgres(durable=False)
        request.addfinalizer(server.remove)
        desk.env["DATABASE_URL"] = server.url()

    restored = desk.run("restore", release / "backup.zip")

    assert restored.returncode == 0, restored.stderr
    check_whole(desk, release)


@pytest.mark.parametrize(
    ("slug", "kind"),
    [("claims", "claim"), ("videos", "video"), ("questions", "question"), ("learned", "video")],
)
def test_its_exports_import_whole(release, slug, kind, api):
    project, file = make_project(slug, kind), BytesIO((release / f"export-{slug}.jsonl").read_bytes())
    file.name, route = "export.jsonl", f"/api/v1/projects/{slug}/"
    said = json.loads((release / "replies.json").read_text(encoding="utf-8"))["replies"]

    api.post(route + "imports/", {"file": file}, format="multipart")
    work(project)

    assert list(lost(said[f"projects/{slug}/stats/"], api.get(route + "stats/").json())) == []
    cases = [reply for name, reply in said.items() if re.fullmatch(rf"projects/{slug}/cases/\d+/", name)]
    assert len(cases) > 10
    for old in cases:
        new = api.get(f"{route}cases/{project.cases.get(external_id=old['id']).pk}/").json()
        # An export has no media and no addresses, and the import is one more line in the history.
        assert new["history"].pop()["kind"] == "imported"
        for entry in old["history"]:
            entry["details"].pop("imported", None)
        kept = {name: value for name, value in old.items() if name not in ("url", "page", "updated_at")}
        assert list(lost(kept, new)) == []


@pytest.mark.parametrize("name", ["claims", "videos", "questions"])
def test_its_model_files_give_the_same_results(release, name):
    policy = {"strategy": "learned", "model": json.loads((release / f"model-{name}.json").read_text())}
    pairs = json.loads((release / f"model-{name}.results.json").read_text())

    assert list(lost([result for _, result in pairs], [aggregate(case, policy) for case, _ in pairs])) == []
