import pytest

from aggregation.answers import canonical
from aggregation.answers.written import as_written
from tests.aggregation.builders import claim, question, says, supports


@pytest.mark.parametrize(
    ("answers", "verdict", "shown"),
    [
        (["3/8", "3/8"], "0.375", "3/8"),
        (["0.375", "\\dfrac{3}{8}"], "0.375", "3/8"),
        (["3/8", "0.375", ".375"], "0.375", "0.375"),
        (["6/16", "3/8", "3/8 of the cake"], "0.375", "3/8"),
        (["-1\\frac{1}{2}"], "-1.5", "-1 1/2"),
        (["1/2 million"], "500000", "500000"),
        (["12 1/2%"], "12.5%", "12 1/2%"),
        (["$1,200.00"], "1200", "1200"),
    ],
)
def test_a_fraction_is_shown_as_written_while_the_verdict_stays_in_plain_digits(answers, verdict, shown):
    result = question(*map(says, answers))

    assert (result["verdict"], as_written(result, verdict)) == (verdict, shown)
    assert canonical(shown, result["answer_type"]).spelling == verdict


def test_the_explanation_names_every_answer_as_written():
    result = question(says("3/8", 0.9), says("3/8", 0.8), says("1/4", 0.1), strategy="ensemble")

    assert "3/8" in result["explanation"]
    assert "1/4" in result["explanation"]
    assert "0.375" not in result["explanation"]


def test_a_verdict_that_the_result_has_no_other_spelling_for_is_shown_as_it_is():
    stored = question(says("3/8"))
    del stored["breakdown"][0]["written"]

    assert [as_written(stored, verdict) for verdict in ("0.375", "7", None)] == ["0.375", "7", None]
    assert as_written(None, "0.375") == "0.375"
    assert as_written(claim(supports()), "SUPPORTED") == "SUPPORTED"
