import pytest

from aggregation import aggregate
from aggregation.wording import quoted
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
    assert question({"text": "Answer: She saves $640."}, {"text": "Answer: Mina saves $640."})["flags"] == []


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
    ("one", "other", "said"),
    [
        ("Answer: 3 hours", "It takes \\boxed{3} minutes.", ("hours", "minutes")),
        ("Answer: 50 cents", "The answer is $50.", ("cents", "dollars")),
        ("Answer: 5 km", "\\boxed{5 \\text{ m}}", ("kilometres", "metres")),
        ("Answer: 30 degrees Celsius", "Answer: 30°F", ("celsius", "fahrenheit")),
        ("Answer: 5 GB", "Answer: 5 MB", ("GB", "MB")),
        ("Answer: 40 kJ", "Answer: 40 J", ("kJ", "J")),
        ("Answer: 60 mph", "Answer: 60 km/h", ("mph", "kilometres hours")),
        ("Answer: $5 per day", "Answer: $5 per week", ("day", "week")),
        ("\\boxed{5\\text{ cm}}", "\\boxed{5\\text{ cm}^2}", ("centimetres", "cm^2")),
        ('{"answer": 5, "unit": "kg"}', '{"answer": 5, "unit": "g"}', ("kilograms", "grams")),
        ("Answer: 17 is prime", "Answer: 17 is composite", ("prime", "composite")),
        ("Answer: Alice, by 3 points", "Answer: Bob, by 3 points", ("Alice", "Bob")),
        ("Answer: She owes $640.", "Answer: She saves $640.", ("owes", "saves")),
        ("Answer: 17 (prime)", "Answer: 17, composite", ("prime", "composite")),
        ("Answer: 5°", "Answer: 5 radians", ("degrees", "radians")),
        ("Answer: 5 in", "Answer: 5 cm", ("inches", "centimetres")),
        ("Answer: 20% higher", "Answer: 20% lower", ("higher", "lower")),
        ("Answer: 5 degrees above zero", "Answer: 5 degrees below zero", ("above", "below")),
        ("Answer: 2 butanol", "Answer: 2 propanol", ("butanol", "propanol")),
        ("Answer: A. Lincoln", "Answer: A. Johnson", ("Lincoln", "Johnson")),
        ("x = 3\ny = 8", "x = 5\ny = 8", ("x = 3", "x = 5")),
        ("Answer:\nx = 3\ny = 8", "Answer:\nx = 5\ny = 8", ()),
        ("Answer:\nx = 3\ny = 8", "Answer:\nx = 3\ny = 9", ("y = 8", "y = 9")),
        ("Answer: x = 3\ny = 8", "Answer: x = 3\ny = 9", ("y = 8", "y = 9")),
        ("Least: \\boxed{1}. Most: \\boxed{9}", "Least: \\boxed{2}. Most: \\boxed{9}", ("1", "2")),
        ("Minimum: \\boxed{1}\nMaximum: \\boxed{9}", "Minimum: \\boxed{2}\nMaximum: \\boxed{9}", ()),
        ("Verdict: safe\nConfidence: 0.9", "Verdict: unsafe\nConfidence: 0.9", ("Verdict: safe",)),
        ("Verdict: safe\n0.9", "Verdict: unsafe\n0.9", ("Verdict: safe",)),
        ("Answer: (B) zinc as well as (D) tin", "Answer: (B) zinc as well as (C) neon", ()),
    ],
)
def test_candidates_that_differ_beside_their_answer_go_to_review(one, other, said):
    result = question({"text": one}, {"text": other})

    assert len(result["breakdown"]) == 2 or result["review_reasons"] == ["guessed"]
    assert all(quoted(words) in result["explanation"] for words in said)
    assert question({"text": other}, {"text": one})["flags"] == result["flags"]


def test_a_bare_number_does_not_settle_which_unit_is_meant():
    assert question({"answer": "5 GB"}, {"answer": "5"}, {"answer": "5 MB"})["flags"] == ["guessed"]


@pytest.mark.parametrize(
    "texts",
    [
        ("Answer: 18 dollars", "Answer: $18", "Answer: 18"),
        ("Answer: 18 dollars", "Answer: $18 a day", "Answer: 18 USD per day"),
        ("Answer: 50 cents", "The answer is $50$."),
        ("Answer: 2 hrs", "Answer: 2 hours", "It takes \\boxed{2} hours to get there."),
        ("Answer: 30°C", "Answer: 30 degrees", "Answer: 30 degrees Celsius"),
        ("Answer: 18 eggs", "Answer: 18 fresh eggs", "Answer: 18 eggs, since 9 hens lay two each"),
        ("So she makes \\boxed{18} every day.", "She earns \\boxed{18} at the market."),
        ("Answer: She saves $640.", "Answer: She is left with $640.", "Answer: 640"),
        ("Answer: B. Lisbon", "Answer: (B) lisbon", "Answer: B", "Answer: B, because it lies on the Tagus"),
        ("Answer: B is correct", "Answer: B. Lisbon", "Answer: B seems right"),
        ("Answer: B\nConfidence: 0.9", "Answer: B\nConfidence: 0.7"),
        ("Reason: it is polite\nVerdict: safe", "Reason: no threats\nVerdict: safe"),
        ("Add them up.\nSo she has 18 eggs.", "Double the nine.\nSo she has 18 eggs."),
        ("It is on the Seine.\nParis", "It lies north.\nParis"),
        ("a = 2\nb = 9\nAnswer: 18", "a = 3\nb = 6\nAnswer: 18"),
        ("The answer is 15.\nWait, let me check: 3 * 5 = 15.", "Answer: 15"),
        ("Wait, that is wrong. Recounting gives 16.\nAnswer: 16", "Answer: 16"),
        ("Answer: 15\n\nQuestion: And twice that?\nWait, it is 30.", "Answer: 15"),
        ("Answer: B\nSome pick C, which is wrong.", "Answer: B"),
    ],
)
def test_saying_less_or_reasoning_differently_is_no_guess(texts):
    result = question(*({"text": text} for text in texts))
    assert (len(result["breakdown"]), result["flags"]) == (1, [])


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("The capital is {}.\nI am fairly sure of this.", "Sydney", "Canberra"),
        ("I get {} marbles.\nChecked in 2 ways.", 14, 19),
        ("The review is {}.\nConfidence: 90", "positive", "negative"),
    ],
)
def test_a_shared_last_line_under_different_prose_is_a_guess(text, one, other):
    result = question({"text": text.format(one)}, {"text": text.format(other)})

    assert result["review_reasons"] == ["guessed"]
    assert "a last line that they share" in result["explanation"]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("The answer is 15.\n\nWait, that is wrong. Recounting gives 16.", "15"),
        ("Answer: 2, which is wrong, so 5", "2"),
        ("Answer: 4. Wait, I slipped, it is 6.", "4"),
        ("Answer: B\nActually, C fits better.", "B"),
        ("Answer: Sydney\nOops, I mean Canberra.", "Sydney"),
        ("Answer: 15\nHmm, that's not right. It is 16.", "15"),
        ("Answer: <s>12</s> 15", "12"),
    ],
)
def test_an_answer_that_is_taken_back_goes_to_review(text, answer):
    result = question({"text": text}, {"text": f"Answer: {answer}"})

    assert (result["verdict"], result["review_reasons"]) == (answer, ["guessed"])
    assert "take it back" in result["explanation"]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Answer: D\nExplanation: someone who forgets friction thinks the answer is A.", "D"),
        ("Answer: 12\nCheck result: 36", "12"),
        ("Answer: 12\nNow I think the answer is 13.", "13"),
        ("Result: 12\nFinal result: 36", "36"),
    ],
)
def test_only_a_candidates_own_later_answer_replaces_its_first(text, answer):
    assert question({"text": text})["verdict"] == answer


def test_given_answers_have_units_too():
    assert question({"answer": "3 hours"}, {"answer": "3 days"})["flags"] == ["guessed"]
