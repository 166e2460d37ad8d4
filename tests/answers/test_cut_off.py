import pytest

from aggregation.answers import is_cut_off
from aggregation.cases import Candidate
from tests.answers.helpers import spelling


@pytest.mark.parametrize(
    ("reason", "expected"), [("length", True), ("content_filter", True), ("stop", False), ("", False)]
)
def test_the_finish_reason_tells_whether_a_candidate_was_cut_off(reason, expected):
    assert is_cut_off(Candidate(finish_reason=reason)) is expected


@pytest.mark.parametrize(
    "text", ["Answer: 42\nTo check, 6 *", "\\boxed{42} and", '{"answer": "42", "why": "6 r']
)
def test_a_cut_off_candidate_keeps_an_answer_that_it_had_stated(text):
    assert spelling(text, finish_reason="length") == "42"


@pytest.mark.parametrize(
    "text",
    [
        "6 * 7 = 42",
        "Therefore: 42",
        '"42"',
        "\\boxed{4",
        "<answer>4",
        '{"answer": "4',
        '{"answer": 4',
        "The answer is",
    ],
)
def test_a_cut_off_candidate_is_not_read_for_an_unstated_or_unfinished_answer(text):
    assert spelling(text, finish_reason="length") is None


def test_a_given_answer_survives_being_cut_off():
    assert spelling("6 *", answer="42", finish_reason="content_filter") == "42"
