import json

import pytest
from django.core.management import CommandError

from tests.learning import worlds
from tests.learning.commands import run


def test_a_fitted_budget_decides_what_needs_review_with_no_database(desk, write):
    cases = write(worlds.questions(400))

    fitted = desk.run("fit", cases, "--out", "model.json", "--max-error", "10%")
    results = list(map(json.loads, desk.run("aggregate", cases, "--model", "model.json").stdout.splitlines()))

    threshold = json.loads((desk.folder / "model.json").read_text())["budget"]["threshold"]
    assert (fitted.stdout, "The 10% error budget clears cases" in fitted.stderr) == ("", True)
    assert {(each["needs_review"], each["probability"] < threshold) for each in results} == {
        (True, True),
        (False, False),
    }
    assert not (desk.folder / "data").exists()


def test_there_is_no_budget_unless_one_is_asked_for(write, tmp_path):
    run("fit", write(worlds.claims(30)), "--out", tmp_path / "model.json")

    model = json.loads((tmp_path / "model.json").read_text())
    assert (model["labels"], model["budget"]) == (30, None)


def test_the_table_and_the_json_give_the_same_figures(write):
    path = write([*worlds.questions(30), {"id": "unlabelled", "candidates": [{"answer": "1"}]}])

    (table, said), report = run("evaluate", path), json.loads(run("evaluate", path, "--json")[0])

    for score in report["strategies"]:
        assert [score["strategy"], f"{score['accuracy']:.1%}"] in [
            line.split()[:2] for line in table.splitlines()
        ]
    assert "Passed over 1 case without gold" in said


def test_a_source_cannot_write_to_the_terminal(write):
    assert "\x1b" not in run("evaluate", write(worlds.videos(3, skills=[("\x1b[2J", 1)])))[0]


@pytest.mark.parametrize(
    ("cases", "flags", "message"),
    [
        (worlds.without_gold(worlds.claims(3)), [], "gold: no case has it"),
        ([*worlds.claims(3), *worlds.videos(3)], [], "claims and videos; give one kind"),
        ([*worlds.claims(1), {"evidence": [{"label": "maybe"}]}], [], r"line 2.*evidence\[0\].label"),
        (list(worlds.claims(3)), ["--max-error", "5"], "under 1, as in 0.05 or 5%"),
    ],
)
def test_what_cannot_be_learned_from_is_refused_and_writes_nothing(write, tmp_path, cases, flags, message):
    with pytest.raises(CommandError, match=message):
        run("fit", write(cases), "--out", tmp_path / "model.json", *flags)

    assert not (tmp_path / "model.json").exists()


def test_the_cases_are_not_overwritten_by_their_model(write):
    path = write(worlds.claims(3))

    with pytest.raises(CommandError, match="the file of cases itself"):
        run("fit", path, "--out", path)


def test_a_model_under_another_rule_clears_nothing_and_the_command_says_why(desk, write):
    cases = write(worlds.videos(200))
    run("fit", cases, "--out", desk.folder / "model.json", "--max-error", "0.15")
    (desk.folder / "policy.json").write_text('{"always_review": ["conflict"]}')

    done = desk.run("aggregate", cases, "--model", "model.json", "--policy", "policy.json")

    assert {json.loads(line)["needs_review"] for line in done.stdout.splitlines()} == {True}
    assert "which flags are always reviewed" in done.stderr
