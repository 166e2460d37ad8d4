"""A value that all rows of a batch share is bound once. Each row must still get what it was given."""

import json

import pytest

from tests.builders import claim, store
from verdicts.models import Event
from verdicts.models.bulk import insert_rows, read_rows, update_rows

NAMES = ("case", "kind", "revision", "note", "details")


@pytest.mark.parametrize("count", [1, 3, 19, 20, 700])
@pytest.mark.parametrize("odd", [None, 0, 1, -1], ids=["none", "first", "second", "last"])
def test_one_row_that_differs_keeps_its_own_values(claims, count, odd):
    case = store(claims, claim("c"))
    rows = [(case.id, "comment", 1, "100%s 'x' ?", {"a": 1, "b": 2}) for _ in range(count)]
    if odd is not None:
        # Its details are equal to the others', and yet not the same JSON.
        rows[odd % count] = (case.id, "comment", 2, "", {"b": 2.0, "a": True})

    insert_rows(Event, NAMES, rows)

    assert json.dumps([*read_rows(Event.objects.filter(kind="comment").order_by("pk"), NAMES)]) == json.dumps(
        rows
    )


def test_an_update_sets_shared_values_nulls_and_varied_ones(claims):
    cases = [store(claims, claim(id_)) for id_ in "abc"]
    for number, case in enumerate(cases[:2]):
        case.confidence, case.verdict, case.revision = None, "REFUTED", number + 5

    update_rows(cases[:2], ("confidence", "verdict", "revision"))

    assert [*claims.cases.order_by("pk").values_list("confidence", "verdict", "revision")] == [
        (None, "REFUTED", 5),
        (None, "REFUTED", 6),
        (cases[2].confidence, "SUPPORTED", 1),
    ]
