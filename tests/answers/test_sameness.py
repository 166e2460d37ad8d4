import pytest

from aggregation.answers import canonical
from tests.answers.helpers import keys


@pytest.mark.parametrize(
    ("written", "spelled"),
    [
        ("$1,234.50", "1234.5"),
        ("-$5", "-5"),
        ("\\$5", "5"),
        ("+5", "5"),
        ("-0.0", "0"),
        ("007", "7"),
        ("１２", "12"),
        ("2/6", "1/3"),
        ("-\\tfrac{2}{6}", "-1/3"),
        ("\\frac{-1}{4}", "-0.25"),
        ("1 1/2", "1.5"),
        ("-1\\frac{1}{2}", "-1.5"),
        ("1½", "1.5"),
        ("1.5e3", "1500"),
        ("1.5 \\times 10^{-3}", "0.0015"),
        ("3×10²", "300"),
        ("1e100", "1" + "0" * 100),
        ("2.5 million people", "2500000"),
        ("900,\\!000", "900000"),
        ("1\\,000", "1000"),
        ("48^\\circ", "48"),
        ("48°C", "48"),
        ("12 cm²", "12"),
        ("12\\,\\text{m}^2", "12"),
        ("12kg", "12"),
        ("$5/hour", "5"),
        ("$5 a day", "5"),
        ("about 18 eggs (9 from each hen)", "18"),
        ("18 dollars. She sold 9 eggs.", "18"),
        ("25 percent", "25%"),
        ("25.0\\%", "25%"),
    ],
)
def test_a_number_is_spelled_in_plain_digits(written, spelled):
    assert canonical(written, "auto").spelling == spelled


@pytest.mark.parametrize("answer_type", ["auto", "number", "math"])
@pytest.mark.parametrize(
    "other",
    [
        *("2, 3", "2 3", "2 and 3", "2 or 3", "2-3", "2:30", "2 hours 30 minutes", "2 1/2", "2 and a half"),
        *(
            "2 million",
            "2 thousandths",
            "2k",
            "2M",
            "2 dozen",
            "2万",
            "2 thirds",
            "2 (in millions)",
            "2 times three",
        ),
        *("2 + x", "2 plus x", "2^3", "2²", "2 squared", "\\sqrt{2}", "\\boxed{2!}", "2(x + 1)", "2/0"),
        *("2\\pi", "2π", "2 pi", "2e", "2i", "2x", "2 x", "2 pm", "2 BC", "2 May"),
        *("-2", "±2", "> 2", "at least 2", "2 or more", "not 2", "\\{2\\}", "It is more than 2 in all"),
    ],
)
def test_what_changes_the_value_or_meaning_of_a_number_is_kept(other, answer_type):
    two, _, different = keys("2", "2", other, answer_type=answer_type)
    assert two != different


@pytest.mark.parametrize("written", ["1e101", "1e-101", "1e" + "9" * 5000, "1" * 101 + ".0", "9" * 5000])
def test_an_enormous_number_is_compared_as_text(written):
    assert canonical(written, "number").spelling == written


def test_a_percent_sign_is_dropped_only_when_the_case_is_declared_numeric():
    assert keys("25%", "25", "25.0") == ["25%", "25", "25"]
    assert keys("25%", "25", answer_type="number") == ["25", "25"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Straße", "STRASSE"),
        ("café", "cafe\u0301"),
        ("ＰＡＲＩＳ", "“paris”!"),
        ("New  York", "`new york`"),
        ("C++", "c++"),
        ("Ann’s", "Ann's"),
        ("Paris. It lies on the Seine.", "Paris"),
        ("\\boxed{\\text{Paris}}", "Paris"),
        ("\\left( 1, 2 \\right)", "(1,2)"),
        ("$x^{2} + 1$", "x^2+1"),
        ("x² + 1", "x**2 + 1"),
        ("\\dfrac{\\pi}2", "\\frac{π}{2}"),
        ("2\\sqrt3", "2 \\sqrt{3}"),
        ("x \\leq 3", "x ≤ 3"),
        ("4:30 \\text{ p.m.}", "4:30 PM"),
        ('"Paris", the capital.', "Paris ✅"),
        ("x = 5", "5"),
        ("A and C", "(C), (A)"),
    ],
)
def test_answers_that_differ_only_in_presentation_are_the_same(one, other):
    first, second = keys(one, other)
    assert first == second


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("C++", "C"),
        ("C#", "C"),
        ("A*", "A"),
        (".NET", "NET"),
        ("the cat", "cat"),
        ("a dog", "A"),
        ("St. Louis", "St. Paul"),
        ("E. coli", "E. faecalis"),
        ("J. K. Rowling", "J. R. R. Tolkien"),
        ("Apollo 11", "Gemini 11"),
        ("[0, 1)", "[0, 1]"),
        ("(1,100)", "1100"),
        ("(x + 1)^2", "x + 1^2"),
        ("x = 5", "y = 5"),
        ("2R + 1", "2r + 1"),
        ("n!", "n"),
        ("f'", "f"),
        ("4:30 am", "4:30 pm"),
        ("1 + 1", "2"),
        ("A and C", "A"),
        ("A or B", "A"),
    ],
)
def test_answers_that_differ_in_meaning_stay_apart(one, other):
    first, second = keys(one, other)
    assert first != second


def test_text_is_spelled_as_written_less_its_edges():
    assert canonical(' **"The Hague, NL."** ', "text").spelling == "The Hague, NL"


def test_declared_text_is_never_read_as_a_number():
    assert keys("3.10", "3.1", answer_type="text") == ["3.10", "3.1"]
