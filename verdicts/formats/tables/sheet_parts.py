"""The big parts of a workbook, streamed, with what openpyxl's read-only mode leaves out.

By itself it holds every shared string in memory, takes a row of any size, does not tell of merged cells,
and reads a formula that was never worked out as an empty cell.
"""

import re
from array import array
from collections.abc import Iterator
from typing import IO, Any

from defusedxml.ElementTree import iterparse
from openpyxl.utils.cell import column_index_from_string, get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from aggregation.errors import InvalidInput
from aggregation.reading.tables.rows import MAX_COLUMNS, MAX_ROW_LENGTH, row_too_long

_MAX_MERGES = 2_000_000
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")


class _Children:
    """The children of one element of a part. Each is forgotten once it is used, and has a limit on its size."""

    def __init__(self, part: IO[bytes], parent: str) -> None:
        self._part, self._parent, self._held = part, parent, 0

    def read(self, size: int = 2**16) -> bytes:
        self._held += size
        if self._held > 2 * MAX_ROW_LENGTH:
            raise InvalidInput.at("", "the workbook has a row or a text that is too long: the limit is 4 MiB")
        return self._part.read(size)

    def __iter__(self) -> Iterator[Any]:
        events = iterparse(self, ("start", "end"), forbid_dtd=True)
        for parent in (element for _, element in events if element.tag.endswith(self._parent)):
            for event, element in events:
                if element is parent:
                    return
                if event == "end" and element is parent[0]:
                    yield element
                    del parent[0]
                    self._held = 0


class SharedStrings:
    """A workbook's texts by number, kept in `store`."""

    def __init__(self, part: IO[bytes] | None, store: IO[bytes]) -> None:
        self._store = store
        self._ends = array("L", [0])
        for each in _Children(part, "}sst") if part else ():
            text = "".join(run.findtext("{*}t", "") for run in (each, *each.iterfind("{*}r")))
            self._ends.append(self._ends[-1] + store.write(text.encode()))

    def __getitem__(self, number: int) -> str:
        start, end = self._ends[number], self._ends[number + 1]
        self._store.seek(start)
        return self._store.read(end - start).decode()


class SheetRows(WorkSheetParser):
    """Each row's number, and its cells with their values as the text that is stored."""

    source: IO[bytes]

    def __iter__(self) -> Iterator[tuple[int, list[dict[str, Any]]]]:
        for row in _Children(self.source, "}sheetData"):
            self._length = 0
            yield self.parse_row(row)
            self.row_dimensions.clear()

    def parse_cell(self, element: Any) -> dict[str, Any]:
        stored_as = element.get("t", "n")
        # openpyxl would refuse the "true" and "NaN" that some programs write.
        if stored_as in ("n", "b", "d"):
            element.set("t", "str")
        cell: dict[str, Any] = super().parse_cell(element)
        if cell["value"] is None and stored_as != "str" and element.find(FORMULA_TAG) is not None:
            message = "holds a formula that was never worked out; open the workbook and save it again"
            raise InvalidInput.at(
                f"column {get_column_letter(cell['column'])}", message, line=self.row_counter
            )
        # One shared string can stand in any number of cells, so they are counted as they come.
        self._length += len(cell["value"] or "")
        if self._length > MAX_ROW_LENGTH or self.col_counter > MAX_COLUMNS:
            raise row_too_long(self.row_counter)
        return cell | {"data_type": stored_as}


def merged_down(part: IO[bytes]) -> list[int]:
    """The merges that span rows, the last first. They follow the rows, so they take a pass of their own."""
    merges: list[int] = []
    rest = b""
    while chunk := part.read(2**16):
        chunk = rest + chunk
        end = max(0, len(chunk) - 64)
        for found in _MERGE.finditer(chunk):
            end = max(end, found.end())
            first, last = int(found[2]), int(found[3])
            if last > first:
                # One number for the three keeps a million merges small.
                merges.append(first << 40 | last << 16 | column_index_from_string(found[1].decode()) - 1)
        if len(merges) > _MAX_MERGES:
            raise InvalidInput.at("", f"the sheet has too many merged cells: the limit is {_MAX_MERGES:,}")
        rest = chunk[end:]
    return sorted(merges, reverse=True)


def merge_parts(merge: int) -> tuple[int, int, int]:
    """A merge's first row, last row and column."""
    return merge >> 40, merge >> 16 & 0xFFFFFF, merge & 0xFFFF
