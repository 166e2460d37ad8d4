import re
import sqlite3
from contextlib import closing

import httpx

from tests.builders import claim
from tests.servers import Redis, wait_for


def open_project(desk):
    key = desk.run("create_key", "pipeline").stdout.strip()
    desk.serve()
    api = desk.api(key)
    api.post("projects/", json={"slug": "claims", "kind": "claim"}).raise_for_status()
    return key, api


def send(api, ids):
    assert api.post("projects/claims/cases/", json=[claim(each) for each in ids]).status_code == 202


def decided(api):
    return api.get("projects/claims/stats/").json()["decided"]


def count(desk, query):
    with closing(sqlite3.connect(desk.folder / "data" / "verdicts.sqlite3")) as database:
        return database.execute(f"SELECT count(*) FROM {query}").fetchone()[0]


def test_every_accepted_case_gets_one_result_after_the_server_is_killed(desk):
    key, api = open_project(desk)
    send(api, range(5000))
    desk.server.kill()
    desk.server.wait()
    assert count(desk, "verdicts_case WHERE status = 'pending'") > 0, (
        "the kill came too late to test anything"
    )
    desk.serve()
    api = desk.api(key)
    wait_for(lambda: decided(api) == 5000)
    assert count(desk, "verdicts_verificationresult") == 5000


def test_the_sweep_finds_work_that_another_process_stored(desk):
    _, api = open_project(desk)
    send(api, ["one"])
    wait_for(lambda: decided(api) == 1)
    again = (
        "from verdicts.usecases.projects.configuring import *; aggregate_again(project=Project.objects.get())"
    )
    assert desk.run("shell", "-c", again).returncode == 0
    wait_for(lambda: count(desk, "verdicts_verificationresult") == 2)


def test_tasks_go_through_redis_and_cases_are_accepted_while_it_is_down(desk, request):
    broker = Redis()
    request.addfinalizer(broker.stop)
    desk.env["REDIS_URL"] = broker.url
    _, api = open_project(desk)
    send(api, ["while up"])
    wait_for(lambda: decided(api) == 1)
    assert {"cmdstat_lpush", "cmdstat_brpop"} <= broker.client.info("commandstats").keys()
    broker.stop()
    send(api, ["while down"])
    broker.start()
    wait_for(lambda: decided(api) == 2)


def test_serve_prints_a_link_for_the_first_account_refuses_a_busy_port_and_stops_cleanly(desk):
    desk.serve("--demo")
    link = wait_for(lambda: re.search(r"http\S+/join/\S+", desk.log.read_text()))[0]
    assert httpx.get(link, trust_env=False).status_code == 200
    second = desk.run("serve", "--port", desk.address.rpartition(":")[2])
    assert (second.returncode, "cannot listen" in second.stderr) == (1, True)
    desk.server.terminate()
    assert (desk.server.wait(30), "Traceback" in desk.log.read_text()) == (0, False)
