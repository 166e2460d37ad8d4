"""Several runs over the same ids add their judgments to the same cases."""

import io

import pytest

from aggregation.parsing import parse_case
from tests.builders import make_project
from tests.formats.files import problems, read
from tests.importing.files import exported, lines
from verdicts.formats.reading import open_cases, parse_read_options
from verdicts.usecases.importing.files import import_file
from verdicts.usecases.store.case_values import load_value

CASES = "/api/v1/projects/items/cases/"


def run(source, label):
    return {"id": "a", "votes": [{"source": source, "label": label}]}


def bring(project, content, *, replace=False, rejects=None, **options):
    with open_cases(io.BytesIO(content), parse_read_options(options, usual_kind=project.kind)) as file:
        return import_file(file=file, project=project, by=None, replace=replace, rejects=rejects)


def sources(project):
    return [each.source for each in load_value(project.cases.get()).judgments]


def test_votes_that_name_their_source_need_no_keys(api, items):
    for sent in (run("x", "good"), run("y", "bad"), run("x", "good")):
        assert api.post(CASES, sent).status_code == 202
    assert (sources(items), items.cases.get().revision) == (["x", "y"], 2)
    changed = api.post(CASES, run("y", "good"))
    assert (changed.status_code, "key 'y'" in changed.text) == (409, True)
    api.post(f"{CASES}?replace=true", run("y", "good"))
    assert sources(items) == ["y"]


def test_each_vote_of_a_source_has_a_key_that_no_position_has():
    long = "j" * 200
    votes = [{"source": source, "label": "good"} for source in ("x", None, "x", 1, long, long)]
    keys = [vote.key for vote in parse_case({"votes": votes}).judgments]
    assert keys[:4] == ["x", "1", "x#2", "1#1"]
    assert (len(set(keys)), max(map(len, keys))) == (6, 200)


def test_other_kinds_are_still_keyed_by_position():
    assert parse_case({"candidates": [{"source": "x", "text": "4"}]}).judgments[0].key == "0"


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("item", b'{"id": "a", "votes": [{"label": "good"}]}'),
        ("item", b"id,label\na,good"),
        ("question", b'{"id": "a", "candidates": [{"text": "4"}]}'),
        ("question", b"id,key,candidate\na,first,4"),
        ("video", b"id,score\na,0.9"),
    ],
)
def test_each_named_run_is_added_once(db, kind, content):
    project = make_project("runs", kind)
    for name in ("x", "y", "x"):
        assert not bring(project, content, source=name).refused
    assert sources(project) == ["x", "y"]


def test_a_runs_name_goes_before_a_source_of_its_own():
    [vote] = read(lines(run("scorer", "good")), source=" march ")[0].judgments
    assert (vote.source, vote.key) == ("march/scorer", "march/scorer")


def test_mended_rejects_keep_the_name_of_their_run(items):
    rejects = io.BytesIO()
    bring(items, b'{"id": "a", "votes": [{"label": "good", "confidence": 7}]}', source="x", rejects=rejects)
    bring(items, rejects.getvalue().replace(b": 7}", b": 0.7}"))
    assert sources(items) == ["x"]


def test_an_export_is_not_renamed(items):
    bring(items, lines(run("x", "good")))
    assert "leave out the source option" in problems(lines(*exported(items)), source="y")[0]
