import io
import json

import pytest

from aggregation.errors import InvalidInput
from tests.builders import claim, store, video
from tests.importing.files import exported, lines, run_import
from verdicts.usecases.errors import Conflict


def piece(key, label="entailment", **fields):
    return {"id": "c", "evidence": [{"key": key, "label": label}]} | fields


@pytest.fixture
def mixed(claims):
    store(claims, claim("stored"))
    return lines(
        claim("good"),
        claim("stored", "contradiction"),
        "{broken",
        video("v"),
        claim("good", text="Another text."),
        claim("label", "maybe?"),
        claim("also good"),
    )


def test_a_file_with_bad_cases_stores_nothing_and_lists_them_by_line_and_field(claims, mixed):
    report = run_import(claims, mixed)
    assert (report.refused, report.good, report.bad, claims.cases.count()) == (True, 2, 5, 1)
    places = [(each.line, each.path) for each in report.problems]
    assert places == [(2, "evidence[0]"), (3, ""), (4, "frames"), (5, "text"), (6, "evidence[0].label")]
    assert "is already stored with" in report.problems[0].message
    assert "is given under this id on line 1" in report.problems[3].message


def test_the_good_cases_can_be_imported_and_the_rest_kept_as_a_file(claims, mixed):
    report = run_import(claims, mixed, skip_bad=True, rejects=(rejects := io.BytesIO()))
    assert report.tally.cases == {"added": 2}
    assert [line["id"] for line in exported(claims)] == ["stored", "good", "also good"]
    broken, *others = rejects.getvalue().splitlines()
    assert broken == b"{broken"
    assert sorted(json.loads(each)["id"] for each in others) == ["good", "label", "stored", "v"]


def test_a_dry_run_counts_what_the_import_then_does(claims):
    store(claims, claim("same"), claim("longer", "neutral"))
    content = lines(claim("same"), claim("longer", "neutral", "neutral"), claim("new"))
    before, dry = exported(claims), run_import(claims, content, dry_run=True)
    assert exported(claims) == before
    assert dry.tally.cases == {"added": 1, "updated": 1, "unchanged": 1}
    assert run_import(claims, content).as_json() == dry.as_json()


def test_cases_with_one_id_are_joined_also_when_they_are_far_apart(claims):
    between = [claim(number) for number in range(600)]
    content = lines(piece("a", text="T", gold="supported"), *between, piece("b", gold="refuted"), piece("a"))
    assert "joined to it: 2." in run_import(claims, content).notes[-1]
    once = exported(claims)
    assert ([each["key"] for each in once[0]["evidence"]], once[0]["text"]) == (["a", "b"], "T")
    assert once[0]["gold"] == "REFUTED"
    assert run_import(claims, content).tally.cases == {"unchanged": 601}
    assert exported(claims) == once


def test_with_replace_the_last_case_of_an_id_stands_and_a_second_run_changes_nothing(claims):
    store(claims, piece("old"))
    content = lines(piece("a"), piece("b", "neutral"))
    report = run_import(claims, content, replace=True)
    assert (report.tally.cases, "replaces them: 1." in report.notes[-1]) == ({"replaced": 1}, True)
    [once] = exported(claims)
    assert [each["key"] for each in once["evidence"]] == ["b"]
    run_import(claims, content, replace=True)
    assert exported(claims) == [once]


def test_a_case_that_arrives_between_the_check_and_the_storing_stops_the_import_clearly(claims):
    def send_meanwhile(step, done):
        if step == "Checking":
            store(claims, claim("c", "contradiction"))

    with pytest.raises(Conflict, match=r"again is safe.\nline 1, case 'c'"):
        run_import(claims, lines(claim("c")), progress=send_meanwhile)


def test_a_file_with_no_cases_is_an_error(claims):
    with pytest.raises(InvalidInput, match="no cases"):
        run_import(claims, b"[]")
