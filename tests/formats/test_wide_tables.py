"""Tables and JSON rows with a column for each judge."""

import io
import json
import shlex
import subprocess
import sys

import pytest

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.parsing import parse_case
from aggregation.reading.wide.row_cases import JudgeColumn, Plan, RowReader, ValueColumn
from tests.formats.files import as_csv, as_xlsx, example, notes, opened, problems, read, results, values

PANEL = [
    ["model", "question", "response", "gpt-4", "llama", "small", "Human-Eval"],
    ["m1", "Largest planet?", "It is Jupiter, by far.", "good", "good", "bad", "good"],
    ["m2", "Largest planet?", "Saturn, with its rings.", "bad", "", "good", "bad"],
    ["m3", "Largest planet?", "", "", "NA", "", ""],
]
MAPPED = {"judgment_columns": "gpt-4,llama,small", "columns": ["Human-Eval=gold", "response=fields"]}


def twin(row):
    model, text, response, *labels, gold = row
    votes = [
        {"source": name, "label": label} for name, label in zip(PANEL[0][3:6], labels, strict=True) if label
    ]
    return parse_case(
        {
            "text": text,
            "fields": {"response": response},
            "gold": gold,
            "metadata": {"model": model},
            "votes": votes,
        }
    )


def as_lines(rows):
    return "\n".join(map(json.dumps, rows))


def advised(content, **options):
    """The options that the refusal gives, as a shell would hand them over."""
    with pytest.raises(InvalidInput) as refusal:
        read(content, **options)
    words = shlex.split(str(refusal.value).partition("add: ")[2].partition(" (in the API")[0])
    pairs = [(flag[2:].replace("-", "_"), value) for flag, value in zip(words[::2], words[1::2], strict=True)]
    assert pairs, str(refusal.value)
    return options | dict(pairs) | {"columns": [value for name, value in pairs if name == "columns"]}


@pytest.mark.parametrize(
    "content",
    [
        as_csv(PANEL),
        as_csv([["Results"], *PANEL], delimiter=";"),
        as_xlsx(PANEL),
        as_lines(dict(zip(PANEL[0], row, strict=True)) for row in PANEL[1:]),
    ],
    ids=["csv", "semicolons", "xlsx", "json"],
)
def test_a_row_is_a_case_and_the_refusal_gives_the_options_that_read_it(content):
    assert read(content, **MAPPED) == read(content, **advised(content)) == [twin(PANEL[1]), twin(PANEL[2])]
    assert any(note.startswith("1 row with nothing from any judge") for note in notes(content, **MAPPED))


def test_a_pattern_never_makes_a_judge_of_the_truth_or_of_a_note():
    with pytest.raises(InvalidInput, match=r"(?s)model: .*unlike.*Human-Eval: .*'Human-Eval=gold'"):
        read(as_csv(PANEL), judgment_columns="*", columns=["response=fields"])
    assert "Human-Eval" in values("source", as_csv(PANEL), judgment_columns="gpt-4,human-eval")


def test_a_column_is_the_gold_only_by_choice_or_by_a_name_for_gold():
    content, options = as_csv(PANEL), {"judgment_columns": "gpt-4,llama"}
    assert read(content, **options)[0].gold is None
    assert "If 'Human-Eval' is, set" in " ".join(notes(content, **options))
    assert read(content.replace("Human-Eval", "Ground truth"), **options)[0].gold == "good"


def test_a_lone_label_beside_judges_is_not_taken_for_the_one_vote():
    content = "id,text,label,x,k\n1,A,spam,ham,ham\n2,B,ham,spam,ham"
    assert advised(content, kind="item")["columns"] == ["label=gold"]
    assert values("label", content, kind="item", columns=["label=label"]) == ["spam", "ham"]


def test_a_table_that_reads_as_questions_says_that_it_may_hold_a_panel():
    content = "id,question,response,x,k\n1,A?,One,yes,yes\n2,B?,Two,no,yes\n3,C?,Three,no,no"
    assert "--kind item --judgment-columns x,k --columns response=fields" in notes(content)[-1]


def test_a_grade_is_one_label_however_it_was_saved():
    content = "id;a;b;c;d\n1;2,0;2.000000000000000000e+00;２;2"
    assert values("label", content, judgment_columns="a,b,c,d") == ["2"] * 4
    assert "a: holds a spreadsheet's error" in problems("id,a\n1,#DIV/0!", judgment_columns="a")[0]


def test_people_can_be_the_panel():
    content = "id,text,annotator_1,annotator_2\n1,A,x,k\n2,B,k,k"
    assert advised(content)["judgment_columns"] == "annotator_1,annotator_2"
    assert len(values("label", content, judgment_columns="annotator_*")) == 4


def test_rows_with_one_id_are_told_of_and_the_proposal_keeps_them_apart():
    content = "id,text,x,k\n1,A,good,bad\n1,A,bad,bad"
    assert "'id=metadata'" in notes(content, judgment_columns="x,k")[-1]
    assert len({case.id for case in read(content, **advised(content))}) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judgment_columns": "huge*"}, "'huge\\*' matches none of the columns 'model'"),
        (
            {"judgment_columns": "gpt-4", "columns": ["llama=confidence"]},
            "llama: 'confidence' is not for a column",
        ),
        ({"judgment_columns": "gpt-4", "columns": ["llama=gold", "small=gold"]}, "small: cannot be the gold"),
        ({"judgment_columns": "gpt-4", "columns": ["gpt-4=gold"]}, "leaves no column"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(InvalidInput, match=message):
        read(as_csv(PANEL), **options)


@pytest.mark.parametrize("pattern", ["*_answer", "big_answer,mid_answer,small_answer"])
def test_a_question_has_a_column_for_each_sample(pattern):
    found = results(example("column-per-model.csv"), judgment_columns=pattern)
    assert [(each["verdict"], each["counted"], each["correct"]) for each in found] == [
        ("42", 3, True),
        ("7", 3, True),
    ]


def test_a_completion_is_searched_for_its_answer():
    content = "question,a_answer,b_answer,c\nQ?,The answer is Paris.,Paris,Lyon"
    assert results(content, judgment_columns="a*,b*,c")[0]["breakdown"][0]["count"] == 2


@pytest.mark.parametrize(
    "cell", ['["42", "42", "41"]', "['42', '42', '41']", "['42' '42'\n '41']", "[42, 42, nan, 41]"]
)
def test_a_cell_can_hold_a_list_of_samples(cell):
    content = as_csv([["id", "question", "samples"], ["q", "6 x 7?", cell]])
    assert values("text", content, **advised(content)) == ["42", "42", "41"]
    assert values("key", content, judgment_columns="samples") == ["samples", "samples#2", "samples#3"]


def test_a_list_may_be_one_answer():
    content = 'question,gold,x,k\nSort,"[1, 2]","[1, 2]","[2, 1]"'
    options = {"judgment_columns": "x,k", "kind": "question"}
    with pytest.raises(InvalidInput, match="set the lists option"):
        read(content, **options)
    assert values("text", content, lists="answer", **options) == ["[1, 2]", "[2, 1]"]


def test_a_list_that_is_cut_short_is_a_bad_row():
    content = "id,question,samples\na,A?,\"['1', '2']\"\nb,B?,['3']\nc,C?,\"['1', '2\""
    assert problems(content, judgment_columns="samples")[0].startswith(
        "line 4, case 'c', samples: should be a list"
    )


def test_a_video_has_a_column_for_each_detector_and_can_have_a_row_for_each_frame():
    content = "video_id;frame;x;k;split;sharpness\nv;0;0,9;95;test;3\nw;0;0,1;20;test;4\nv;30;0,8;;test;5"
    first, _ = read(content, **advised(content))
    found = [(each.source, each.index, each.score, each.metadata["sharpness"]) for each in first.judgments]
    assert found == [("x", 0, 0.9, "3"), ("k", 0, 0.95, "3"), ("x", 30, 0.8, "5")]
    assert (first.kind, first.metadata) == ("video", {"split": "test"})


def test_the_direction_of_a_detector_is_never_guessed():
    content = "video,x,k_prob_real\nA,0.9,0.03"
    with pytest.raises(InvalidInput, match="'k_prob_real=real_score'"):
        read(content, judgment_columns="x,k*")
    assert values("score", content, **advised(content)) == [0.9, 0.97]
    assert "label-numbers" in problems("video,x,k\nA,1,0", judgment_columns="x,k")[0]
    assert values("label", "video,x\nA,1", judgment_columns="x", label_numbers="0=fake,1=real") == [
        "AUTHENTIC"
    ]


def test_a_claim_has_a_column_for_each_model():
    content = "id,claim,x,k,z\nc,It opened.,entailment,neutral,contradiction"
    [case] = read(content, **advised(content))
    assert (case.kind, [each.source for each in case.judgments]) == ("claim", ["x", "k", "z"])


def test_scores_of_nothing_in_particular_need_the_kind():
    with pytest.raises(InvalidInput, match="give the kind option"):
        read("id,x,k\na,0.91,0.8", judgment_columns="x,k")


@pytest.mark.parametrize("pattern", ["votes", "votes.*"])
def test_judges_can_be_nested_in_one_object(pattern):
    rows = [
        {"id": 1, "text": "A", "n": 3, "votes": {"x": True, "k": {"verdict": False, "reason": "No."}}},
        {"id": 2, "text": "B", "votes": {"x": None, "late": True}},
    ]
    first, second = read(as_lines(rows), judgment_columns=pattern)
    votes = [{"source": "x", "label": True}, {"source": "k", "label": False, "reasoning": "No."}]
    assert first == parse_case({"id": 1, "text": "A", "n": 3, "votes": votes})
    assert [each.source for each in second.judgments] == ["late"]
    assert read(as_lines(rows), **advised(as_lines(rows))) == [first, second]


def test_a_key_for_each_model_can_hold_its_generations():
    content = example("key-per-model.jsonl")
    [result] = results(content, **advised(content))
    assert (result["verdict"], result["counted"], result["correct"]) == ("42", 2, True)


def test_the_option_is_refused_for_cases_that_have_their_lists():
    with pytest.raises(InvalidInput, match="leave it out"):
        read('{"votes": [{"label": "a"}]}', judgment_columns="votes")


@pytest.mark.parametrize(
    ("content", "bad", "mended"),
    [
        ("id,video,x,k\na,A,95,0.9\nb,B,80,0.8\nc,C,1,oops", "oops", "0.2"),
        ('{"id": "a", "video": "A", "x": 95, "k": 0.9}\n{"id": "b", "video": "B", "x": 80, "k": 0.8}\n'
         '{"id": "c", "video": "C", "x": 1, "k": "oops"}', '"k": "oops"', '"k": 0.2'),
    ],
)  # fmt: skip
def test_mended_rejects_are_read_as_their_file_was(content, bad, mended):
    out = io.BytesIO()
    with opened(content, judgment_columns="x,k", source="run") as cases:
        rejects = cases.rejects(out)
        for entry in cases:
            if entry.problems:
                rejects.add(entry, entry.problems)
    [case] = read(out.getvalue().replace(bad.encode(), mended.encode()))
    assert [(each.source, each.score) for each in case.judgments] == [("run/x", 0.01), ("run/k", 0.2)]


def test_a_bad_row_spoils_only_itself():
    found = problems("id,text,x,k\n,A,good,bad\nb,B, C,good,bad\nc,C,good,good", judgment_columns="x,k")
    assert [problem[:22] for problem in found] == ["line 2, id: is empty; ", "line 3: has 5 cells un"]
    [problem] = problems('{"text": "A", "x": "good"}\n{"text": \n', judgment_columns="x")
    assert problem.startswith("line 2")


def test_plain_rows_become_cases_without_django():
    judge = JudgeColumn(1, "x", lambda cell: [{"source": "x", "label": cell}] if cell != "" else [])
    reader = RowReader(Plan(Kind("item"), [judge], [ValueColumn(0, "id", "id", str)]))
    cases = [reader.case([(0, row)]) for row in [(7, True), (8, 1), (9, float("nan"))]]
    assert [[vote.label for vote in case.judgments] for case in cases] == [["true"], ["1"], []]
    check = "import sys, aggregation.reading.wide.row_cases; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
