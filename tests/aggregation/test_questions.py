from math import exp

import pytest

from aggregation import aggregate
from tests.aggregation.builders import question, reasons, says, shares

CUT_OFF = {"text": "First we take 12 and", "finish_reason": "length"}


def test_the_breakdown_has_each_answer_with_its_candidates_largest_first():
    result = question(says("3"), says("5"), says("5.0"), says("4"))

    assert result["breakdown"] == [
        {"label": "5", "count": 2, "share": 0.5, "keys": ["1", "2"]},
        {"label": "3", "count": 1, "share": 0.25, "keys": ["0"]},
        {"label": "4", "count": 1, "share": 0.25, "keys": ["3"]},
    ]
    assert (result["winner"], result["has_conflict"]) == ("1", False)


def test_unreadable_candidates_lower_the_confidence_but_not_the_share_or_agreement():
    result = question(says("3"), says("3"), {"text": ""}, CUT_OFF)

    assert (result["confidence"], result["agreement"], shares(result)) == (0.5, 1, {"3": 1})
    assert reasons(result) == {"2": "no_answer", "3": "cut_off"}


def test_a_cut_off_candidate_votes_if_it_had_stated_its_answer():
    assert question({"text": "Answer: 3\nTo check, we", "finish_reason": "length"})["verdict"] == "3"


def test_the_result_names_the_answer_type_that_was_used():
    assert aggregate({"candidates": [says("B")], "answer_type": "choice"})["answer_type"] == "choice"
    assert question(says("12"), says("13"))["answer_type"] == "number"


def test_uncertain_is_an_answer_like_any_other():
    result = question(says("UNCERTAIN"), says("UNCERTAIN"))

    assert (result["verdict"], result["flags"]) == ("UNCERTAIN", [])


def test_gold_is_read_like_an_answer():
    assert aggregate({"candidates": [says("1234.5")], "gold": "$1,234.50"})["correct"]
    assert aggregate({"candidates": [says("25%")], "gold": 25})["correct"]


@pytest.mark.parametrize("strategy", ["majority_vote", "best_of_n", "weighted_vote", "ensemble"])
def test_no_readable_answer_is_an_error_that_goes_to_review(strategy):
    result = question({"text": " ", "score": 0.9}, CUT_OFF, strategy=strategy)

    assert (result["verdict"], result["winner"], result["error"]) == (None, None, "no_answers")
    assert (result["confidence"], result["needs_review"]) == (0, True)


@pytest.mark.parametrize("strategy", ["best_of_n", "weighted_vote"])
def test_candidates_without_a_score_take_no_part(strategy):
    result = question(says("1"), says("1"), says("2", 0.6), says("2"), strategy=strategy)

    assert (result["verdict"], result["winner"], result["counted"]) == ("2", "2", 1)
    assert reasons(result) == dict.fromkeys("013", "no_score")
    assert result["breakdown"] == [{"label": "2", "count": 1, "share": 1, "keys": ["2"]}]
    assert question(says("1"), says("2"), strategy=strategy)["error"] == "no_scores"


def test_best_of_n_names_the_best_scored_candidate_and_uses_its_spelling():
    result = question(says("paris", 0.2), says("Paris", 0.9), says("Rome", 0.5), strategy="best_of_n")

    assert (result["verdict"], result["winner"], result["confidence"]) == ("Paris", "1", 0.9)
    assert shares(result) == {"Paris": pytest.approx(2 / 3), "Rome": pytest.approx(1 / 3)}


def test_best_of_n_passes_over_a_top_score_without_an_answer():
    assert question({"text": "", "score": 1}, says("2", 0.6), strategy="best_of_n")["verdict"] == "2"


def test_a_shared_top_score_is_a_tie_only_between_different_answers():
    assert (
        "tie" not in question(says("1", 0.9), says("1", 0.9), says("2", 0.1), strategy="best_of_n")["flags"]
    )
    assert (
        "tie" in question(says("1", 0.9, tokens=9), says("2", 0.9, tokens=5), strategy="best_of_n")["flags"]
    )


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [
        ({}, {}, "0"),
        ({"tokens": 0}, {}, "1"),
        ({"tokens": 9, "created_at": "2020-01-01"}, {"tokens": 8, "created_at": "2021-01-01"}, "1"),
        ({"created_at": "2021-01-01"}, {"created_at": "2020-01-01"}, "1"),
        ({}, {"created_at": "2020-01-01"}, "1"),
    ],
)
def test_equal_scores_go_to_fewer_tokens_then_the_earlier_then_the_first(first, second, winner):
    assert (
        question(says("1", 0.9, **first), says("2", 0.9, **second), strategy="best_of_n")["winner"] == winner
    )


def test_any_raw_reward_in_the_case_makes_the_confidence_null_but_not_low():
    result = question(says("1", 0.2), says("1", 0.1), {"text": "", "score": -3}, strategy="best_of_n")

    assert (result["verdict"], result["confidence"], result["flags"]) == ("1", None, [])


def test_raw_rewards_all_go_through_a_logistic_before_they_are_added():
    result = question(says("1", 0), says("2", 2), strategy="weighted_vote")

    squashed = 1 / (1 + exp(-2))
    assert (result["verdict"], result["confidence"]) == ("2", pytest.approx(squashed / (squashed + 0.5)))


def test_extreme_rewards_do_not_overflow():
    assert question(says("1", -1e308), says("2", 1e308), strategy="weighted_vote")["confidence"] == 1


def test_a_weighted_tie_goes_to_the_first_answer_whatever_the_float_noise():
    result = question(says("1", 0.3), says("2", 0.1), says("2", 0.2), strategy="weighted_vote")

    assert (result["verdict"], result["breakdown"][0]["label"]) == ("1", "1")
    assert "tie" in result["flags"]


def test_scores_that_are_all_zero_give_no_answer_and_no_tie():
    result = question(says("1", 0), says("2", 0), strategy="weighted_vote")

    assert (result["verdict"], result["flags"]) == (None, ["low_confidence", "undecided"])


def test_ensemble_weights_are_scaled_and_its_shares_are_of_votes():
    members = {"best_of_n": 3, "majority_vote": 1}
    result = question(says("1", 0.1), says("1", 0.2), says("2", 0.9), strategy="ensemble", ensemble=members)

    assert (result["verdict"], result["confidence"], result["confidence_basis"]) == (
        "2",
        0.75,
        "member_weight",
    )
    assert shares(result) == {"1": pytest.approx(2 / 3), "2": pytest.approx(1 / 3)}
    assert result["members"] == [
        {"strategy": "majority_vote", "weight": 0.25, "answer": "1", "error": None},
        {"strategy": "best_of_n", "weight": 0.75, "answer": "2", "error": None},
    ]


def test_an_ensemble_names_the_first_candidate_with_the_winning_answer():
    assert question(says("1", 0.1), says("1", 0.9), strategy="ensemble")["winner"] == "0"


def test_an_ensemble_tie_goes_to_the_answer_that_appears_first_not_to_the_first_member():
    assert question(says("1", 0.9), says("2", 0.1), says("2", 0.1), strategy="ensemble")["verdict"] == "1"


def test_a_failed_member_is_reported_and_the_rest_go_on():
    result = question(says("1"), says("1"), strategy="ensemble")

    assert (result["verdict"], result["confidence"], result["error"]) == ("1", 0.5, None)
    assert result["members"][1] == {
        "strategy": "best_of_n",
        "weight": 0.5,
        "answer": None,
        "error": "no_scores",
    }


def test_an_ensemble_whose_members_all_fail_has_their_error():
    result = question(says("1"), strategy="ensemble", ensemble={"majority_vote": 0, "best_of_n": 1})

    assert (result["verdict"], result["error"]) == (None, "no_scores")
