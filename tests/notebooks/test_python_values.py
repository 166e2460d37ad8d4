from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from aggregation import BestOfN, Candidate, InvalidInput, MajorityVote, aggregate, aggregate_many


def test_numpy_values_give_the_result_that_plain_ones_do():
    plain = {
        "id": 7,
        "gold": 4,
        "candidates": [{"answer": 4, "score": 0.92, "tokens": 3}, {"answer": 2.5, "score": 0.5}],
    }
    of_numpy = {
        "id": np.int64(7),
        "gold": np.float64(4),
        "candidates": np.array(
            [
                {"answer": np.int32(4), "score": np.float32(0.92), "tokens": np.uint8(3)},
                {
                    "answer": np.float64(2.5),
                    "score": Decimal("0.5"),
                    "created_at": np.datetime64("2026-03-04", "ns"),
                },
            ]
        ),
        "metadata": {"seen": pd.Timestamp("2026-03-04"), "ok": np.True_, "row": pl.Series([1, 2])},
    }

    assert aggregate(of_numpy, {"strategy": "best_of_n"}) == aggregate(plain, {"strategy": "best_of_n"})


@pytest.mark.parametrize("missing", [float("nan"), np.float32("nan"), pd.NA, pd.NaT, None])
def test_nan_and_its_like_are_missing_values(missing):
    candidates = [{"answer": "1", "score": missing}, {"answer": "2", "score": 0.1}]

    result = aggregate({"gold": missing, "candidates": candidates}, {"strategy": "best_of_n"})

    assert (result["verdict"], result["excluded"][0]["reason"], "correct" in result) == (
        "2",
        "no_score",
        False,
    )
    assert aggregate({"votes": ["a", missing, "a"]})["counted"] == 2
    assert aggregate({"votes": [{"label": missing}, {"label": "a"}]})["excluded"][0]["reason"] == "abstained"


def test_a_missing_score_among_a_passages_scores_is_refused_since_it_could_be_the_highest():
    scores = {"entailment": np.nan, "neutral": 0.2, "contradiction": 0.1}

    with pytest.raises(InvalidInput, match=r"evidence\[0\].scores.entailment"):
        aggregate({"evidence": [{"scores": scores}]})


@pytest.mark.parametrize("bad", [np.True_, np.inf])
def test_a_boolean_or_infinity_is_still_no_score(bad):
    with pytest.raises(InvalidInput, match=r"frames\[0\].score"):
        aggregate({"frames": [{"score": bad}]})


def test_a_plain_string_is_a_candidate():
    strings = ["So the answer is 42.", "42", "41"]
    spelled_out = aggregate({"candidates": [{"text": each} for each in strings]})

    assert aggregate({"candidates": strings}) == aggregate(strings) == spelled_out
    assert MajorityVote().aggregate(strings).answer == "42"
    assert (
        BestOfN().aggregate([Candidate("1", score=np.nan), Candidate("2", score=np.float32(0.3))]).answer
        == "2"
    )


def test_the_callers_case_is_left_as_it_was():
    case = {"candidates": ["42", np.nan]}

    aggregate(case)

    assert case == {"candidates": ["42", np.nan]}


def test_metadata_that_holds_itself_is_refused():
    metadata = {}
    metadata["self"] = metadata

    with pytest.raises(InvalidInput, match="nested too deep"):
        aggregate({"candidates": ["1"], "metadata": metadata})


@pytest.mark.parametrize(
    "many", [[{"candidates": ["1"]}], pd.DataFrame({"id": [1]}), pl.DataFrame({"id": [1]})]
)
def test_many_cases_are_pointed_to_aggregate_many(many):
    with pytest.raises(InvalidInput, match="use aggregate_many"):
        aggregate(many)


def test_a_list_gives_a_list_in_order_whatever_its_kinds_and_repeats():
    cases = [{"candidates": ["1"]}, {"frames": [{"score": 0.9}]}, {"candidates": ["1"]}]

    assert aggregate_many(iter(cases)) == list(map(aggregate, cases))
    assert aggregate_many([]) == []


def test_every_bad_case_of_a_list_is_named():
    cases = [{"candidates": ["1"]}, {"id": "v", "frames": [{"score": 2}]}, 5]

    with pytest.raises(InvalidInput) as raised:
        aggregate_many(cases)

    assert [(each.case, each.path) for each in raised.value.problems] == [
        ("v", "[1].frames[0].score"),
        (None, "[2]"),
    ]


def test_an_option_that_would_do_nothing_is_refused():
    with pytest.raises(InvalidInput, match="judgment_columns: is for the columns of a DataFrame"):
        aggregate_many([{"candidates": ["1"]}], judgment_columns=["a"])
    with pytest.raises(TypeError, match="'judgement_columns' is not an argument"):
        aggregate_many([], judgement_columns=["a"])
