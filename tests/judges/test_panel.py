"""A panel on a desk: choosing it, trying it, running it, and what its failures leave."""

import json

import pytest

from tests.builders import item, make_person, make_project, store, url_of
from tests.importing.files import exported, lines, run_import
from tests.judges.desk import let_time_pass, send, with_judge, work
from tests.judges.endpoint import KEY, refuses, says, votes
from tests.learning.desk import change
from tests.pages.reading import case_url, text_of
from tests.programs import in_threads
from verdicts.models import Job, Project
from verdicts.usecases.judging import panel_run
from verdicts.usecases.judging.turns import do_some_judging
from verdicts.usecases.judging.working import MAX_ATTEMPTS
from verdicts.usecases.learning.audit import draw_stored_cases
from verdicts.usecases.review.decisions import review_case

PATH = "/api/v1/projects/items/"
TRIAL, RUN = PATH + "judge/trial/", PATH + "judge/run/"
SETTINGS, PAGE = "/projects/items/settings/judge/", "/projects/items/settings/judge/panel/"


@pytest.fixture
def choose(items, servers):
    change(items, labels=["good", "bad"])

    def choose(**settings):
        with_judge(items, "rubric", **{"instruction": "Is it true?", "models": ["one/a", "two/c"]} | settings)

    choose()
    return choose


@pytest.fixture
def thirty(items, choose):
    """Each has one vote, and the first four have gold."""
    golds = ["good", "good", "good", "bad", *[None] * 26]
    store(items, *(item(f"i-{n}", "bad", text=f"Item {n + 10}", gold=gold) for n, gold in enumerate(golds)))
    return items.cases.order_by("pk")


@pytest.fixture
def run(api):
    def run(route=RUN):
        assert (reply := api.post(route)).status_code == 202, reply.text
        work()
        return api.get(route).json()

    return run


def cast(api, case):
    """The panel's votes, and the others' under "sent"."""
    found = api.get(case if isinstance(case, str) else url_of(case)).json()["votes"]
    return {
        v["source"] if v["key"].startswith("rubric:") else "sent": v.get("error") or v["label"] for v in found
    }


def asked(servers):
    return [len(server.requests) for server in servers]


def outlast_the_retries():
    for _ in range(MAX_ATTEMPTS):
        let_time_pass()
        work()


def test_a_trial_shows_votes_against_gold_with_an_estimate_and_stores_nothing(
    api, items, thirty, servers, run
):
    servers[1].otherwise = lambda body: votes("bad", "It misleads.")
    before = exported(items)

    trial = run(TRIAL)

    assert (trial["status"], len(trial["items"]), exported(items)) == ("done", 10, before)
    assert [(each["source"], each["right"], each["labelled"]) for each in trial["scores"]] == [
        ("one/a", 3, 4),
        ("two/c", 1, 4),
    ]
    assert trial["items"][0]["votes"][1] == {
        "source": "two/c",
        "label": "bad",
        "reasoning": "It misleads.",
        "error": "",
        "correct": False,
    }
    assert (trial["tokens"]["total"], trial["estimate"]["total"]) == (2 * 10 * 110, 2 * 30 * 110)


def test_a_run_adds_to_the_votes_and_nothing_is_paid_for_twice(api, thirty, servers, run):
    api.post(TRIAL)
    api.post(RUN)

    done = run()

    assert (done["status"], done["done"], done["votes"], done["error_votes"]) == ("done", 30, 60, 0)
    assert cast(api, thirty[0]) == {"sent": "bad", "one/a": "good", "two/c": "good"}
    assert set(thirty.values_list("verdict", flat=True)) == {"good"}
    assert (run()["votes"], run(TRIAL)["status"], asked(servers)) == (0, "done", [30, 30])
    assert api.get(PATH + "judge/panel/").json()["tokens"]["total"] == 60 * 110


def test_another_instruction_replaces_the_panels_votes_and_another_model_only_adds(
    api, thirty, servers, choose, run
):
    tried = run(TRIAL)
    run()
    choose(models=["one/a", "one/b"])
    assert (run()["votes"], asked(servers), api.get(TRIAL).json()["is_current"]) == (30, [60, 30], False)
    choose(instruction="Is it kind?", models=["one/a"])
    servers[0].otherwise = lambda body: votes("bad")

    run()

    assert cast(api, thirty[0]) == {"sent": "bad", "one/a": "bad", "one/b": "good", "two/c": "good"}
    assert [each["id"] for each in run(TRIAL)["items"]] == [each["id"] for each in tried["items"]]


def test_an_endpoint_that_is_down_is_waited_for_then_given_up_and_asked_alone_later(
    api, thirty, servers, run
):
    servers[1].otherwise = lambda body: refuses(503, "Overloaded")

    waiting = run()
    assert (waiting["status"], waiting["setback"]) == (
        "running",
        "two/c: The endpoint answered 503: Overloaded",
    )
    assert (cast(api, thirty[0]), thirty.filter(status="pending").count()) == ({"sent": "bad"}, 0)
    outlast_the_retries()

    done = api.get(RUN).json()
    assert (done["status"], done["votes"], done["error_votes"], list(done["given_up"])) == (
        "done",
        30,
        30,
        ["two/c"],
    )
    assert cast(api, thirty[29]) == {
        "sent": "bad",
        "one/a": "good",
        "two/c": "The endpoint answered 503: Overloaded",
    }
    servers[1].otherwise, servers[1].requests = lambda body: votes("good"), []
    assert (run()["votes"], asked(servers), cast(api, thirty[29])["two/c"]) == (30, [30, 30], "good")


def test_a_run_in_which_no_model_answers_stops_and_stores_nothing(api, thirty, servers, run):
    for server in servers:
        server.otherwise = lambda body: refuses(401, f"Wrong key {KEY}-ONE")

    failed = run()

    assert (failed["status"], "refused the key" in failed["failure"]) == ("failed", True)
    assert (cast(api, thirty[0]), f"{KEY}-ONE" in json.dumps(failed).split("two/c")[0]) == (
        {"sent": "bad"},
        False,
    )


def test_items_that_a_model_refuses_do_not_end_its_part_in_the_run(api, thirty, servers, run):
    servers[1].otherwise = lambda body: (
        votes("bad") if "Item 3" in json.dumps(body) else refuses(400, "Too long")
    )
    done = run()
    assert (done["error_votes"], done["given_up"], cast(api, thirty[29])["two/c"]) == (20, {}, "bad")


def test_a_stopped_run_keeps_the_replies_that_were_waiting_for_the_rest(api, thirty, servers, run):
    servers[1].script = [refuses(429)] * 36
    run()
    assert api.delete(RUN).json()["status"] == "stopped"
    outlast_the_retries()
    servers[1].script.clear()
    assert asked(servers)[0] == 12

    assert (run()["votes"], asked(servers)[0]) == (60, 30)


def test_a_run_ends_when_its_settings_change(api, thirty, servers, choose):
    api.post(RUN)
    do_some_judging()
    choose(instruction="Is it kind?")
    work()
    assert ("settings or the labels changed" in api.get(RUN).json()["failure"], asked(servers)) == (
        True,
        [12, 12],
    )


def test_an_item_that_changes_while_it_is_asked_about_loses_nothing(api, items, thirty, run, monkeypatch):
    def meanwhile(*arguments):
        count = ask(*arguments)
        if not changed:
            changed.append(store(items, item("i-0", "bad", text="Another text"), replace=True))
            store(items, {"id": "i-1", "votes": [{"key": "late", "source": "late", "label": "bad"}]})
            api.delete(url_of(thirty[2]))
        return count

    ask, changed = panel_run.ask_the_panel, []
    monkeypatch.setattr(panel_run, "ask_the_panel", meanwhile)

    assert (run()["votes"], [case.judgment_count for case in thirty[:3]]) == (56, [1, 4, 3])


def test_a_persons_decision_stands_and_is_a_known_label_for_a_trial(api, items, thirty, run):
    review_case(case=thirty[9], by=make_person("ann", items), verdict="bad")
    known = {each["id"]: each["known_label"] for each in run(TRIAL)["items"]}
    run()
    assert (known["i-9"], thirty[9].final_verdict, thirty[9].holds) == ("bad", "bad", ("reopened",))


def test_a_trial_never_shows_an_item_that_is_drawn_for_an_audit(api, items, thirty, run, browser_as):
    run(TRIAL)
    send(api, PATH, {"id": "bare", "text": "Not yet drawn"})
    change(items, labels=["good", "bad"], learning=True, audit_rate=1.0)
    draw_stored_cases(Job(project=items), lambda *_: None)

    trial = api.get(TRIAL).json()

    assert (trial["items"], trial["scores"], trial["hidden"]) == ([], [], 10)
    assert "Item 10" not in text_of(browser_as().get(PAGE))
    assert "drawn for an audit" in run(TRIAL)["failure"]


def test_a_trial_is_out_of_date_once_one_of_its_items_is_reworded(api, items, thirty, run):
    assert run(TRIAL)["is_current"]
    store(items, item("i-0", "bad", text="Another text"), replace=True)
    assert not api.get(TRIAL).json()["is_current"]


def test_two_leads_who_start_at_once_pay_once(transactional_db, items, thirty, servers):
    lead = make_person("lead")
    in_threads(lambda _: panel_run.start_run(project=Project.objects.get(), by=lead), 2)
    in_threads(lambda _: work(), 2)
    assert (asked(servers), set(thirty.values_list("judgment_count", flat=True))) == ([30, 30], {3})


def test_a_deleted_item_leaves_nothing_in_a_trial(api, thirty, run):
    run(TRIAL)
    api.delete(url_of(thirty[0]))
    assert api.get(TRIAL).status_code == 404


def test_a_restored_project_has_the_votes_and_is_not_asked_about_again(
    api, items, thirty, servers, choose, run
):
    run()
    choose(instruction="Is it kind?")
    run()
    copy = make_project("copy", "item")
    change(copy, labels=["good", "bad"])
    assert run_import(copy, lines(*exported(items))).problems == []
    path = with_judge(copy, "rubric", instruction="Is it kind?", models=["one/a", "two/c"])

    assert (run(path + "judge/run/")["done"], asked(servers)) == (30, [60, 60])
    assert cast(api, copy.cases.get(external_id="i-0")) == cast(api, thirty[0])


def test_an_item_with_no_votes_waits_for_a_run(api, choose, servers, run, browser_as):
    urls = [send(api, PATH, {"id": n, "text": f"Bare {n}"})["url"] for n in "ab"]
    work()
    browser = browser_as()
    page = text_of(browser.get(case_url(Project.objects.get().cases.first())))
    assert "2 items will have no votes until" in text_of(browser.get("/projects/items/"))
    assert (asked(servers), "It has no votes yet" in page, "Ask the panel" in page) == ([0, 0], True, True)

    api.post(urls[0] + "judge-again/")
    work()
    assert [api.get(url).json()["status"] == "pending" for url in urls] == [False, True]
    run()
    assert ([api.get(url).json()["result"]["verdict"] for url in urls], asked(servers)) == (
        ["good"] * 2,
        [2, 2],
    )


def test_on_arrival_only_items_with_no_votes_are_judged_and_those_that_waited(api, items, choose, servers):
    waited = send(api, PATH, {"text": "Early"})["url"]
    work()
    choose(on_arrival=True)
    urls = [waited, *(send(api, PATH, each)["url"] for each in ({"text": "Late"}, item("voted", "bad")))]
    work()
    assert [len(cast(api, url)) for url in urls] == [2, 2, 1]


def test_one_item_waits_for_a_failing_model_and_then_takes_the_others_votes(api, choose, servers):
    choose(on_arrival=True)
    servers[1].otherwise = lambda body: refuses(503, "Overloaded")
    url = send(api, PATH, {"text": "Bare"})["url"]
    work()
    assert (cast(api, url), api.get(url).json()["judging"]["setback"][:5]) == ({}, "two/c")
    outlast_the_retries()
    assert cast(api, url) == {"one/a": "good", "two/c": "The endpoint answered 503: Overloaded"}
    servers[1].otherwise = lambda body: votes("bad")

    api.post(url + "judge-again/")
    work()

    assert (cast(api, url), asked(servers)[0]) == ({"one/a": "good", "two/c": "bad"}, 1)
    assert "every vote of the panel already" in api.post(url + "judge-again/").json()["detail"]


def test_an_item_that_no_model_answers_fails_and_a_run_mends_it(api, choose, servers, run):
    choose(on_arrival=True)
    for server in servers:
        server.script = [refuses(404, "No such model")]
    url = send(api, PATH, {"text": "Bare"})["url"]
    work()
    assert "one/a: The endpoint answered 404" in api.get(url).json()["failure"]
    run()
    assert api.get(url).json()["result"]["verdict"] == "good"


def test_a_server_that_counts_no_tokens_is_not_taken_to_be_free(api, thirty, servers, run):
    def uncounted(body):
        reply = says("good")
        reply.data = json.dumps({"choices": reply.json["choices"]})
        return reply

    servers[1].otherwise = uncounted
    estimate = run(TRIAL)["estimate"]
    assert (estimate["is_complete"], estimate["models"][1]["prompt_tokens"]) == (False, None)
    assert api.get(PATH + "judge/panel/").json()["tokens"]["is_complete"] is False


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"models": ["http://127.0.0.1/v1"]}, "is not set up. On offer: one/a, one/b and two/c"),
        ({"models": []}, "at least one model"),
        ({"instruction": " "}, "say how"),
        ({"compared_fields": ["x", "x"]}, "two different fields"),
        ({"compared_fields": ["x", "y"], "swapped_labels": {"A": "B"}}, "'A' is not among the labels"),
    ],
)
def test_settings_that_make_no_panel_are_refused(api, choose, settings, cause):
    reply = api.put(PATH + "judge/", api.get(PATH + "judge/").json() | settings)
    assert (reply.status_code, cause in reply.json()["detail"]) == (400, True)


def test_nothing_starts_without_items_or_labels(api, items, choose):
    assert "no items yet" in api.post(TRIAL).json()["detail"]
    change(items, labels=None)
    assert [
        (reply.status_code, "list the labels" in reply.text) for reply in map(api.post, (TRIAL, RUN))
    ] == [(409, True)] * 2


def test_the_page_says_what_is_lacking_and_how_a_run_stands(api, items, choose, servers, browser_as):
    browser = browser_as()

    def page():
        return text_of(browser.get(PAGE))

    assert "There are no items yet" in page()
    store(items, item("a", "bad"))
    servers[1].otherwise = lambda body: refuses(503, "Overloaded")
    browser.post(SETTINGS + "run/")
    work()
    assert ("It will try again" in page(), "read the text, “response” and" in page()) == (True, True)
    browser.post(SETTINGS + "stop/")
    assert "stopped after 0 of 1 item" in page()
    browser.post(SETTINGS + "run/")
    outlast_the_retries()
    assert "two/c did not answer" in page()
    choose(compared_fields=["x", "y"], swapped_labels={"good": "bad"})
    change(items, labels=["good", "poor"])
    assert ("'bad' is not among the labels" in page(), browser.get(SETTINGS).status_code) == (True, 200)
    change(items, labels=None)
    assert ("needs labels" in page(), "needs labels" in text_of(browser.get(SETTINGS))) == (True, True)
    api.put(PATH + "judge/", {"judge": None})
    assert "has no panel" in page()


def test_the_pages_save_a_comparison_show_no_secret_and_keep_a_reply_as_text(
    api, thirty, servers, browser_as
):
    browser = browser_as()
    form = {"judge": "rubric", "instruction": "One\r\ntwo", "models": ["one/b"], "max_tokens": 50}
    form |= {"first_field": "response", "second_field": "reference"}
    assert "Say which labels change places" in text_of(browser.post(SETTINGS, form))
    assert browser.post(SETTINGS, form | {"swap_0": "bad"})["Location"] == PAGE
    servers[0].otherwise = lambda body: votes("good", "<script>alert(1)</script>")
    browser.post(SETTINGS + "try/")
    work()

    saved, html = api.get(PATH + "judge/").json(), browser.get(PAGE).text + browser.get(SETTINGS).text

    assert (saved["instruction"], saved["swapped_labels"]) == ("One\ntwo", {"good": "bad"})
    assert all(part in html for part in ("&lt;script&gt;alert", "one/b (swapped)", "about 6,600 tokens"))
    assert not any(secret in html for secret in (KEY, servers[0].url, "<script>alert"))
