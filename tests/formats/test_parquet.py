import gzip
import io
from datetime import UTC, datetime

import pyarrow
import pyarrow.parquet
import pytest

from aggregation.errors import InvalidInput
from aggregation.parsing import parse_case
from tests.builders import item, store
from tests.formats.files import TABLES, TWINS, opened, problems, read, twins, values
from verdicts.formats import parquet


def as_parquet(table):
    pyarrow.parquet.write_table(table, out := io.BytesIO())
    return out.getvalue()


def of_rows(rows):
    return as_parquet(pyarrow.Table.from_struct_array(pyarrow.array(rows)))


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_and_nested_cases_read_as_their_twins(kind):
    header, *rows = TABLES[kind]
    table = of_rows(
        [{name: None if cell == "" else cell for name, cell in zip(header, row, strict=True)} for row in rows]
    )
    assert read(table) == read(gzip.compress(table)) == read(of_rows(TWINS[kind])) == twins(kind)


def test_values_keep_their_meaning():
    moment = datetime(2026, 3, 4, 10, 30, tzinfo=UTC)
    columns = {
        "id": [2**60, 2],
        "claim": pyarrow.array(["A", "B"]).dictionary_encode(),
        "label": ["supports", "refutes"],
        "confidence": pyarrow.array([0.92, float("nan")], pyarrow.float32()),
        "published_at": pyarrow.array([moment, None], pyarrow.timestamp("ns", "UTC")),
    }
    content = as_parquet(pyarrow.table(columns))
    assert (values("confidence", content), values("published_at", content)) == ([0.92, None], [moment, None])
    assert read(content)[0].id == str(2**60)


def test_judges_can_be_columns_a_struct_or_a_list():
    votes = [{"source": "x", "label": "true"}, {"source": "k", "label": 2}]
    expected = [parse_case({"id": "a", "votes": votes})]
    assert read(of_rows([{"id": "a", "x": True, "k": 2.0}]), judgment_columns="x,k") == expected
    assert read(of_rows([{"id": "a", "judges": {"x": True, "k": 2}}]), judgment_columns="judges") == expected
    samples = of_rows([{"question": "Q?", "samples": ["4", None, "5"]}])
    assert values("text", samples, judgment_columns="samples") == ["4", "5"]


def test_a_problem_names_its_row_and_a_preview_reads_the_first_rows(monkeypatch):
    content = of_rows([{"id": "a", "label": "supports"}, {"id": "b", "label": "perhaps"}])
    assert problems(content)[0].startswith("line 2, case 'b', label")
    monkeypatch.setattr(parquet, "PREVIEW_ROWS", 1)
    with opened(content, preview=True) as cases:
        assert (cases.partial, [entry.case.id for entry in cases]) == (True, ["a"])


def test_a_file_that_is_cut_short_is_refused():
    with pytest.raises(InvalidInput, match="damaged or cut short"):
        read(of_rows([{"id": "a", "label": "supports"}])[:-9])


def test_an_export_has_typed_columns(api, items, monkeypatch):
    monkeypatch.setattr(parquet, "_ROWS_A_GROUP", 1)
    address = "/api/v1/projects/items/export.parquet"
    assert pyarrow.parquet.read_table(io.BytesIO(api.get(address).getvalue())).num_rows == 0
    store(items, item("=007", "1", "1", "0", gold="1"), item("b", "good"))
    content = api.get(address).getvalue()
    first, second = pyarrow.parquet.read_table(io.BytesIO(content)).to_pylist()
    assert [first[name] for name in ("id", "verdict", "counted", "correct")] == ["=007", "1", 3, True]
    assert (first["confidence"], second["gold"]) == (pytest.approx(2 / 3), None)
    assert first["created_at"] == items.cases.get(external_id="=007").created_at
    with pytest.raises(InvalidInput, match="an export of results"):
        read(content)


def test_without_pyarrow_each_way_in_and_out_says_what_to_install(api, browser_as, items, monkeypatch):
    content, lead = of_rows([{"id": "a", "label": "supports"}]), browser_as()
    store(items, item())
    assert "parquet?" in lead.get("/projects/items/cases/").text
    monkeypatch.setattr(parquet, "find_spec", lambda name: None)
    with pytest.raises(InvalidInput, match=r"pip install 'verdict-desk\[parquet\]'"):
        read(content)
    refused = api.get("/api/v1/projects/items/export.parquet")
    assert (refused.status_code, "verdict-desk[parquet]" in refused.text) == (400, True)
    page = lead.get("/projects/items/cases/").text
    assert ("parquet?" in page, "verdict-desk[parquet]" in page) == (False, True)
