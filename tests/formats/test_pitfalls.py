"""Tables that must not be misread in silence."""

from io import BytesIO

import pytest

from aggregation import InvalidInput
from tests.formats.files import notes, read
from verdicts.formats.reading import open_cases, parse_read_options
from verdicts.usecases.exporting.table import HEADER


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (",".join(HEADER) + "\n" + ",".join("1" * len(HEADER)), "import the JSON Lines export instead"),
        ("id,question,answer,answer_2,answer_3\nq,x,41,42,42", "columns answer,answer_2,answer_3 "),
        ("id,question,candidate_1,candidate_2\nq,x,41,42", "columns candidate_1,candidate_2 "),
        ("id,question,candidates\nq,x,\"['42', '42', '41']\"", "--judgment-columns candidates "),
        ("id,claim,label,confidence,source\nc,X,supports,0,9\nc,X,refutes,0,4", "'0,9' had been split"),
        ("id,claim,entailment,neutral,contradiction\nc,X,4.2,-1.1,-3\nc,X,2.5,0.3,1.2", "looks like a logit"),
    ],
)
def test_it_is_refused_with_the_way_out(table, message):
    with pytest.raises(InvalidInput, match=message):
        read(table)


def test_what_only_looks_like_a_pitfall_can_be_read():
    assert read("id,claim,label,confidence,source\nc,X,supports,0,9", decimal="point")
    assert read("id,question,answer,answer_2\nq,x,41,42", columns={"answer_2": "metadata"})
    assert read("id,question,completion\nq,x,\"['a', 'b']\"")


def test_answers_follow_the_decimal_option():
    [case] = read("id;question;answer;gold\nq;x;1,250;1,25", decimal="comma")

    assert (case.judgments[0].answer, case.gold) == ("1.250", "1.25")


@pytest.mark.parametrize(
    ("table", "note"),
    [
        ("id;question;answer\nq;x;1,250", "set the decimal option to comma"),
        ("question,answer,candidate\n6x7,42,It is 42", "'answer=gold'"),
    ],
)
def test_a_doubtful_reading_is_noted(table, note):
    assert note in " ".join(notes(table))


def test_a_bad_field_of_a_case_that_is_left_to_a_judge_is_placed_on_its_line():
    with open_cases(
        BytesIO(b"id,claim,gold\nc,X,perhaps"), parse_read_options({}, to_be_judged=True)
    ) as cases:
        [entry] = cases

    assert [(problem.line, problem.path) for problem in entry.problems] == [(2, "gold")]
