import csv
import io
import json

import pytest

from aggregation import InvalidInput
from tests.formats.files import as_csv, as_xlsx, example, opened, problems, read, results, values
from verdicts.formats.tables.rejects_workbook import write_workbook


def rejected(content, **options):
    out = io.BytesIO()
    with opened(content, **options) as cases:
        rejects = cases.rejects(out)
        for entry in cases:
            if entry.problems:
                rejects.add(entry, entry.problems)
    return rejects.suffix, out.getvalue().decode()


def rows_of(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def test_a_tables_rejects_have_its_own_cells_and_once_mended_give_what_the_mended_table_gives():
    table = (
        "id;claim;label;confidence;published_at\n"
        "a;=1+1;supports;1;03/04/2026\nb;B;refutes;92;25/04/2026\na;=1+1;oops;;\nb;B;refutes;80;\n"
    )
    suffix, text = rejected(table)
    header, first, second = rows_of(text)
    assert (suffix, header[0], header[-1]) == (".csv", "import_problems", "import_reading")
    assert first[:-1] == ["", "a", "'=1+1", "supports", "1", "03/04/2026"]
    assert second[0].startswith("line 4, case 'a', label")
    assert read(text.replace("oops", "neutral")) == read(table.replace("oops", "neutral"))[:1]
    assert rows_of(rejected(text)[1])[0] == header


def test_mended_percentages_keep_their_scale():
    mended = rejected(example("percent-with-a-typo.csv"))[1].replace(",600,", ",60,")
    assert values("confidence", mended) == [0.95, 0.92, 0.6]
    assert results(mended)[0]["verdict"] == "SUPPORTED"


@pytest.mark.parametrize(
    "mended",
    [
        rejected(example("percent-with-a-typo.csv"))[1].replace(",600,", ",0.6,"),
        "import_problems,id,label,Confidence (%)\n,p,supports,0.95\n,p,supports,0.92\nline 6,p,refutes,60",
    ],
    ids=["a fraction typed among percentages", "rejects of the first release"],
)
def test_fractions_beside_percentages_in_rejects_are_asked_about(mended):
    with pytest.raises(InvalidInput, match="write them with %"):
        read(mended)


def test_mended_rejects_keep_their_mapping_unless_another_is_given():
    columns = {"Verdict": "gold", "Model call": "label", "Sure": "confidence"}
    mended = rejected(example("own-headers-with-a-typo.csv"), columns=columns)[1].replace(
        "suports", "supports"
    )
    [case], [result] = read(mended), results(mended)
    assert (case.id, case.gold, result["verdict"], result["counted"]) == ("m-2", "REFUTED", "SUPPORTED", 1)
    assert values("confidence", mended, columns={"Sure": "metadata"}) == [None, None]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("id,score,time\na,-4,0\na,3,1\nb,0.2,0\nb,0.1,oops", {"scale": "logit"}),
        ("id,label,time\nb,0,0\nb,1,oops", {"label_numbers": "0=fake,1=real"}),
        ("id,label,score,time\nb,real,0.9,oops", {"score_as": "confidence"}),
        ("id;answer;score;tokens\na;x;0,5;1\nb;x;1.250;oops", {}),
        ("id,label,time\na,fake,0\nb,unsure,oops", {}),
        ("id,label,time\na,fake,0\n,fake,1\nb,fake,0\n,real,oops\nc,fake,0\n,fake,1", {}),
        ("id,label,score,time\na,fake,0.9,0\na,real,0.1,1\nb,fake,0.4,oops", {}),
        ("id,label,label,time\nb,x,fake,oops", {"columns": ["label=metadata", "label (column 3)=label"]}),
        ('id,question,answer,tokens\nb,"\'=x",-1/2,oops', {}),
        ('{"id": "b", "frames": [{"label": 1, "time": "oops"}]}', {"label_numbers": "1=real"}),
    ],
)
def test_what_the_other_rows_or_the_options_settled_holds_for_the_rejects(table, options):
    wanted = [case for case in read(table.replace("oops", "7"), **options) if case.id == "b"]
    suffix, text = rejected(table, **options)
    assert read(text.replace("oops", "7")) == wanted
    if suffix == ".csv":
        assert read(as_csv(rows_of(text.replace("oops", "7")), delimiter=";")) == wanted


def test_rejects_are_known_under_headers_in_another_letter_case():
    header, rows = rejected("id,label,confidence\na,fake,90\na,fake,80\nb,oops,1")[1].split("\n", 1)
    [case] = read(f"{header.upper()}\n{rows.replace('oops', 'fake')}")
    assert (case.judgments[0].confidence, case.judgments[0].metadata) == (0.01, {})


def test_a_row_with_a_cell_too_many_stays_bad_until_it_is_mended():
    text = rejected("id,claim,label,confidence\na,A,supports,90\na,A,supports,80\nb,One, two,refutes,1")[1]
    assert "cells under" in problems(text)[0]
    assert values("confidence", text.replace("One,two", '"One, two"')) == [0.01]


def test_the_rejects_of_two_files_are_not_read_as_one():
    first, second = (rejected(f"id,label,confidence\na,fake,{n}\na,oops,{n}")[1] for n in (0.9, 90))
    with pytest.raises(InvalidInput, match="differs from that of the first row"):
        read(first + second.split("\n", 1)[1])


def test_a_workbooks_rejects_come_as_a_workbook_with_text_kept_as_text():
    rows = [["id", "question", "answer", "score", "tokens"], ["007", "=1+1", "1/2", 1.234, "oops"]]
    mended, book = rejected(as_xlsx(rows))[1].replace("oops", "7"), io.BytesIO()
    write_workbook(io.BytesIO(mended.encode()), ".csv", book)
    rows[1][-1] = 7
    assert read(book.getvalue()) == read(mended) == read(as_xlsx(rows))


def test_a_cell_that_a_workbook_would_cut_short_is_refused():
    text = rejected(f"id,candidate,tokens\nq,{'long ' * 7_000},oops")[1]
    with pytest.raises(InvalidInput, match="take the CSV"):
        write_workbook(io.BytesIO(text.encode()), ".csv", io.BytesIO())


def test_json_rejects_keep_broken_lines_and_can_be_mended():
    good, bad = (json.dumps({"id": label, "frames": [{"label": label}]}) for label in ("fake", "oops"))
    suffix, text = rejected(f'{good}\n{bad}\n{{"id": \n')
    mendable, broken = text.splitlines()
    assert (suffix, broken) == (".jsonl", '{"id":')
    assert json.loads(mendable)["import_problems"][0].startswith("line 2")
    assert read(mendable.replace("oops", "fake")) == read(good)
