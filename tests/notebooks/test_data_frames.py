import gc
import json
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import polars as pl
import pytest
from django.core.management import CommandError

from aggregation import InvalidInput, aggregate_many
from tests.learning import worlds
from tests.learning.commands import run
from tests.notebooks.frames import JUDGES, LIBRARIES, long_rows, wide_rows

FILES = Path(__file__).parents[1] / "examples" / "files"
CASES = list(worlds.items(40))


def records(frame):
    return frame.to_dicts() if isinstance(frame, pl.DataFrame) else frame.to_dict("records")


def outline(results):
    names = ("id", "verdict", "confidence", "needs_review", "flags", "explanation", "counted")
    return [[None if each[name] != each[name] else each[name] for name in names] for each in results]


@pytest.mark.parametrize("frame", LIBRARIES)
@pytest.mark.parametrize(
    ("rows", "options"), [(wide_rows, {"judgment_columns": JUDGES}), (long_rows, {}), (list, {})]
)
def test_a_data_frame_gives_one_of_its_library_with_the_results_of_its_cases(frame, rows, options):
    found = aggregate_many(frame(rows(CASES)), **options)

    assert type(found) is frame
    for row, result in zip(records(found), aggregate_many(CASES), strict=True):
        assert {name: row[name] for name in result if name != "probability"} == {
            name: value for name, value in result.items() if name != "probability"
        }
    assert gc.isenabled()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
@pytest.mark.parametrize("path", sorted(FILES.glob("*.csv")), ids=lambda path: path.stem)
def test_a_data_frame_is_read_or_refused_as_its_file_is(read, path):
    try:
        expected = outline(map(json.loads, run("aggregate", path)[0].splitlines()))
    except CommandError:
        with pytest.raises(InvalidInput):
            aggregate_many(read(path))
    else:
        assert outline(records(aggregate_many(read(path)))) == expected


def test_votes_that_repeat_are_read_as_if_each_were_new(tmp_path):
    chance = Random(0)
    rows = [
        {
            "id": f"i{chance.randrange(60)}",
            "judge": chance.choice(["a", "b", "c", "7", "d", "e", None]),
            "label": chance.choice(["yes", "Yes", "no"]),
            "confidence": chance.choice([None, None, 0.5]),
        }
        for _ in range(200)
    ]
    frame = pd.DataFrame(rows)

    one_by_one = [records(aggregate_many(part))[0] for _, part in frame.groupby("id", sort=False)]

    assert outline(records(aggregate_many(frame))) == outline(one_by_one)


def test_results_line_up_with_the_rows_of_a_wide_frame_though_one_has_no_votes(capsys):
    frame = pd.DataFrame({"a": [1, None, 1, 0], "b": [1, None, 1, 0]}, index=[10, 20, 30, 40])

    frame["verdict"] = (found := aggregate_many(frame, judgment_columns=frame.columns))["verdict"]

    assert frame["verdict"].fillna("none").tolist() == ["1", "none", "1", "0"]
    assert found["id"].is_unique
    assert "1 empty row was skipped." in capsys.readouterr().err


def test_a_named_index_is_a_column():
    frame = pd.DataFrame({"a": ["x", "y"], "b": ["x", "y"]}, index=pd.Index(np.array([7, 8]), name="id"))

    found = aggregate_many(frame, judgment_columns="a,b", quiet=True)

    assert found["id"].to_dict() == {7: "7", 8: "8"}


@pytest.mark.parametrize("kind", ["Int64", "float32", "category", "string", "object"])
def test_a_columns_type_does_not_change_its_labels(kind):
    frame = pd.DataFrame({"a": [2, None], "b": [2, 3]}, dtype="Int64").astype(kind)

    found = aggregate_many(frame, judgment_columns=["a", "b"], labels=np.arange(4))

    assert (found["verdict"].tolist(), found["counted"].tolist()) == (["2", "3"], [2, 1])


@pytest.mark.parametrize(
    "narrow",
    [
        lambda rows: pd.DataFrame(rows).astype({"score": "float32"}),
        lambda rows: pl.DataFrame(rows).cast({"score": pl.Float32}),
    ],
)
def test_a_narrow_float_is_the_number_that_it_shows(narrow):
    found = aggregate_many(narrow({"id": ["v"], "index": [0], "score": [0.92]}))

    assert records(found)[0]["confidence"] == 0.92


@pytest.mark.parametrize("frame", LIBRARIES)
def test_a_column_of_lists_of_strings_holds_candidates(frame):
    found = aggregate_many(
        frame({"question": ["6 × 7?"], "gold": [42], "candidates": [["41", "42", "Answer: 42"]]})
    )

    assert [(each["text"], each["verdict"], each["correct"]) for each in records(found)] == [
        ("6 × 7?", "42", True)
    ]


def test_errors_name_the_row_and_the_column_and_advise_in_python():
    frame = pd.DataFrame({"id": [1, 1, 2], "label": ["real", "fake", "line 9"], "confidence": [0.3, 7, 0.2]})

    with pytest.raises(InvalidInput) as raised:
        aggregate_many(frame)

    first, second = map(str, raised.value.problems)
    assert first.startswith("case '1', row 1, confidence:")
    assert first.endswith("set the scale argument to 100")
    assert second.endswith("not 'line 9'")


def test_a_wide_frame_is_never_guessed_at_but_the_advice_can_be_pasted():
    frame = pd.DataFrame(wide_rows(CASES))

    with pytest.raises(InvalidInput) as raised:
        aggregate_many(frame)

    advice = str(raised.value).partition("pass ")[2].removesuffix(".")
    assert len(eval(f"aggregate_many(frame, {advice})")) == len(CASES)


def test_a_likely_misreading_is_a_warning_even_when_quiet():
    frame = pd.DataFrame({"id": ["v"], "index": [0], "p_real": [0.9]})

    with pytest.warns(UserWarning, match="its votes are reversed: pass columns={'p_real': 'real_score'}"):
        aggregate_many(frame, columns={"p_real": "score"}, quiet=True)


@pytest.mark.parametrize(
    ("given", "told"),
    [(pd.DataFrame(), "no rows"), (pl.LazyFrame({"id": [1]}), "collect"), ({"id": 1}, "give a list")],
)
def test_what_holds_no_cases_is_refused(given, told):
    with pytest.raises(InvalidInput, match=told):
        aggregate_many(given)


def test_each_library_works_without_the_other_and_without_django():
    script = """
import sys
sys.modules.update(dict.fromkeys(["django", "pyarrow", sys.argv[2]]))
import aggregation, verdicts.client
frame = __import__(sys.argv[1]).DataFrame({"a": ["x"], "b": ["x"]})
print(list(aggregation.aggregate_many(frame, judgment_columns="*")["verdict"]))
"""
    for pair in (("pandas", "polars"), ("polars", "pandas")):
        done = subprocess.run(
            [sys.executable, "-c", script, *pair], cwd=FILES.parents[2], capture_output=True, text=True
        )
        assert done.stdout == "['x']\n", done.stderr


@pytest.mark.filterwarnings("error")
def test_columns_that_were_understood_are_not_said_to_look_like_judges():
    rows = [
        {
            "id": n // 3,
            "claim": f"Bridge {n // 3} opened in 1932.",
            "evidence": f"Report {n} gives the year in which it was opened.",
            "label": ["entailment", "neutral"][n % 2],
        }
        for n in range(90)
    ]

    assert len(aggregate_many(pd.DataFrame(rows))) == 30
