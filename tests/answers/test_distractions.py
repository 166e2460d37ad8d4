"""The answer is found among numbers, options and markers that are not it."""

import pytest

from tests.aggregation.builders import question
from tests.answers.helpers import distinct, spelling, spellings


@pytest.mark.parametrize(
    "text",
    [
        "So he saves $96 over 12 months.",
        "Thus she reads 96 pages in the 3 days.",
        "So Ann has 96 apples after giving away 3.",
        "She has 96 left on day 3.",
        "So she has $96 at the end of 2 weeks.",
        "Answer: Mina earns $96 in 2 weeks.",
        "Answer:\n8 trays hold 12 buns each.\n\nThere are 96 buns.",
        "Answer:\nThe 8 rows hold **96** seats.\nEach has 12.",
        "\\boxed{90}. On second thought, \\boxed{96}.",
        "Since 4 were given away, the number given back is 100 - 4 = 96.",
        "We add the 2 parts (80 + 16 = 96 seats).",
        "The rows add up to 96 seats after 2 days.",
        "He now lifts a 96-pound weight.",
        "Correct the count of 90 by 6.\nThere are 96.",
        "So the 42 kg bag will last for 96 days.",
        "They pay $96 for 8 tickets.",
        "The town had 96 houses in 1990.",
        "He spent $96 on 3 May 2020.",
        "So there are 96 seats, because 8 rows hold 12.",
        "The total is 96 (8 × 12).",
        "Since 8 rows hold 12, there are 96.",
        "There are 8 rows, and since each holds 12, there are 96.",
        "Doubling 48 results in 96 seats.",
        "She sells 8 tickets for $96.",
        "After 3 days, 96 are left.",
        "He has 8*12=<<8*12=96>>96 left.",
        "That is $<<48+48=96.00>>96.00 in all.",
        "Answer: <<8*12=96>>96",
        "Answer: 96\nHad there been 9 rows, the answer would be 108.",
        "The answer is 96.\nNote that if we count the aisle, the answer is 100.",
        "\\boxed{96}\nThe answer would be 108 if there were 9 rows.",
        "Answer: 96\nOne might think the answer is 20.",
        "If we multiply, the answer is 96.",
        "**Answer:**\n\nEach of the 8 rows has 12 seats.\n8 * 12 = 96",
        "### Answer\nThere are 8 rows.\nEach has 12 seats.\nTherefore, there are 96 seats.",
        "Answer: 8 rows hold 12 seats each.\nIn total, there are 96.",
        "Answer:\n8 * 10 = 80\n80 + 16 = 96",
        "Answer:\nThe hall has 96 seats.\nEach of 8 rows has 12.",
        "Answer: 96 seats in the hall\nSo 4 of the 100 guests must stand.",
        "analysisThe answer is 90? Check.assistantfinalThere are 96 seats.",
        "◁think▷Answer: 90◁/think▷96",
        "<seed:think>Answer: 90</seed:think>96",
        "<|START_THINKING|>Answer: 90<|END_THINKING|>96",
        "Answer: 90\n[BEGIN FINAL RESPONSE]\n96\n[END FINAL RESPONSE]",
        "Thinking...\nThe answer is 90.\n...done thinking.\n\n96",
        "<|begin_of_box|>96<|end_of_box|> seats in 8 rows of 12",
        "The answer is <|begin_of_box|>\\boxed{96}<|end_of_box|>, from 8 rows.",
        "Rows: \\boxed{8}, so the seats are \\boxed{96}.",
        "First \\boxed{8}.\n\nThen \\boxed{96}.",
        "96 seats\n\nQ: And in 2 halls?\nA: 192",
        "1.\n  Read it.\n2.\n  Question: how many?\n3.\n  Answer: 96",
        "**1.**\nQuestion: how many?\n**2.**\nAnswer: 96",
        "Answer:\n1.\n  Count the rows.\n2.\n  There are 96.",
        "Solution\nQuestion: how many seats?\nAnswer: 96",
        "Yes, I can help with that.\nThere are 96 seats.",
        "No, wait, there are 96 seats.",
    ],
)
def test_the_number_is_found(text):
    assert spellings(text, "Answer: 96") == ["96", "96"]


@pytest.mark.parametrize(
    "text",
    [
        "The answer is (D).\nOtherwise the answer would be (A).",
        "\\boxed{D}\n\n(If friction were ignored, the correct option would be B.)",
        "Answer: (A) is incorrect, so (D).",
        "The answer is: B can be eliminated, leaving option D.",
        "Answer: Option C is wrong; D is correct.",
        "Answer: Not A, but D",
        "A is ruled out, which leaves D.",
        "Answer: D is false",
        "Answer: D is not a mammal",
        "Answer: A and B are ruled out, leaving D",
        "Answer: D\nA common wrong answer is A.",
        "Answer: D\nFor an ideal gas, the answer would be A.",
        "选D",
        "因此，D选项正确。",
        "所以选D项。",
        "因此，正确选项是 **D**。",
        "答案应为（D）",
        "本题应选择D，因为A不成立。",
        "答案选D。不应选A。",
    ],
)
def test_the_option_is_found(text):
    assert spellings(text, "Answer: D") == ["D", "D"]


def test_an_option_that_is_only_ruled_out_gets_no_vote():
    assert spelling("Answer: A is ruled out", "choice") is None


def test_thinking_that_never_ends_has_no_answer():
    assert spelling("analysisWe need to count. Maybe the answer is 10.") is None


@pytest.mark.parametrize(
    "first", ["New York", "blue whale", "It lies north.\nOslo.", "The capital is Oslo.", "No, it does not."]
)
def test_a_question_that_follows_a_plain_answer_is_invented(first):
    assert spelling(f"{first}\n\nQuestion: And of Peru?\nAnswer: Lima") == spelling(first)


@pytest.mark.parametrize(
    "text",
    [
        "No, there are 3 cats and no dog.",
        "**No.** The sky is clear.",
        "no - it is a tram",
        "No, definitely not.",
        "Answer: No, it isn't.",
    ],
)
def test_a_reason_is_no_part_of_a_yes_or_no(text):
    assert distinct(text, "No") == 1


@pytest.mark.parametrize(
    "text",
    ["No one", "No solution", "No-fly zone", "No. 5", "No. 10 Downing Street", "No.\nOn reflection, yes."],
)
def test_not_everything_that_starts_with_no_says_no(text):
    assert distinct(text, "No, it does not fit.") == 2


def test_a_yes_that_only_comes_with_different_reasons_is_a_guess():
    assert question({"text": "Yes, it lies in France."}, {"text": "Yes, it lies in Italy."})["flags"] == [
        "guessed"
    ]
    assert question({"text": "Yes. It lies in France."}, {"text": "Yes, it lies near Lyon."})["flags"] == []
