import io
from datetime import UTC, date, datetime, time

import openpyxl
import pytest

from aggregation.errors import InvalidInput
from tests.formats.files import as_xlsx, opened, read, values


@pytest.mark.parametrize("date_1904", [False, True])
def test_dates_percentages_and_numeric_ids_are_read_as_they_show(date_1904):
    rows = [
        ["id", "label", "confidence", "published_at"],
        [7, True, (0.923, "0%"), (date(2026, 3, 4), "dd/mm/yyyy")],
        [(7, "000"), "refutes", (50, '0"%"'), (datetime(2026, 3, 4, 10, 30), "m/d/yy h:mm")],  # noqa: DTZ001
    ]
    cases = read(as_xlsx(rows, date_1904=date_1904))
    assert [(case.id, each.confidence, each.published_at) for case in cases for each in case.judgments] == [
        ("7", 0.923, datetime(2026, 3, 4, tzinfo=UTC)),
        ("007", 0.5, datetime(2026, 3, 4, 10, 30, tzinfo=UTC)),
    ]


def test_times_are_seconds_and_stored_numbers_are_never_in_doubt():
    times = [
        (time(0, 1, 5, 500_000), "mm:ss.0"),
        (time(1, 5), "h:mm"),
        (time(1, 5), "[h]:mm:ss"),
        1.234,
        "0,5",
    ]
    book = as_xlsx([["id", "label", "time"], *(["v", "fake", each] for each in times)])
    assert values("time", book) == [65.5, 65, 3900, 1.234, 0.5]


def test_answers_stay_as_they_were_typed():
    book = as_xlsx(
        [["id", "answer"], *(["q", each] for each in (42, 0.1 + 0.2, (0.5, "0%"), "a\rb", "a_x0012_"))]
    )
    assert values("answer", book) == ["42", "0.3", "50%", "a\rb", "a_x0012_"]


def test_a_merged_cell_counts_for_each_of_its_rows():
    def merge(book, sheet):
        sheet.merge_range("A2:A3", "v")
        sheet.merge_range("C2:C3", "detector-a")

    book = as_xlsx([["id", "label", "source"], ["", "fake"], ["", "real"], ["v", "real"]], finish=merge)
    assert values("source", book) == ["detector-a", "detector-a", ""]


def test_a_formula_gives_its_result_and_one_without_a_result_is_refused():
    rows = [["id", "label", "confidence"], ["v", "fake", "=1/2"]]
    book = as_xlsx(rows, finish=lambda _, sheet: sheet.write_formula("C2", "=1/2", None, 0.5))
    assert values("confidence", book) == [0.5]
    unworked, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        unworked.active.append(row)
    unworked.save(out)
    with pytest.raises(InvalidInput, match="line 2, column C: holds a formula that was never worked out"):
        read(out.getvalue())


def test_the_one_sheet_with_cases_is_found_and_two_need_the_option():
    def add_sheet(book, _):
        sheet = book.add_worksheet("March")
        sheet.write_row(0, 0, ["id", "label"])
        sheet.write_row(1, 0, ["m", "fake"])

    with opened(as_xlsx([["Read me"]], finish=add_sheet)) as cases:
        assert cases.notes == ["Only the sheet 'March' was read, not 'Cases'."]
    both = as_xlsx([["id", "label"], ["v", "real"]], finish=add_sheet)
    with pytest.raises(InvalidInput, match=r"'Cases' and 'March' could each hold cases.*sheet option"):
        read(both)
    assert read(both, sheet="march")[0].id == "m"


@pytest.mark.parametrize("constant_memory", [False, True], ids=["shared", "inline"])
def test_a_text_that_is_partly_bold_is_read_whole(constant_memory):
    def embolden(book, sheet):
        sheet.write_rich_string("B2", "New ", book.add_format({"bold": True}), "York")

    book = as_xlsx([["id", "answer"], ["q"]], finish=embolden, constant_memory=constant_memory)
    assert values("answer", book) == ["New York"]
