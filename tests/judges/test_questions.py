import json
from datetime import timedelta
from io import BytesIO
from threading import Event

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from tests.builders import make_project, question
from tests.judges.desk import let_time_pass, send, with_judge, work
from tests.judges.endpoint import KEY, dawdles, refuses, says
from tests.pages.reading import text_of
from tests.servers import wait_for
from verdicts.judges import base
from verdicts.models import Case, Judging
from verdicts.tasks import HANDLERS
from verdicts.usecases.judging.working import MAX_ATTEMPTS
from verdicts.usecases.work.jobs import run_next_job

BARE = {"id": "q", "text": "What is 6 times 7?"}
RIGHT, WRONG = "Six sevens.\nAnswer: 42", "Answer: 41"


@pytest.fixture
def ask(questions, api, endpoint):
    """Sends a bare question, and gives a function that reads it back."""

    def ask(*script, **settings):
        endpoint.script = list(script)
        url = send(api, with_judge(questions, "chat", **settings), BARE)["url"]
        work()
        return lambda: api.get(url).json()

    return ask


def test_a_bare_question_is_sampled_and_aggregated(ask, endpoint):
    case = ask(says(RIGHT, WRONG, RIGHT), samples=3)()

    assert (case["status"], case["final_verdict"], endpoint.asked_for, endpoint.keys) == (
        "decided",
        "42",
        [3],
        {KEY},
    )
    assert sum(each["tokens"] for each in case["candidates"]) == 30
    assert {(each["source"], each["finish_reason"]) for each in case["candidates"]} == {("model-a", "stop")}
    assert [entry["kind"] for entry in case["history"]] == ["received", "judged", "result"]
    assert not Judging.objects.exists()


@pytest.mark.parametrize(
    ("first", "asked"), [([], [3, 2, 1]), ([refuses(400, "Only one choice")], [3, 1, 1, 1])]
)
def test_a_server_may_ignore_or_refuse_n(ask, endpoint, first, asked):
    case = ask(*first, says(RIGHT), says(RIGHT), says(WRONG, finish_reason="length"), samples=3)()

    assert (endpoint.asked_for, [each["tokens"] for each in case["candidates"]]) == (asked, [10] * 3)
    assert case["candidates"][2]["finish_reason"] == "length"


def test_a_server_may_want_the_newer_name_for_the_limit(ask, endpoint):
    ask(refuses(400, param="max_tokens", code="unsupported_parameter"), says(RIGHT, RIGHT), samples=2)

    assert (endpoint.requests[1]["max_completion_tokens"], endpoint.asked_for) == (1024, [2, 2])


@pytest.mark.parametrize(
    ("script", "asked"),
    [
        ([says(*[RIGHT] * 4)], [4]),
        ([says(RIGHT, RIGHT, RIGHT, WRONG), says(RIGHT)], [4, 1]),
        ([says(RIGHT, RIGHT, WRONG, WRONG), says(RIGHT, WRONG), says(RIGHT)], [4, 2, 1]),
    ],
)
def test_it_stops_once_the_rest_cannot_change_the_winner(ask, endpoint, script, asked):
    case = ask(*script, samples=7, stop_early=True)()

    assert (endpoint.asked_for, case["final_verdict"]) == (asked, "42")


def test_time_outs_and_limits_are_retried_without_asking_again_for_what_was_answered(
    ask, endpoint, monkeypatch, browser_as
):
    monkeypatch.setenv("VERDICTS_JUDGE_TIMEOUT", "0.2")
    read = ask(says(RIGHT), dawdles, refuses(500), refuses(429, "Slow down", wait="90"), samples=3)

    assert (read()["status"], read()["judging"]["setback"]) == (
        "pending",
        "The endpoint answered 429: Slow down",
    )
    assert Case.objects.get().judge_due_at > timezone.now() + timedelta(seconds=80)
    assert "The judge will try again" in text_of(browser_as().get(read()["page"]))
    endpoint.script = [says(RIGHT, WRONG)]
    let_time_pass()
    work()
    assert (endpoint.asked_for, read()["result"]["counted"]) == ([3, 2, 2, 2, 2], 3)


def test_it_gives_up_in_the_end_and_the_button_tries_again(ask, endpoint, browser_as, api):
    read, waits = ask(says(RIGHT), *[refuses(503)] * 3 * MAX_ATTEMPTS, samples=2), []
    while read()["status"] == "pending":
        waits.append(round((Case.objects.get().judge_due_at - timezone.now()).total_seconds(), -1))
        let_time_pass()
        work()
    browser = browser_as()
    assert (waits, read()["status"]) == ([10, 30, 90, 270], "failed")
    assert "could not be judged. The endpoint answered 503: No Try again" in text_of(
        browser.get(read()["page"])
    )

    endpoint.script = [says(RIGHT)]
    browser.post(read()["page"] + "retry/")
    work()

    assert (read()["status"], len(read()["candidates"])) == ("decided", 2)
    assert api.post(read()["url"] + "retry/").status_code == 409


@pytest.mark.parametrize("status", [401, 404])
def test_a_refusal_fails_at_once_and_the_key_shows_nowhere(ask, endpoint, api, browser_as, caplog, status):
    case = ask(refuses(status, f"Bad request with {KEY}"))()

    browser = browser_as()
    pages = [browser.get(path).text for path in (case["page"], "/projects/questions/settings/judge/")]
    export = api.get("/api/v1/projects/questions/export.jsonl").getvalue().decode()
    assert (case["status"], len(endpoint.requests), str(status) in export) == ("failed", 1, True)
    assert KEY not in "".join([*pages, export, caplog.text])


def test_a_worker_that_dies_loses_no_answer(ask, endpoint, monkeypatch):
    keep = base.Notebook.keep

    def die(self, *answer):
        keep(self, *answer)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(base.Notebook, "keep", die)
        ask(says(RIGHT), says(RIGHT), samples=2)
    work()
    assert endpoint.asked_for == [2]

    let_time_pass()
    work()

    assert (endpoint.asked_for, Case.objects.get().verdict) == ([2, 1], "42")


def test_sending_it_again_changes_nothing_and_the_senders_own_candidates_come_first(ask, api, endpoint):
    ask(says(RIGHT), samples=1)
    path = "/api/v1/projects/questions/"
    assert send(api, path, BARE)["outcome"] == "unchanged"

    send(api, path, BARE | {"id": "other"})
    url = send(api, path, question("other", 7, 7))["url"]
    work()

    assert (api.get(url).json()["final_verdict"], len(endpoint.requests)) == ("7", 1)


def test_without_a_judge_or_a_text_it_is_a_clear_error(questions, api, endpoint):
    path = "/api/v1/projects/questions/"
    assert "needs a list of judgments" in api.post(path + "cases/", BARE).json()["detail"]

    assert api.put(path + "judge/", {"judge": "chat"}).json()["samples"] == 5

    assert "the judge has to read the question" in api.post(path + "cases/", {"id": "q"}).json()["detail"]


def test_only_the_operator_names_an_endpoint(questions, api):
    def refusal(**settings):
        return api.put("/api/v1/projects/questions/judge/", settings).json()["detail"]

    assert "must set VERDICTS_CHAT_URL and VERDICTS_CHAT_MODEL" in refusal(judge="chat")
    assert refusal(chat_url="http://127.0.0.1:1").startswith("chat_url")
    assert "should be chat" in refusal(judge="nli")


def test_a_missing_extra_gives_the_install_command(ask, monkeypatch):
    monkeypatch.setitem(base._EXTRAS, "llm", ("a_package_that_is_not_installed",))

    assert "pip install '.[llm]'" in ask()()["failure"]


def test_bare_questions_come_from_a_table_and_survive_an_export(questions, api, endpoint):
    def upload(path, content):
        api.post(path + "imports/", {"file": BytesIO(content)}, format="multipart")
        run_next_job(HANDLERS)

    path, copy = with_judge(questions, "chat", samples=1), make_project("copy", "question")
    upload(path, b"question\nWhat is 6 times 7?\nAnd, then, 7 times 6?\n")
    endpoint.script = [says(RIGHT), refuses(404)]
    work()

    upload(with_judge(copy, "chat", samples=1), api.get(path + "export.jsonl").getvalue())
    assert sorted(copy.cases.values_list("status", flat=True)) == ["failed", "needs_review"]
    endpoint.script = [says(RIGHT)]
    api.post("/api/v1/projects/copy/aggregate-again/?only_failed=true")
    work()
    assert set(copy.cases.values_list("verdict", flat=True)) == {"42"}


def test_the_command_prints_every_case_so_that_its_output_can_be_judged_again(endpoint, tmp_path, capsys):
    def judge(text):
        (tmp_path / "cases").write_text(text)
        call_command("judge", tmp_path / "cases", kind="question", samples=1)

    endpoint.script = [refuses(429), says(RIGHT), refuses(404, "No such model"), says(WRONG)]
    with pytest.raises(CommandError, match="1 of 3 cases"):
        judge("\n".join(map(json.dumps, [BARE, BARE | {"id": "second"}, question("whole")])))
    out, err = capsys.readouterr()
    assert "line 2, case 'second': The endpoint answered 404: No such model" in err

    judge(out)

    cases = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert ([case["candidates"][0]["text"] for case in cases[:2]], len(endpoint.requests)) == (
        [RIGHT, WRONG],
        4,
    )


def test_a_real_server_shows_its_judges_progress_and_aggregates_meanwhile(desk, endpoint):
    release = Event()
    endpoint.script = [says(RIGHT), lambda: release.wait(60) and says(RIGHT)]
    desk.env |= {"VERDICTS_CHAT_URL": endpoint.url, "VERDICTS_CHAT_MODEL": "model-a", "NO_PROXY": "127.0.0.1"}
    key = desk.run("create_key", "pipeline").stdout.strip()
    desk.serve()
    api = desk.api(key)
    api.post("projects/", json={"slug": "p", "kind": "question"})
    api.put("projects/p/judge/", json={"judge": "chat", "samples": 2})
    url = api.post("projects/p/cases/", json=BARE).json()["cases"][0]["url"]

    wait_for(
        lambda: api.get(url).json()["judging"] == {"step": "1 of 2 samples", "progress": 0.5, "setback": None}
    )
    api.post("projects/p/cases/", json=question())
    wait_for(lambda: api.get("projects/p/stats/").json()["decided"] == 1)
    release.set()

    wait_for(lambda: api.get(url).json()["final_verdict"] == "42")
