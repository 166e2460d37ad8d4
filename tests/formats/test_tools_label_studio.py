import json

import pytest

from aggregation.errors import InvalidInput
from tests.formats.tool_files import as_file, cases, entries, notes, problems, rows, votes
from verdicts.formats.reading import open_cases, parse_read_options

SNAPSHOT, CONTROLS = "label-studio-snapshot.json", "label-studio-controls.json"


def with_only(control):
    [[task]] = rows(CONTROLS)
    for annotation in task["annotations"]:
        annotation["result"] = [each for each in annotation["result"] if each["from_name"] == control]
    return [task]


def test_annotators_and_models_vote_and_ground_truth_is_gold():
    soup, cook, quick = cases(SNAPSHOT)
    assert (soup.text, soup.fields) == ("The soup was lovely, thank you.", {"venue": "Café Nord"})
    assert (soup.gold, cook.gold) == ("Kind", None)
    assert votes(soup) == [("annotator 2", "Kind"), ("annotator 3", "Rude"), ("tone-v1", "Kind")]
    assert (soup.judgments[0].reasoning, soup.judgments[2].confidence) == ("It says thank you.", 0.9)
    assert votes(cook) == [("annotator 2", "Rude"), ("tone-v1", "Kind"), ("tone-v2", "Rude")]
    assert votes(quick) == [("tone-v1", "Kind")]
    assert "cancelled, which do not vote: 1, on line 1, with the id 7" in notes(SNAPSHOT)
    assert "no vote, which were passed over: 1" in notes(SNAPSHOT)


def test_the_plain_export_has_the_same_annotators_and_says_that_it_lacks_predictions():
    assert cases("label-studio.json")[0].judgments == cases(SNAPSHOT)[0].judgments[:2]
    assert "exported as ids alone" in notes("label-studio.json")


def test_several_ground_truths_are_votes():
    [case] = cases("label-studio-imported.json")
    assert (case.gold, len(case.judgments)) == (None, 3)
    assert "read as votes and not as gold" in notes("label-studio-imported.json")


@pytest.mark.parametrize(
    ("control", "labels"),
    [
        ("tone", ["Kind", "Kind", ""]),
        ("quality", ["4", "5", "4"]),
        ("topics", ["Food + Price", "Food + Price", "Food"]),
        ("topics=Price", ["yes", "yes", "no"]),
        ("place", ["Indoors > Bar", "", ""]),
        ("visits", ["2", "", ""]),
    ],
)
def test_the_control_that_votes_is_chosen(control, labels):
    [case] = cases(CONTROLS, votes_from=control)
    assert [vote.label for vote in case.judgments] == labels


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (CONTROLS, {}, "the controls 'tone', 'quality', 'topics', 'place' and 'visits'.*votes-from"),
        (CONTROLS, {"votes_from": "tone,quality"}, "counts the votes of one"),
        (CONTROLS, {"votes_from": "names"}, "no control 'names'"),
        (with_only("topics"), {}, "several choices at once.*'topics=Food'"),
        (with_only("names"), {}, "only regions or free text, from 'names'"),
        (SNAPSHOT, {"kind": "claim"}, "Use a project of items, or export it as CSV"),
        ("label-studio-min.json", {}, "JSON-MIN.*as JSON instead"),
        ([{"data": {}, "completions": [{"result": []}]}], {}, "before version 1"),
    ],
    ids=range(8),
)
def test_an_export_that_is_not_read_says_what_to_do(source, options, words):
    with pytest.raises(InvalidInput, match=words):
        entries(source, **options)


def test_the_datas_own_id_names_the_item_and_a_score_off_the_scale_is_no_confidence():
    task = rows(SNAPSHOT)[0][2]
    task["data"]["id"], task["predictions"][0]["score"] = "r-17", 12.5
    [case] = cases([task])
    assert (case.id, case.judgments[0].confidence) == ("r-17", None)


def test_bad_tasks_are_named_and_the_rest_read():
    [tasks] = rows(SNAPSHOT)
    tasks[0]["annotations"][0]["result"] = "Kind"
    tasks[1]["annotations"][0]["result"] += tasks[1]["predictions"][0]["result"]
    shape, answers = problems(tasks)
    assert "annotations[0].result" in shape
    assert "different answers to 'tone'" in answers
    assert [entry.case.id for entry in entries(tasks) if entry.case] == ["8"]


@pytest.mark.parametrize(("name", "count"), [(SNAPSHOT, 4), ("label-studio-min.json", 6)])
def test_a_judge_gets_the_tasks_that_have_no_votes(name, count):
    kind = "item" if name == SNAPSHOT else "claim"
    with open_cases(as_file(name), parse_read_options({}, to_be_judged=True, usual_kind=kind)) as file:
        assert len([entry.case.text for entry in file]) == count


def test_a_control_with_an_unprintable_name_can_be_chosen():
    [task] = with_only("quality")
    task["annotations"][0]["result"][0]["from_name"] = " stars\ud800"
    with open_cases(as_file([task]), parse_read_options({"votes_from": "stars\ufffd"})) as file:
        assert [vote.label for entry in file for vote in entry.case.judgments] == ["4", "", ""]
        assert file.vote_choices == ["stars\ufffd", "quality"]


@pytest.mark.parametrize("number", [float, str])
def test_numbers_that_a_script_wrote_again_give_the_same_votes(number):
    tasks = json.loads(as_file(SNAPSHOT).read(), parse_int=number, parse_float=number)
    assert [(case.id, case.judgments) for case in cases(tasks)] == [
        (case.id, case.judgments) for case in cases(SNAPSHOT)
    ]
