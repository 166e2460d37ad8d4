import pytest

from aggregation.errors import InvalidInput
from tests.formats.files import entries, problems, read, values
from verdicts.formats.reading import ReadOptions, UnplacedColumns, parse_read_options
from verdicts.kinds import KINDS


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("id,label,confidnce\nc,supports,0.9", "confidnce: .*did you mean 'confidence'"),
        ("id,label,Label\nc,supports,refutes", "Label: could be the label"),
        ("id,claim_id,label\n1,c,supports", "claim_id: could be the id"),
        ("id,claim,label,score\nc,A,supports,0.9", "score: may or may not be the confidence"),
        ("id,text,label\nc,A,supports", "text: could be the claim or the evidence"),
        ("id,label\nc,unsure", "kind option"),
        ("label,confidence\nsupports,0.9", "no column is the id"),
        ("nr,urteil\n1,fake", "columns option"),
    ],
)
def test_columns_that_cannot_be_placed_are_offered_for_mapping(table, words):
    with pytest.raises(UnplacedColumns, match=f"line 1.*{words}") as raised:
        read(table)
    assert [column.header for column in raised.value.columns] == table.split("\n")[0].split(",")


def test_the_options_place_what_the_headers_do_not():
    [case] = read(
        "nr,urteil,label\n1,unsure,x", kind="video", columns=["Nr=id", "urteil=label", "label=metadata"]
    )
    assert (case.kind, case.judgments[0].label, case.judgments[0].metadata) == (
        "video",
        "UNCERTAIN",
        {"label": "x"},
    )
    assert values("metadata", "id,label,label\nc,true,x", columns={"label (column 3)": "metadata"}) == [
        {"label (column 3)": "x"}
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_every_field_of_a_kind_has_a_column(kind):
    cells = {"label": "unsure", "gold": "unsure", "answer_type": "Text", "published_at": "2026-03-04"}
    row = [
        cells.get(field.replace("created", "published"), "1")
        for field in kind.spec.columns.own_names.values()
    ]
    given = {"kind": kind} if kind.spec.has_own_labels else {}
    [case] = read(f"{','.join(kind.spec.columns.own_names.values())}\n{','.join(row)}", **given)
    [judgment] = case.judgments
    # A vote's scores are by the user's own labels, which no header can stand for.
    names = [name for name in judgment.__dataclass_fields__ if not (given and name == "scores")]
    unset = [name for name in names if not getattr(judgment, name)]
    assert (case.kind, case.text, unset) == (kind, "1", ["metadata"])


def test_unknown_and_unnamed_columns_become_metadata_as_text():
    assert values("metadata", ",id,label,Room\n0,c,supports,007") == [{"column 1": "0", "Room": "007"}]


def test_without_an_id_the_text_forms_the_cases():
    cases = read("claim,label\nA,supports\nB,refutes\nA,neutral")
    assert [(case.text, len(case.judgments)) for case in cases] == [("A", 2), ("B", 1)]


def test_a_case_can_have_a_heading_row():
    [case] = read("id,question,answer\nq,Why?,\n,,4\n,,5")
    assert (case.text, [candidate.answer for candidate in case.judgments]) == ("Why?", ["4", "5"])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("a,A,perhaps,0.5", "Verdict: should be entailment"),
        ("a,A,supports,0,5", "has 5 cells under 4 headers"),
        ("a,Other,supports,0.5", "claim: is 'Other', but line 2 gives the same case 'A'"),
        ("a,A", "Verdict: is required"),
    ],
)
def test_one_bad_row_spoils_its_whole_case_and_no_other(row, words):
    bad, good = entries(f'id,claim,Verdict,confidence\na,A,supports,0.9\nb,"B\nB",refutes,0.9\n{row}')
    [problem] = bad.problems
    assert (bad.case, bad.line, problem.line, problem.case, good.case.id) == (None, 2, 5, "a", "b")
    assert words in str(problem)


def test_a_missing_id_is_no_ditto_where_ids_are_repeated():
    assert problems("id,label\na,fake\nb,real\n,real\na,fake")[0].startswith("line 4, id: is empty")


def test_ids_that_a_spreadsheet_rounded_are_not_merged():
    assert "has rounded" in problems("id,label\n1.23457E+18,fake\n1.23457E+18,real")[0]


@pytest.mark.parametrize(
    "rows", ['a,"Open,supports\nb,B,refutes', 'a,",supports\nb,",refutes', 'a,"A" b,true']
)
def test_a_stray_quote_names_its_line_and_swallows_no_rows(rows):
    with pytest.raises(InvalidInput, match="line 3: a quote is left open"):
        read(f"id,claim,label\nc,C,supports\n{rows}\n")


def test_typed_spaces_and_unquoted_tsv_keep_their_text():
    assert read('id, claim, label\na, "A, b" , supports')[0].text == "A, b"
    assert read('id\tclaim\tlabel\na\t"A" he said\tsupports')[0].text == '"A" he said'


def test_judgments_above_the_header_are_not_taken_for_a_title():
    with pytest.raises(InvalidInput, match="line 1: looks like a judgment"):
        read("a,fake,0.9\nid,label,confidence\nv,real,0.8")


def test_options_survive_json_and_bad_ones_are_named():
    options = parse_read_options({"label_order": "refutes,supports,nei", "columns": "A=id", "sheet": ""})
    assert ReadOptions.model_validate_json(options.model_dump_json()) == options
    assert parse_read_options(options.model_dump(mode="json")) == options
    for name, value in {"encoding": "zip", "scale": "5", "columns": "id", "label_order": "a"}.items():
        with pytest.raises(InvalidInput, match=f"^{name}: "):
            parse_read_options({name: value})


def test_a_row_of_totals_is_no_case_but_a_case_can_be_called_mean():
    assert [case.id for case in read("id,score\nmean,0.1\nv,0.2\nTotal,0.3")] == ["mean", "v"]
