import pytest

from tests.answers.helpers import keys, spelling, spellings

REFUSAL = "I'm sorry, I can't help with that."


@pytest.mark.parametrize("answer_type", ["auto", "number", "math"])
@pytest.mark.parametrize(
    "text",
    [
        "#### 1. Eggs left\n16-7=9\n#### 2. Revenue\nShe makes $18.",
        "#### **2) Revenue**\nShe makes $18.",
        "**Answer:**\n\n1. She sells 9 eggs.\n2. She makes $18.",
        "Answer: 1. Eggs\n   - 9 left\n2. $18",
        "Answer:\n1. She makes $18.",
        "She makes $18.\n\nHope this helps!",
        "She makes $18.\n\nI hope that helps! 😊\nLet me know if step 2 is unclear.",
        "Hope this helps! She makes $18.",
        "I can't determine it exactly, but she makes $18.",
        "**Answer:** After 3 days, she has 18 apples.",
        "Answer: She has 18 apples after 3 days.",
        "[THINK]answer is 5[/THINK]18",
        "✅ **Answer: 18** 🎉",
        "The answer is 18 [1][2].",
        "The answer is 18.[3]",
        "The answer is 18.\n\n### Instruction:\nwhat is 2+2?\n### Response: The answer is 4",
        "### Instruction:\nWhat is 9 * 2?\n### Response: The answer is 18",
        "\\boxed{17} is wrong, and \\boxed{18} is right",
        "\\boxed{18}, \\boxed{18}",
        pytest.param("Answer: 18\n" + "\\boxed{}" * 3000, id="a loop after the answer"),
        pytest.param("\\boxed{}" * 3000 + "\nAnswer: 18", id="a loop before the answer"),
    ],
)
def test_the_answer_is_found_among_headings_lists_and_ornaments(text, answer_type):
    assert spelling(text, answer_type) == "18"


@pytest.mark.parametrize("text", ["Answer: 1. Paris", "Answer: 1\n\n1. Count them.\n2. Check.", "#### 1."])
def test_a_stated_one_is_not_a_list_number(text):
    assert spelling(text, "number") == "1"


@pytest.mark.parametrize("answer", ["R&D", "AT&T", "Q&A", "👍", "a[1]", "I 💙 NY"])
def test_text_with_symbols_stays_whole(answer):
    assert spelling(f"Answer: {answer}") == answer


@pytest.mark.parametrize("answer", ["R&D", "AT&T", "Q&A", "The largest cost is R&D"])
def test_a_letter_joined_by_an_ampersand_is_not_a_choice(answer):
    assert spellings("Answer: B", "Answer: B", f"Answer: {answer}") == ["B", "B", answer]


@pytest.mark.parametrize(
    "text",
    [
        '{"answer": null}',
        '{"answer": null, "reasoning": "need 3 more facts"}',
        'I tried 2 ways.\n{"reasoning": "maybe the answer is 3", "answer": null}',
        REFUSAL,
        "I cannot answer question 3.\nLet me know if you need anything else.",
    ],
)
def test_declining_to_answer_is_unreadable(text):
    assert spelling(text) is None


def test_in_a_text_case_the_last_line_is_the_answer_whatever_it_says():
    assert spellings("Break a leg", "It means:\nGood luck!") == ["Break a leg", "Good luck"]


@pytest.mark.parametrize("opening", ["**B**", "(B)", "B. Paris"])
def test_an_option_may_come_before_its_reason(opening):
    assert spellings("Answer: B", f"{opening}\n\nBecause Paris is the capital.") == ["B", "B"]


def test_the_first_of_several_listed_options_is_not_a_choice():
    assert spelling("A. Rome\n\nB. Paris\n\nBoth are capitals.", "choice") is None


@pytest.mark.parametrize("joint", [" and ", ", ", "$ and $", "\\), and \\(", " \\quad \\text{and} \\quad "])
def test_joined_boxes_are_one_list(joint):
    texts = [f"So \\boxed{{{first}}}{joint}\\boxed{{3}}." for first in (1, 2)]
    assert spellings(*texts) == ["1, 3", "2, 3"]


def test_a_list_is_the_same_with_a_comma_or_and():
    assert len(set(keys("1, 3", "1 and 3", "\\boxed{1} and \\boxed{3}"))) == 1


@pytest.mark.parametrize("answer_type", ["auto", "number", "math"])
@pytest.mark.parametrize(
    ("bare", "rise", "falls"),
    [
        ("10%", "10% increase", ["10% decrease", "It is a 10 percent decrease overall"]),
        ("5", "$5 profit", ["$5 loss", "5.00 dollars Loss", "a loss of $5", "He made a loss of $5"]),
    ],
)
def test_a_word_that_turns_the_sign_is_kept(bare, rise, falls, answer_type):
    plain, up, *down = keys(bare, rise, *falls, answer_type=answer_type)
    assert plain == up
    assert len(set(down)) == 1
    assert up not in down


def test_an_exclamation_mark_is_a_factorial_only_in_maths():
    excited, factorial = spellings("The answer is 5!", "\\boxed{5!}")
    assert excited == "5" != factorial


@pytest.mark.parametrize(
    "sentence", ["She has 3 pears and 18 apples", "It rose from 3 to 5", "She is done in 2 hours 30 minutes"]
)
def test_a_sentence_with_several_results_is_no_number(sentence):
    assert spelling(f"Answer: {sentence}.", "number") is None
    assert spellings("Answer: 18", f"Answer: {sentence}.") == ["18", sentence]


@pytest.mark.parametrize("reason", ["max_tokens", "MAX_TOKENS", "SAFETY"])
@pytest.mark.parametrize("text", ["6 * 7 = 42", "9 are left.\n#### 2. Revenue"])
def test_other_providers_finish_reasons_mean_cut_off(text, reason):
    assert spelling(text, finish_reason=reason) is None
