"""Frames that could give a wrong verdict or figure without a word."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError

from aggregation import InvalidInput, aggregate_many, compare, evaluate, fit, rates, sign_off
from tests.learning import worlds
from tests.learning.commands import run
from tests.notebooks.frames import JUDGES, LIBRARIES, wide_rows
from verdicts.client import Desk
from verdicts.models import Case

ABC = {"judgment_columns": ["a", "b", "c"], "quiet": True}
QUESTION = {
    "id": "q",
    "candidates": [{"text": "A", "score": 0.1}, {"text": "A", "score": 0.2}, {"text": "B", "score": 0.3}],
}


def panel(**columns):
    return pd.DataFrame({"id": [1, 2, 3], "a": [1, 0, 1], "b": [1, 0, 0], "c": [0, 0, 1]} | columns)


@pytest.fixture(scope="module")
def fitted():
    table = pd.DataFrame(wide_rows(worlds.items(80)))
    return table, fit(table, judgment_columns=JUDGES, quiet=True)


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("name", ["candidates", "response"])
def test_objects_in_a_long_frame_are_not_counted_as_their_text(library, name):
    frame = library([{"id": "q", name: each} for each in QUESTION["candidates"]])
    with pytest.raises(InvalidInput, match=f"{name}: has an object in each row.*json_normalize"):
        aggregate_many(frame, kind="question", quiet=True)


def test_a_long_frames_results_never_line_up_with_the_rows_of_other_cases():
    long = pd.DataFrame({"id": [7, 7, 0, 0], "judge": list("abab"), "label": ["ok", "ok", "bad", "bad"]})
    results = aggregate_many(long, kind="item", quiet=True)
    assert long.assign(verdict=results["verdict"])["verdict"].isna().all()
    assert long["id"].astype(str).map(results["verdict"]).tolist() == ["ok", "ok", "bad", "bad"]


@pytest.mark.parametrize("column", ["a", "gold"])
def test_true_beside_1_is_warned_of_until_aliases_join_them(column):
    table = panel(**{column: [True, False, True]})
    with pytest.warns(UserWarning, match="'0', '1', 'False' and 'True' all count as different"):
        aggregate_many(table, **ABC)
    with warnings.catch_warnings(action="error"):
        results = aggregate_many(table, {"aliases": {"True": "1", "False": "0"}}, **ABC)
    assert results["verdict"].tolist() == ["1", "0", "1"]


def test_gold_that_no_judge_ever_gives_is_warned_of():
    cases = [{"id": number, "gold": "good", "votes": ["pass", "pass", "fail"]} for number in range(12)]
    with pytest.warns(UserWarning, match="The gold has 'good' and the judges have 'fail' and 'pass'"):
        evaluate(cases, quiet=True)


def test_a_second_judge_of_one_name_is_not_left_out_in_silence_and_a_copy_of_the_id_is():
    table = pd.concat([panel(), panel()[["id", "a"]]], axis=1)
    with pytest.warns(UserWarning, match="Several columns are named 'a'") as caught:
        aggregate_many(table, **ABC)
    assert len(caught) == 1


def test_a_model_that_knows_none_of_the_judges_says_so(fitted):
    table, model = fitted
    with warnings.catch_warnings(action="error"):
        aggregate_many(table, model, judgment_columns=JUDGES, quiet=True)
    renamed = table.rename(columns={name: f"new_{name}" for name in JUDGES})
    with pytest.warns(UserWarning, match="The model knows the judges 'j0'.*these are 'new_j0'"):
        aggregate_many(renamed, model, judgment_columns="new_*", quiet=True)


def test_a_comparison_says_that_a_model_may_have_seen_the_labels(fitted):
    table, model = fitted
    notes = compare(table, policy_b=model, judgment_columns=JUDGES, quiet=True)["notes"]
    assert notes == ["B's accuracy holds only if its model was not fitted on these cases."]


def test_a_comparison_without_ids_says_that_it_met_only_the_equal_rows():
    a, b = (each.drop(columns="id") for each in (panel(), panel(a=[0, 0, 0])))
    assert "made from each case's content" in compare(a, b, **ABC)["notes"][0]


def test_results_that_were_cut_down_are_told_which_columns_they_lack():
    results = aggregate_many(panel(), **ABC)
    with pytest.raises(InvalidInput, match="these results lack 'kind' and 'needs_review'"):
        compare(results, results[["id", "verdict"]])


def test_a_table_with_its_results_beside_it_can_be_aggregated_again():
    results = aggregate_many(panel(), **ABC)
    both = panel().join(results[["kind", "verdict", "needs_review"]])
    assert aggregate_many(both, **ABC)["verdict"].tolist() == ["1", "0", "1"]


def test_a_pivots_own_column_names_name_its_judges():
    pivot = panel().melt("id", var_name="judge").set_index(["id", "judge"]).unstack()
    results = aggregate_many(pivot, judgment_columns=pivot.columns, quiet=True)
    assert results["verdict"].to_dict() == {1: "1", 2: "0", 3: "1"}


@pytest.mark.parametrize("dtype", [np.int64, np.float32, bool])
def test_a_reviewer_can_answer_from_a_column(dtype):
    table = panel().astype(dict.fromkeys("abc", dtype))
    truth = pd.Series([0, 0, 1], index=["1", "2", "3"], dtype=dtype)
    with warnings.catch_warnings(action="error", category=UserWarning):
        record = sign_off(table, truth.get, max_error=0.1, **ABC)
    assert list(record["verdicts"].values()) == (
        ["False", "False", "True"] if dtype is bool else ["0", "0", "1"]
    )


def test_a_reviewer_who_says_true_of_a_panel_that_says_1_is_warned_once():
    with pytest.warns(UserWarning, match="`ask` returned True") as caught:
        sign_off(panel(), lambda _: True, max_error=0.1, **ABC)
    assert len(caught) == 1


def test_a_reviewer_who_looks_up_a_number_is_told_that_ids_are_text():
    with pytest.raises(KeyError, match="is given each id as text"):
        sign_off(panel(), {1: 1, 2: 0, 3: 1}.__getitem__, max_error=0.1, **ABC)


def test_a_refusal_says_that_the_kind_was_a_guess():
    long = pd.DataFrame({"id": [1, 1], "source": ["a", "b"], "text": ["4", "5"], "score": [0.1, 0.9]})
    with pytest.raises(InvalidInput, match="If the kind of case was mistaken"):
        aggregate_many(long, quiet=True)


def test_a_policys_field_as_a_keyword_is_shown_its_place():
    with pytest.raises(TypeError, match=r"policy=\{'strategy': 'unanimous'\}"):
        aggregate_many(panel(), strategy="unanimous", **ABC)


def test_a_key_from_a_variable_that_is_not_set_is_no_key():
    with pytest.raises(ValueError, match="that is no API key"):
        Desk("http://desk.example.org", None)


def test_a_list_of_votes_that_was_counted_as_one_label_is_warned_of():
    table = pd.DataFrame({"id": [1], "label": [["ok", "ok", "bad"]]})
    with pytest.warns(UserWarning, match=r"one label.*judgment_columns=\['label'\]"):
        aggregate_many(table, kind="item", quiet=True)
    assert aggregate_many(table, kind="item", judgment_columns=["label"], quiet=True)["verdict"].tolist() == [
        "ok"
    ]


def test_a_policy_in_the_wrong_place_of_a_comparison_is_pointed_out():
    with pytest.raises(InvalidInput, match="give policy and policy_b"):
        compare(panel(), {"strategy": "unanimous"}, **ABC)
    results = aggregate_many(panel(), **ABC)
    with pytest.warns(UserWarning, match="the policy was not used"):
        compare(results, results, {"strategy": "unanimous"})


def test_rates_are_by_one_column():
    with pytest.raises(InvalidInput, match="by: should be one name"):
        rates(panel(model="small"), by=["model", "id"], **ABC)


def test_the_commands_say_that_true_is_not_1(tmp_path):
    panel(gold=[True, False, True]).to_csv(path := tmp_path / "panel.csv", index=False)
    _, said = run("compare", path, "--judgment-columns", "a,b,c", "--strategy-b", "unanimous")
    assert "all count as different" in said


@pytest.mark.parametrize(
    "command", [["aggregate"], ["import_cases", "--project", "new"]], ids=lambda each: each[0]
)
def test_a_file_whose_judges_write_true_and_1_gets_a_caution(db, tmp_path, command):
    said = []
    for votes in ([0, 0, 1], [False, False, True]):
        panel(c=votes).to_csv(path := tmp_path / "panel.csv", index=False)
        dry = ["--dry-run"] * (len(command) > 1)
        said.append(run(*command, *dry, path, "--judgment-columns", "a,b,c")[1])
    assert ["'0', '1', 'False' and 'True' all count as different" in each for each in said] == [False, True]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"judge": list("abc")}, ("item", "True")),
        ({"judge": list("abc"), "claim": "It rained."}, ("claim", "REFUTED")),
        ({"judge": list("abc"), "label": ["true", "supports", "false"]}, ("claim", "REFUTED")),
        ({"source": list("abc")}, ("claim", "REFUTED")),
    ],
)
def test_judges_who_say_true_or_false_are_a_panel_unless_the_table_speaks_of_claims(columns, expected):
    votes = {"id": 1, "label": [True, True, False], "confidence": [0.4, 0.4, 0.9]}
    [result] = aggregate_many(pd.DataFrame(votes | columns), quiet=True).to_dict("records")
    assert (result["kind"], result["verdict"]) == expected


def test_a_reviewer_whose_label_no_judge_gave_is_warned_once():
    with pytest.warns(UserWarning, match="`ask` returned 'y'. The judges have only '0' and '1'") as caught:
        sign_off(panel(), lambda _: "y", max_error=0.1, **ABC)
    assert len(caught) == 1
    with warnings.catch_warnings(action="error"):
        sign_off(panel(), lambda _: 1.0, max_error=0.1, **ABC)
        sign_off(panel(), lambda _: 2, max_error=0.1, labels=[0, 1, 2], **ABC)


def test_a_row_that_is_taken_for_totals_is_warned_of():
    with pytest.warns(UserWarning, match="starts with 'total' was skipped"):
        assert len(aggregate_many(panel(id=["kind", "total", "rude"]), **ABC)) == 2
    long = pd.DataFrame({"id": ["kind", "Total"], "judge": ["a", None], "label": [1, 1]})
    with pytest.warns(UserWarning, match="starts with 'Total' was skipped"):
        assert len(aggregate_many(long, quiet=True)) == 1


def test_equal_rows_with_no_ids_are_the_same_cases_in_a_file_as_in_a_frame(db, tmp_path):
    table = pd.DataFrame({name: ["ok", "ok", "bad", "ok"] for name in "abc"})
    table.to_csv(path := tmp_path / "panel.csv", index=False)
    for _ in range(2):
        run("import_cases", path, "--project", "new", "--judgment-columns", "a,b,c")
    results = aggregate_many(table, **ABC)
    assert len(set(results["id"])) == 4
    assert set(Case.objects.values_list("external_id", "verdict")) == set(
        zip(results["id"], results["verdict"], strict=True)
    )


def test_saved_results_are_compared_as_results_or_refused(tmp_path):
    results = aggregate_many(panel(gold=[1, 0, 0]).set_index("id").astype(bool), **ABC)
    results.to_csv(table := tmp_path / "results.csv", index=False)
    results.to_json(lines := tmp_path / "results.jsonl", orient="records", lines=True)
    expected = compare(results, results)

    assert compare(pd.read_csv(table), results) == expected
    assert json.loads(run("compare", lines, lines, "--json")[0]) == expected
    with pytest.raises(CommandError, match=r"a table of results.*save them as JSON Lines"):
        run("compare", table, table)
