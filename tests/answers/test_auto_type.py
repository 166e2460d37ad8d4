import pytest

from aggregation.answers import read_answers
from aggregation.cases import Candidate
from tests.answers.helpers import spellings

REFUSAL = "I'm sorry, but I can't help with that."


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Answer: 5", "That leaves 5 apples."], "number"),
        (["That leaves 5 apples.", REFUSAL, REFUSAL], "number"),
        (["Answer: (B)", "Answer: B. Lisbon", REFUSAL], "choice"),
        (["\\boxed{2\\pi}", "\\boxed{\\pi}", "\\boxed{6}"], "math"),
        (["Answer: Lisbon", "Lisbon", "Answer: 5"], "text"),
        (["Answer: It was the Apollo 11 crew"], "text"),
        ([], "text"),
    ],
)
def test_auto_follows_what_most_candidates_wrote(texts, expected):
    assert read_answers([Candidate(text=text) for text in texts]).answer_type == expected


def test_a_refusal_does_not_spoil_the_reading_of_the_others():
    assert spellings("Answer: $5.00", REFUSAL, "That leaves 5 apples.") == ["5", None, "5"]


def test_a_stated_answer_of_another_type_still_votes():
    assert spellings("Answer: 5", "Answer: 5", "Answer: No solution") == ["5", "5", "No solution"]


def test_a_declared_type_makes_an_answer_of_another_type_unreadable():
    assert spellings("Answer: 5", "Answer: No solution", answer_type="number") == ["5", None]


def test_numbers_are_compared_by_value_even_when_most_answers_are_words():
    assert spellings("none", "none", "none", "$5.00", "5")[3:] == ["5", "5"]
