import pytest

from aggregation import InvalidInput
from tests.formats.files import entries, example, notes, problems, read, results


def shape(content, **options):
    """Each good case's id and size, and each bad one's first problem's line."""
    found = entries(content, **options)
    return [
        (each.case.id, len(each.case.judgments)) if each.case else each.problems[0].line for each in found
    ]


def test_a_row_with_no_id_among_whole_cases_joins_none():
    assert shape(example("case-without-id.csv")) == [("d-1", 1), ("d-2", 1), 4, ("d-4", 1)]
    assert shape(example("case-without-id.csv"), blank_ids="above") == [("d-1", 1), ("d-2", 2), ("d-4", 1)]


def test_a_row_with_no_id_holds_back_the_case_with_its_text_and_not_the_one_above():
    table = example("first-row-without-id.csv")
    assert shape(table) == [("b-1", 2), 4, ("b-3", 2)]
    assert shape(table.replace("\n,", "\nb-2,")) == [("b-1", 2), ("b-2", 3), ("b-3", 2)]


@pytest.mark.parametrize("options", [{}, {"blank_ids": "above"}])
def test_where_ids_are_on_first_rows_a_row_with_another_text_is_bad_with_those_beneath_it(options):
    table = "id,claim,label\na,A,true\n,,true\n,B,false\n,,false\nc,C,true\n,C,true"
    assert shape(table, **options) == [("a", 2), 4, ("c", 2)]


def test_rows_that_continue_a_case_are_counted_in_a_note():
    table = "id,label\na,fake\n,fake\nb,real\n,real"
    assert notes(table) == ["Rows with no id were read as part of the case above: 2."]
    assert shape(table, blank_ids="bad") == [("a", 1), 3, ("b", 1), 5]


def test_frames_with_no_id_are_one_video_once_the_kind_is_given():
    with pytest.raises(InvalidInput, match="set the kind option to video"):
        read(example("one-video-no-id.csv"))
    [result] = results(example("one-video-no-id.csv"), kind="video")
    assert (result["verdict"], result["counted"]) == ("AI_GENERATED", 2)


def test_several_videos_are_not_taken_for_one():
    with pytest.raises(InvalidInput, match="no column is the id"):
        read("path,frame,score\na,0,0.9\nb,1,0.1", kind="video")
    assert "as if there were several videos" in problems("frame,score\n0,0.9\n1,0.9\n0,0.1", kind="video")[0]


def test_continuing_the_case_above_is_suggested_only_where_it_would_help():
    assert "blank-ids option" in problems(example("case-without-id.csv"))[0]
    [problem] = problems(example("first-row-without-id.csv"))
    assert problem.endswith("the row does not continue a case above it; fill it in")
