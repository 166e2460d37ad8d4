from fractions import Fraction
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from aggregation.answers import canonical, matches_gold, read_answers
from aggregation.cases import AnswerType, Candidate

PIECES = [
    *(
        "Answer:",
        "The answer is ",
        "\\boxed{",
        "<answer>",
        "</answer>",
        "#### ",
        "\nA: ",
        "\nThus: ",
        "\nQ: ",
    ),
    *('{"answer": ', '"answer":', "<think>", "</think>", "</s>", "```", "\\u00e9", "\\ud83d", "\\n"),
    *("\\frac", "\\text{", "\\left", "\\(", "\\)", "\\[", "\\]", "\\%", "\\,", "\\pi", "^\\circ", "**", "$$"),
    *("0", "1", "25", "1,000", "e5", "½", "²", "٣", " million", " cm", " and ", "Paris", "İ", "ß", "\u0301"),
    *"ABIax \n.,:!?'\"*_$%-+=/^\\(){}[]",
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join)
answer_types = st.sampled_from(get_args(AnswerType))
candidates = st.builds(Candidate, text=texts, finish_reason=st.sampled_from(["", "", "length"]))
cases = st.lists(candidates, max_size=4)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@seeded
@given(texts, answer_types)
def test_a_canonical_answer_is_its_own_canonical_answer(text, answer_type):
    answer = canonical(text, answer_type)
    assert answer is None or canonical(answer.spelling, answer_type) == answer


@seeded
@given(cases, answer_types)
def test_a_spelling_reads_back_as_the_answer_that_was_found(case, answer_type):
    reading = read_answers(case, answer_type)
    for answer in filter(None, reading.answers):
        again = canonical(answer.spelling, reading.answer_type)
        assert (again.key, again.spelling) == (answer.key, answer.spelling)


@seeded
@given(cases, answer_types)
def test_a_span_lies_in_the_text_and_covers_the_answer(case, answer_type):
    reading = read_answers(case, answer_type)
    for candidate, answer in zip(case, reading.answers, strict=True):
        if answer is None:
            continue
        start, end = answer.span
        assert 0 <= start < end <= len(candidate.text)
        covered = candidate.text[start:end]
        is_decoded_or_masked = ("\\" in covered and "{" in candidate.text[:start]) or "think>" in covered
        assert is_decoded_or_masked or canonical(covered, reading.answer_type).key == answer.key


@seeded
@given(cases)
def test_the_order_of_the_candidates_changes_nothing(case):
    forwards, backwards = read_answers(case), read_answers(case[::-1])
    assert (forwards.answer_type, forwards.answers) == (backwards.answer_type, backwards.answers[::-1])


@seeded
@given(st.text(st.characters(exclude_categories=())), texts, answer_types)
def test_any_strings_can_be_compared_without_raising(answer, gold, answer_type):
    assert matches_gold(answer, gold, answer_type) in (True, False)


@seeded
@given(st.integers(-(10**12), 10**12), st.integers(1, 10**6))
def test_a_fraction_is_spelled_with_its_exact_value(top, bottom):
    assert Fraction(canonical(f"\\frac{{{top}}}{{{bottom}}}", "number").spelling) == Fraction(top, bottom)
