import json
import pickle
from xml.etree import ElementTree

import pytest

from aggregation import InvalidInput, Model, aggregate_many, evaluate, fit, progress, rates, sign_off
from aggregation.many import batches
from tests.builders import store
from tests.learning import worlds
from tests.learning.commands import run
from tests.learning.desk import work
from tests.notebooks.frames import JUDGES, LIBRARIES, long_rows, wide_rows
from verdicts.models import Job, JobKind

CASES = list(worlds.items(200))


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, CASES)))
    return path


@pytest.mark.parametrize("frame", LIBRARIES)
def test_fit_and_evaluate_give_what_the_commands_do(frame, file):
    table = frame(wide_rows(CASES))
    run("fit", file, "--out", out := file.with_name("model.json"), "--max-error", "0.3")

    assert fit(table, judgment_columns=JUDGES, max_error=0.3) == Model.model_validate_json(out.read_text())
    assert evaluate(table, judgment_columns=JUDGES) == json.loads(run("evaluate", file, "--json")[0])


def test_a_model_is_used_as_a_policy_or_beside_one():
    model, unseen = fit(CASES), list(worlds.items(200, seed=1))

    results = aggregate_many(unseen, model)

    assert results == aggregate_many(unseen, {}, model=model.model_dump(mode="json"))
    assert (
        sum(each["correct"] for each in results)
        > sum(each["correct"] for each in aggregate_many(unseen)) + 15
    )
    assert (
        aggregate_many(unseen, fit(worlds.without_gold(CASES), unlabelled=True))[0]["strategy"]
        == "reliability"
    )


def test_a_budget_that_was_certified_under_another_policy_warns_and_clears_nothing():
    model = fit(list(worlds.items(600)), labels=["yes", "no"], max_error=0.3)

    with pytest.warns(UserWarning, match="The model clears nothing here"):
        assert all(each["needs_review"] for each in aggregate_many(CASES, model))
    assert not all(each["needs_review"] for each in aggregate_many(CASES, model, labels=["yes", "no"]))


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({}, "gold: no case has it"),
        ({"max_error": 5}, "max_error: should be above 0"),
        ({"max_error": 0.1, "unlabelled": True}, "max_error: needs labels"),
    ],
)
def test_a_fit_that_cannot_be_made_says_why(options, told):
    with pytest.raises(InvalidInput, match=told):
        fit(worlds.without_gold(CASES), **options)


@pytest.mark.parametrize("frame", LIBRARIES)
def test_sign_off_and_rates_take_data_frames(frame):
    gold, bare = {case["id"]: case["gold"] for case in CASES}, worlds.without_gold(CASES)
    rows = [row | {"topic": row["id"][-1]} for row in long_rows(CASES)]
    with_topics = [case | {"metadata": {"topic": case["id"][-1]}} for case in CASES]

    record = sign_off(frame(wide_rows(bare)), gold.get, max_error=0.2, seed=1, judgment_columns=JUDGES)

    assert record == sign_off(bare, gold.get, max_error=0.2, seed=1)
    assert "Signed off. With 90% confidence" in record._repr_html_()
    assert rates(frame(rows), by="topic") == rates(with_topics, by="topic")


def test_a_report_shows_as_tables_and_charts_in_which_text_stays_text():
    hostile = "<script>$a$ & b"
    report = evaluate(worlds.items(60, labels=(hostile, "no")))

    page = ElementTree.fromstring(report._repr_html_())

    assert len(page.findall("table")) > 3
    assert [chart.get("aria-label") for chart in page.findall("svg")] == [
        "Reliability",
        "Error against review load",
    ]
    assert hostile in [cell.text for cell in page.iter("td")]
    assert "majority_vote" in str(report)
    assert pickle.loads(pickle.dumps(report)) == json.loads(json.dumps(report))


def test_the_curve_has_intervals_and_a_line_for_best_of_n():
    cases = list(worlds.questions(80))
    for case in cases:
        for candidate in case["candidates"]:
            candidate["score"] = 0.9 if candidate["answer"] == case["gold"] else 0.1

    report = evaluate(cases)

    for point in report["by_candidates"]:
        assert point["interval"][0] < point["accuracy"] < point["interval"][1]
        # These scores always pick a right candidate if there is one.
        assert (point["best_of_n"], point["best_of_n_interval"]) == (
            point["any_right"],
            point["any_right_interval"],
        )
    assert point["best_of_n"] > point["accuracy"]
    assert report._repr_html_().count("<polygon") == 3


def test_long_work_shows_progress_unless_it_is_to_be_quiet(monkeypatch, capsys):
    monkeypatch.setattr(progress, "is_watched", lambda: True)
    monkeypatch.setattr(batches, "_SHOWN_AFTER_SECONDS", 0)

    fit(CASES, quiet=True)
    assert capsys.readouterr().err == ""
    fit(CASES)
    assert "0%|" in capsys.readouterr().err


def test_figures_that_an_earlier_release_stored_are_measured_again(questions, browser_as):
    store(questions, *worlds.questions(5))
    browser = browser_as()
    browser.get("/projects/questions/quality/")
    work(questions)
    job = Job.objects.get(kind=JobKind.EVALUATE)
    del job.outcome["shape"]
    job.outcome["random"]["by_candidates"] = [
        {"candidates": n, "cases": 5, "accuracy": 1, "any_right": 1} for n in (1, 2)
    ]
    job.save()

    assert browser.get("/projects/questions/quality/").status_code == 200
    work(questions)
    assert b"with 95% intervals" in browser.get("/projects/questions/quality/").content
