import pytest

from aggregation.answers import matches_gold


@pytest.mark.parametrize(
    ("answer", "gold", "answer_type"),
    [
        ("1200", "1,200", "number"),
        ("18", "She sells 9 eggs at 2 each: <<9*2=18>>18.\n#### 18", "number"),
        ("0.5", "Halving gives $\\boxed{\\dfrac{1}{2}}$.", "math"),
        ("x = 5", "5", "math"),
        ("25%", "25", "math"),
        ("25", "25\\%", "auto"),
        ("25", "25 %", "text"),
        ("B", "(b)", "choice"),
        ("Lisbon", "lisbon.", "text"),
    ],
)
def test_gold_is_read_by_the_same_rules(answer, gold, answer_type):
    assert matches_gold(answer, gold, answer_type)


@pytest.mark.parametrize(
    ("answer", "gold", "answer_type"),
    [
        ("50%", "0.5", "math"),
        ("x = 5", "y = 5", "math"),
        ("9", "She sells 9 eggs.\n#### 18", "number"),
        ("3", "2, 3", "number"),
        ("B", "Berlin", "choice"),
        ("Lisbon", "Porto\nLisbon", "text"),
        ("", "", "text"),
    ],
)
def test_another_answer_does_not_match(answer, gold, answer_type):
    assert not matches_gold(answer, gold, answer_type)
