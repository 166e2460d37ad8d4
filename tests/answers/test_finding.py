import pytest

from aggregation.answers import read_answers
from aggregation.cases import Candidate
from tests.answers.helpers import spelling


@pytest.mark.parametrize(
    "text",
    [
        "ANSWER: 42",
        "**Final Answer**: 42",
        "__Answer:__ _42_",
        "*Answer: 42*",
        "### Answer\n\n**42**",
        "## Final Answer:\n\n\\[\n42\n\\]\nThat took 3 steps.",
        "The final answer is:\n$$\n42\n$$",
        "Answer:\n```text\n42\n```",
        "Answer:\n- 42",
        "The answer is 42. Let me check: 6 * 7 is right.",
        "The answer is **42** since 6 rows hold 7.",
        "The answer is 42, because 6 rows hold 7.",
        "The answer is, therefore, 42.",
        "The answer to the question is 42.",
        "It fits (so the answer is 42).",
        "Final Answer: The final answer is $42$. I hope it is correct.",
        "The final answer is $\\boxed{42}$",
        "\\[ \\text{The answer is 42} \\]",
        "\\textbf{Answer:} 42",
        "\\boxed{\\text{Answer: } 42}",
        "\\boxed{\\boxed{42}}",
        "\\boxed{41} was a slip, it is \\boxed{42}, from 6 and 7",
        "\\boxed{42}\nAgain: \\boxed{\\frac{1}{",
        "<answer>\n42\n</answer>\nThat took 3 steps.",
        "<ANSWER>42",
        "6 * 7 = 42 #### 42",
        "#### 42\nThat took 3 steps.",
        "Answer: 42\n\n#### Check 1: divide\nIt gives 6.",
        "Answer: 42\nI hope the answer is clear.",
        "Answer: 42\nIf the answer is 41, a row is short.",
        "Answer: 42\r\nThat took 3 steps.\r\n",
        "Answer: Let's think step by step.\n6 rows of 7 make 42.",
        "Answer: There are 42 seats in the hall.",
        "**Answer:** The 6 rows hold **42** seats.",
        "Answer: 6 * 7 = 42 seats? \nAnswer: 42",
        "Q: How many?\nA: 42",
        "答案是 42。",
    ],
)
def test_the_last_explicit_answer_is_taken(text):
    assert spelling(text) == "42"


@pytest.mark.parametrize(
    "text",
    [
        '{"answer": 42}',
        '{"answer":42,"steps":3}',
        '{"Answer": "42", "reasoning": "the answer is 41, or \\boxed{40}"}',
        "{'reasoning': 'it's easy', 'answer': '42'}",
        "{reasoning: 'easy', answer: 42}",
        '{"final_answer": "42"}',
        '{"answer": "42",}',
        '{"reasoning": "no comma" "answer": "42"}',
        '{"reasoning": "never closed", "answer": "42',
        '{"answer": "42\n}',
        '{"answer": "42", "steps": [{"answer": "6"}, {"answer": "7"}]}',
        '{"answer": "41"}\nSorry, corrected:\n{"answer": "42"}',
        '{"answer": "42"}\nAnswer: 41',
        '{"answer": "42"}\nThe format was {"answer": "<your answer>"}',
        '{"answer": null}\nAnswer: 42',
        '{"answer": ""}\nAnswer: 42',
        '{"answer": "\\u0034\\u0032"}',
        '{"answer": "$\\\\boxed{42}$"}',
        '{"answer": "The answer is 42."}',
        '{"answer": [42]}',
        '{"result": {"answer": 42}}',
    ],
)
def test_a_json_field_comes_first_however_it_is_malformed(text):
    assert spelling(text) == "42"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"answer": "\\frac{1}{3}"}', "1/3"),
        ('{"answer": "\\\\frac{1}{3}"}', "1/3"),
        ('{"answer": "2 \\times x"}', "2 \\times x"),
        ('{"answer": "the "big" one"}', 'the "big" one'),
        ('{"answer": "say \\"hi\\""}', 'say "hi"'),
        ('{"answer": "caf\\u00e9 \\ud83d"}', "café \ufffd"),
        ('{"answer": 1,234}', "1234"),
        ('{"answer": true}', "true"),
    ],
)
def test_json_strings_are_decoded_without_harming_latex(text, expected):
    assert spelling(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "<think>The answer is 1.</think>\n42",
        "<thinking>\\boxed{1}</thinking>42<thinking>Answer: 2</thinking>",
        "So the answer is 1?\n</think>\n\n42",
        "Answer: 42\n<think>Or the answer is 1",
        '<think>{"answer": 1}</think>Answer: 42',
        "<|channel|>analysis<|message|>Answer: 1<|end|><|channel|>final<|message|>42<|return|>",
        "Answer: 42<|im_end|>\n<|endoftext|>",
        "42<｜end▁of▁sentence｜>",
        "The answer is <|begin_of_box|>42<|end_of_box|>.",
        "Answer: 42<|endoftext|>Ten and ten. The answer is 20.",
        "Answer: 42\nAnswer: <your answer here>",
        "Answer: 42\nAnswer: [number]",
        "Answer: 42\nAnswer: {answer}",
        "Answer: 42\nThe answer is (X).",
        "Answer: 42\nAnswer: ...",
        "Answer: 42\nPut it in \\boxed{}.",
        "Answer: 42\nUse <answer>...</answer> tags.",
        "It makes 42.\nAnswer: $ANSWER",
        "A: 42\n\nQ: And 2 + 2?\nA: 4",
        "#### 42\n\n**Problem 2:** Add 2 and 2.\n#### 4",
        "So there are 42.\n\nQuestion: Add 2 and 2.\nThe answer is 4.",
        "There are 42.\n\nQuestion: What is 2 + 2?",
        "Question: What is 6 * 7?\nAnswer: 42",
        "Given: 6 rows of 7\nQuestion: how many seats?\nAnswer: 42",
    ],
)
def test_reasoning_tokens_placeholders_and_invented_questions_are_ignored(text):
    assert spelling(text) == "42"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thus: 41\n**Therefore:** 42\nThat took 3 steps.", "42"),
        ("Therefore: 6 * 7 = 42", "42"),
        ("Answer: 41\nTherefore: 42", "41"),
        ('The "first" guess.\nIt must be "Lisbon".', "Lisbon"),
        ("It's Ann's cat", "It's Ann's cat"),
        ("Some thought.\nLisbon\n```\n", "Lisbon"),
        ("6 rows of 7 make $1,042.50 in all.", "1042.5"),
        ("From 3 it falls to -5 degrees.", "-5"),
        ("She read pages 10-15", "10-15"),
        ("Of 4 parts she keeps 3/4.", "0.75"),
        ("The 2 towns have 1.5 million people.", "1500000"),
        ("The 2 rooms cover 12 m^2 in all.", "12"),
        ("The 2 trains meet at 4:30 today.", "4:30"),
        ("With 2 sides the ratio is $\\frac{1}{3}$ here.", "1/3"),
        ("With 2 sides the length is \\(2\\sqrt{3}\\) here.", "2\\sqrt{3}"),
        ("3. She is left with 18 eggs.", "18"),
        ("Work.\n\\[\n42\n\\]", "42"),
    ],
)
def test_without_a_marker_the_ending_is_read(text, expected):
    assert spelling(text) == expected


@pytest.mark.parametrize("text", ["", " \n", "<think>The answer is 4", "</s>", "Answer:", "\\boxed{}", "..."])
def test_a_completion_that_says_nothing_has_no_answer(text):
    assert spelling(text) is None


def test_json_keys_are_never_taken_for_quoted_answers():
    assert spelling('{"reasoning": 12}', "text") != "reasoning"


@pytest.mark.parametrize(
    ("text", "highlighted"),
    [
        ("<think>42?</think>\n**Answer:** $42.00.", "$42.00"),
        ("Hello</s>İİ so \\boxed{\\frac{1}{2}}", "\\frac{1}{2}"),
        ('{"answer": "caf\\u00e9"}', "caf\\u00e9"),
        ("Question: 6 * 7?\nThat makes 42 in all.", "42"),
    ],
)
def test_the_span_points_into_the_original_text(text, highlighted):
    start, end = read_answers([Candidate(text=text)]).answers[0].span
    assert text[start:end] == highlighted


def test_a_given_answer_is_used_instead_of_the_text_and_has_no_span():
    (answer,) = read_answers([Candidate(text="Answer: 1", answer="Result: pass")]).answers
    assert (answer.spelling, answer.span) == ("Result: pass", None)


def test_a_blank_given_answer_leaves_the_text_to_be_read():
    assert spelling("Answer: 1", answer=" ") == "1"
