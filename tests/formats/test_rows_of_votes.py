"""An item's table with a row for each vote."""

import pytest

from aggregation.parsing import parse_case
from tests.formats.files import problems, read, values

TABLE = """id,prompt,response,gold,judge,label,confidence,explanation
a,Largest planet?,Jupiter,good,x,good,90%,It is.
b,Smallest?,Pluto,,x,none,,
a,Largest planet?,Jupiter,good,y,,,
"""


def test_it_reads_as_its_json_does():
    votes = [
        {"source": "x", "label": "good", "confidence": 0.9, "reasoning": "It is."},
        {"source": "y", "label": ""},
    ]
    twins = [
        {"id": "a", "text": "Largest planet?", "fields": {"response": "Jupiter"}, "gold": "good", "votes": votes},
        {"id": "b", "text": "Smallest?", "fields": {"response": "Pluto"}, "votes": [{"source": "x", "label": "none"}]},
    ]  # fmt: skip
    assert read(TABLE, columns=["response=fields"]) == list(map(parse_case, twins))


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (TABLE, "item"),
        ("id,item,label,reasoning\na,Post,spam,Ads", "item"),
        ("id,question,annotator,label\na,Why?,x,2", "item"),
        ("id,item,judge,label\na,Post,x,supports", "claim"),
        ("id,annotator,label\na,x,fake", "video"),
        ("id,question,answer,judge,label\na,Why?,4,x,good", "question"),
    ],
)
def test_it_takes_no_table_that_another_kind_can_read(content, kind):
    assert read(content)[0].kind == kind


def test_a_mark_for_a_missing_value_is_a_label_only_if_it_is_listed():
    table = "id,judge,label\na,x,N/A"
    assert (values("label", table), values("label", table, labels="yes,n/a")) == ([""], ["N/A"])


def test_with_no_id_another_response_is_another_case():
    table = "item,response,judge,label\nWhy?,So.,x,good\nWhy?,No.,x,bad\nWhy?,So.,y,good"
    assert [len(case.judgments) for case in read(table, columns=["response=fields"])] == [2, 1]
    assert "line 3, judge: has voted on line 2 too" in problems(table)[0]


def test_a_field_cannot_differ_within_a_case():
    [problem] = problems(TABLE.replace("Jupiter", "Mars", 1), columns=["response=fields"])
    assert problem.startswith("line 4, case 'a', response: differs")
