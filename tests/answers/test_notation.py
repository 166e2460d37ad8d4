"""Different ways to write one value are one answer, and nothing else is."""

import pytest

from aggregation import aggregate
from tests.answers.helpers import distinct, keys, spelling


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Answer: 1 250 000", "1250000"),
        ("It costs €12\u202f500.50 in all.", "12500.5"),
        ("Answer: 12'500", "12500"),
        ("Answer: 100 200 300", "100 200 300"),
        ("Answer: 1 100/200", "1.5"),
        ("\\boxed{\\frac{5}{7} \\approx 0.714}", "5/7"),
        ("Answer: x = 1/3 ≈ 0.33", "x = 1/3"),
        ("So the chance is 1/6 ≈ 0.167.", "1/6"),
        ("So the chance is $\\frac{1}{6} \\approx 0.167$ here.", "1/6"),
        ("The answer is 5/6, or about 83.3%.", "5/6"),
        ("Answer: 2/3 (≈ 0.67)", "2/3"),
        ("Answer: 2/3 ≈ 67%", "2/3"),
        ("Answer: √2 ≈ 1.414", "√2"),
        ("Answer: 12.5g", "12.5"),
        ("Answer: 220V", "220"),
        ("Answer: 5g of salt", "5"),
        ("Answer: 18 Dollars", "18"),
        ("Answer: a 5-year-old", "a 5-year-old"),
    ],
)
def test_a_value_is_read_whole(text, expected):
    assert spelling(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("m + n = 3 + 14 = 17", "17"),
        ("a \\cdot b = 6 \\times 7 = 42", "ab = 7 * 6 = 42"),
        ("f(3) = 9 - 2 = 7", "7"),
        ("10/3 * 2 ≈ 6.67", "6.67"),
        ("(x, y, z) = (1, 2, 3)", "(1,2,3)"),
        ("y = 2x + 1", "2x+1"),
        ("f(x) = x^2", "x^{2}"),
        ("x \\in [0, 1)", "[0,1)"),
        ("y <= 2", "y \\leqslant 2"),
        ("x != 0", "x \\neq 0"),
        ("sqrt(3)/2", "\\frac{\\sqrt{3}}{2}"),
        ("sqrt(x+1)", "\\sqrt{x + 1}"),
        ("2*pi", "2\\pi"),
        ("pi/4", "\\dfrac{\\pi}{4}"),
        ("x^(n+1)", "x^{n+1}"),
        ("1 +/- sqrt(2)", "1 \\pm \\sqrt2"),
        ("(-inf, 0) U (1, inf)", "(-\\infty, 0) \\cup (1, \\infty)"),
        ("[-1/2, 4.0)", "\\left[-0.5, 4\\right)"),
        ("(\\frac14, 1, 2.50)", "(0.25, 1, 5/2)"),
        ("x > \\frac{1}{2}", "x > 0.5"),
        ("\\{3, 1\\}", "\\{1, 3\\}"),
        ("x = 6 or x = -3", "x = -3, x = 6"),
        ("x = 2, y = 3", "y = 3 and x = 2"),
    ],
)
def test_two_notations_of_one_value_are_the_same(one, other):
    assert len(set(keys(one, other))) == 1


@pytest.mark.parametrize(
    "answers",
    [
        ("2x", "2y", "2"),
        ("5m", "5k", "5"),
        ("2L", "2V", "2"),
        ("1990s", "1990"),
        ("20g(x)", "20"),
        ("11/3 ≈ 4", "11/3 ≈ 3"),
        ("2/3 ≈ 0.67", "67/100"),
        ("x + y = 5", "5"),
        ("4 * 6 = 24", "3 * 8 = 24"),
        ("(a, b) = (4, 1)", "(b, a) = (4, 1)", "(1, 4)"),
        ("(b, a) = (4, 1)", "(4, 1)"),
        ("y = 2t", "x = 2t", "2t"),
        ("x = 2x - 1", "2x - 1"),
        ("x >= 4", "x > 4", "x <= 4"),
        ("n!=6", "n \\neq 6"),
        ("\\frac{1}{2x}", "\\frac{1}{2}x", "1/2x"),
        ("1/2*x", "1/2x"),
        ("\\frac{x+1}{2}", "x+1/2"),
        ("\\sqrt{x+1}", "\\sqrt{x}+1"),
        ("a \\times b", "a \\cdot b"),
        ("(2, 3.5)", "(3.5, 2)", "[2, 3.5]", "(2, 35)"),
        ("(1,000, 2)", "(1, 0, 2)"),
        ("3, 1, 2", "1, 2, 3"),
        ("x = 2, y = 3", "x = 3, y = 2", "x = 2 or y = 3"),
    ],
)
def test_notations_that_only_look_alike_stay_apart(answers):
    assert len(set(keys(*answers))) == len(answers)


@pytest.mark.parametrize(
    "other",
    [
        "Answer: 5, 1/2",
        "The zeros are 5 and 0.5.",
        "\\boxed{5} or \\boxed{\\frac12}",
        "Answer: x = 5, x = 1/2",
        "\\boxed{\\{5, 0.5\\}}",
    ],
)
def test_roots_are_the_same_in_any_order(other):
    assert distinct("The solutions are \\boxed{\\frac{1}{2}, 5}", other) == 1


@pytest.mark.parametrize(
    "shape",
    [
        "The solutions are \\boxed{{({})}}",
        "The roots in increasing order are \\boxed{{{}}}",
        "The roots p and q are \\boxed{{{}}}, respectively.",
    ],
)
def test_order_counts_in_a_tuple_and_where_a_candidate_speaks_of_it(shape):
    assert distinct(shape.format("1, 5"), shape.format("5, 1")) == 2


@pytest.mark.parametrize(
    ("text", "gold"), [("The roots are \\boxed{6, -3}", "-3, 6"), ("\\boxed{(a, b) = (4, 1)}", "(4,1)")]
)
def test_gold_is_matched_in_another_notation(text, gold):
    assert aggregate({"candidates": [{"text": text}], "gold": gold})["correct"]
