import pytest

from aggregation import aggregate
from tests.aggregation.builders import edited, question

OWED, OWES = {"text": "She is owed 18 dollars."}, {"text": "She owes 18 dollars."}
SIX_FLAGS = ["conflict", "tie", "low_confidence", "thin_evidence", "undecided", "synthetic_segment"]


@pytest.mark.parametrize("strategy", ["majority_vote", "best_of_n", "weighted_vote", "ensemble", "bayesian"])
def test_an_answer_picked_from_different_sentences_goes_to_review(strategy):
    result = question(OWED | {"score": 0.9}, OWES | {"score": 0.8}, strategy=strategy)

    assert (result["verdict"], result["review_reasons"]) == ("18", ["guessed"])
    assert "No candidate stated this answer" in result["explanation"]


@pytest.mark.parametrize(
    "stating", [{"text": "Answer: 18"}, {"answer": "18"}, {"text": "9 * 2\n**$18**"}, {"text": "Thus: 18"}]
)
def test_one_candidate_that_states_the_answer_is_enough(stating):
    assert question(OWED, OWES, stating)["flags"] == []


def test_stating_another_answer_does_not_vouch_for_the_verdict():
    assert question(OWED, OWES, OWES, {"text": "Answer: 9"})["flags"] == ["guessed"]


def test_a_candidate_that_was_left_out_vouches_for_nothing():
    case = {"candidates": [OWED, OWES, {"text": "Answer: 18", "key": "stated"}]}
    assert edited(case, left_out={"stated": ""})["flags"] == ["guessed"]


@pytest.mark.parametrize(
    "texts",
    [
        ("9 * 2.\nShe owes 18 dollars.", "6 * 3.\n**she owes 18  dollars**"),
        ("Paris", "It lies north.\nparis."),
    ],
)
def test_the_same_sentence_is_no_guess(texts):
    assert question(*({"text": text} for text in texts))["flags"] == []


def test_choosing_among_the_numbers_of_a_marked_sentence_is_a_guess():
    saving = [{"text": f"Answer: She saves $640 in {weeks} weeks."} for weeks in (2, 3)]
    assert question(*saving)["flags"] == ["guessed"]
    assert (
        question({"text": "Answer: She saves $640."}, {"text": "Answer: She is left with $640."})["flags"]
        == []
    )


def test_quotations_from_different_sentences_are_a_guess():
    assert question({"text": 'It is "Lisbon".'}, {"text": 'It cannot be "Lisbon".'})["flags"] == ["guessed"]


def test_answers_that_an_analyst_merged_are_no_guess():
    case = {"candidates": [{"text": "Holland"}, {"text": "The Netherlands"}]}
    assert edited(case, merged={"Holland": "The Netherlands"})["flags"] == []


def test_a_policy_that_lists_only_the_other_flags_has_the_guard():
    assert aggregate({"candidates": [OWED, OWES]}, {"review_flags": SIX_FLAGS})["review_reasons"] == [
        "guessed"
    ]


@pytest.mark.parametrize(
    ("one", "other", "units"),
    [
        ("Answer: 3 hours", "It takes \\boxed{3} minutes.", "hours and minutes"),
        ("Answer: 50 cents", "The answer is $50.", "cents and dollars"),
        ("Answer: 5 km", "\\boxed{5 \\text{ m}}", "kilometres and metres"),
        ("Answer: 30 degrees Celsius", "Answer: 30°F", "celsius and fahrenheit"),
        ("Answer: 18 dollars", "Answer: $18 a day", None),
        ("Answer: 50 cents", "The answer is $50$.", None),
        ("Answer: 2 hrs", "Answer: 2 hours", None),
        ("Answer: 9 cups", "Answer: 9 days", None),
    ],
)
def test_one_number_in_units_that_clash_goes_to_review(one, other, units):
    result = question({"text": one}, {"text": other})

    assert (len(result["breakdown"]), result["review_reasons"]) == (1, ["guessed"] * bool(units))
    assert (f"this number in {units}" in result["explanation"]) == bool(units)


def test_given_answers_have_units_too():
    assert question({"answer": "3 hours"}, {"answer": "3 days"})["flags"] == ["guessed"]
