"""Writes a release's fixtures, using only that release's own commands and routes.

    python -m tests.releases.record CHECKOUT_OF_THE_RELEASE tests/releases/COMMIT

What it has written is never changed afterwards.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.cases import KINDS, PASSWORD
from tests.learning import worlds
from tests.media import CLIP, IMAGE
from tests.programs import Desk
from tests.servers import wait_for

_PEOPLE = f"""
from verdicts.models import *
User.objects.create_superuser("admin", password={PASSWORD!r})
analyst = User.objects.create_user("analyst", password={PASSWORD!r})
for project in Project.objects.all():
    Membership.objects.create(project=project, user=analyst, role="analyst")
"""


def output(desk, *arguments):
    done = desk.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def send(api, route, body=None, method="POST", **options):
    reply = api.request(method, route, json=body, **options)
    assert reply.is_success, reply.text
    return reply.json()


def settle(api, slug):
    wait_for(lambda: not send(api, f"projects/{slug}/stats/", method="GET")["pending"])


def live_in(kind, api, first, second):
    write, these, those, this, that = KINDS[kind]
    slug = f"{kind}s"
    send(api, "projects/", {"slug": slug, "name": f"The {slug}", "kind": kind})

    def case(id, judgments=these, replace=False):
        body = write(id, *judgments, gold=this, metadata={"desk": "nörth"})
        url = send(api, f"projects/{slug}/cases/", body, params={"replace": replace})["cases"][0]["url"]
        settle(api, slug)
        return url

    plain = case("plain")
    case("replaced")
    case("replaced", those, replace=True)
    case("grown", these[:2])
    case("grown")
    send(first, case("left-out") + "leave-out/", {"key": "1", "reason": "Off topic."})
    if kind == "question":
        send(first, case("merged") + "merge/", {"answer": "41", "into": "42"})
        send(first, case("unanswerable") + "reviews/", {"verdict": None, "note": "Ill-posed."})
    if kind == "video":
        send(api, plain + "media/", content=CLIP, params={"name": "clip.webm"})
        send(api, plain + "media/", content=IMAGE, params={"name": "frame.png", "frame": "0"})
    send(first, case("flagged") + "flag/", {"reason": "Look."})
    send(second, case("flagged") + "comments/", {"text": "Odd."})
    send(first, case("escalated") + "escalate/", {"reason": "Too hard."})
    send(first, case("corrected") + "reviews/", {"verdict": this})
    send(first, case("corrected") + "reviews/", {"verdict": that, "note": "On second thoughts."})
    send(first, case("reopened") + "reviews/", {"verdict": this})
    policy = {"second_review": True, "source_weights": {"detector-a": 2}}
    send(api, f"projects/{slug}/policy/", policy, "PUT")
    case("reopened", those, replace=True)
    for id, verdicts in {"waiting": [that], "agreed": [that, that], "disputed": [this, that]}.items():
        for reviewer, verdict in zip((first, second), verdicts, strict=False):
            send(reviewer, case(id) + "reviews/", {"verdict": verdict, "note": "My reasons."})


def learn(api, reviewer):
    """A project with an error budget in force, one audit decided and one waiting."""
    send(api, "projects/", {"slug": "learned", "kind": "video"})
    policy = {"learning": True, "audit_rate": 1.0, "gold_is_random": True, "max_error": 0.25}
    send(api, "projects/learned/policy/", policy, "PUT")
    send(api, "projects/learned/cases/", list(worlds.videos(60)))
    settle(api, "learned")
    send(api, "projects/learned/learning/fit/")
    offer = wait_for(lambda: send(api, "projects/learned/learning/", method="GET")["proposal"])
    assert send(api, "projects/learned/learning/adopt/", {"proposal": offer["id"]})["budget"]["threshold"]
    audits = send(api, "projects/learned/cases/", worlds.without_gold(worlds.videos(2, prefix="audit")))
    settle(api, "learned")
    send(reviewer, audits["cases"][0]["url"] + "reviews/", {"verdict": "AUTHENTIC"})


def replies(api):
    """What the desk says of all that it holds, by route."""
    found = {}
    for project in send(api, "projects/", method="GET")["results"]:
        start = f"projects/{project['slug']}/"
        cases = send(api, start + "cases/?page_size=100", method="GET")["results"]
        routes = [case["url"].removeprefix(str(api.base_url)) for case in cases[-14:]]
        routes += [route + "media/" for route in routes if project["slug"] == "videos"]
        for route in (start, start + "policy/", start + "stats/", *routes):
            found[route] = json.loads(api.get(route).text.replace(str(api.base_url.join("/")), "/"))
    return found


def record(desk, target):
    names = ("pipeline", "first-reviewer", "second-reviewer")
    keys = [output(desk, "create_key", name).strip() for name in names]
    desk.serve()
    api, first, second = map(desk.api, keys)
    for kind in KINDS:
        live_in(kind, api, first, second)
    learn(api, first)
    output(desk, "shell", "-c", _PEOPLE)
    said = {"key": keys[0], "replies": replies(api)}
    (target / "replies.json").write_text(json.dumps(said, ensure_ascii=False), encoding="utf-8")
    for slug in ("claims", "videos", "questions", "learned"):
        exported = api.get(f"projects/{slug}/export.jsonl").content
        (target / f"export-{slug}.jsonl").write_bytes(exported)
    desk.stop()
    output(desk, "backup", target / "backup.zip")
    data = Path(desk.env["VERDICTS_DATA_DIR"])
    [database] = data.glob("*.sqlite3")
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for file in data.iterdir():
        if file.is_file() and file != database:
            file.unlink()
    shutil.make_archive(target / "data", "zip", data)
    for world in (worlds.claims, worlds.videos, worlds.questions):
        record_a_model(desk, target, world)


def record_a_model(desk, target, world):
    labelled, model = desk.folder / "labelled.jsonl", target / f"model-{world.__name__}.json"
    labelled.write_text("\n".join(map(json.dumps, world(300))))
    output(desk, "fit", labelled, "--out", model, "--max-error", "0.2")
    cases = list(world(5, seed=1))
    labelled.write_text("\n".join(map(json.dumps, cases)))
    results = map(json.loads, output(desk, "aggregate", labelled, "--model", model).splitlines())
    model.with_suffix(".results.json").write_text(json.dumps(list(zip(cases, results, strict=True))))


if __name__ == "__main__":
    checkout, target = (Path(each).resolve() for each in sys.argv[1:])
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        desk = Desk(Path(scratch), (sys.executable, str(checkout / "manage.py")))
        desk.env["PYTHONPATH"] = str(checkout)
        try:
            record(desk, target)
        finally:
            desk.stop()
        with (target / "surface.txt").open("w") as file:
            script = Path(__file__).with_name("surface.py")
            subprocess.run([sys.executable, script], env=desk.env, stdout=file, check=True)
