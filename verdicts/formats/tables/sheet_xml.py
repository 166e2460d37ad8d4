"""The big parts of a workbook, streamed.

openpyxl's own reader holds every shared string in memory, does not tell of merged cells when it streams,
and reads a formula that was never worked out as an empty cell.
"""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, NoReturn
from xml.parsers import expat

from openpyxl.utils.cell import column_index_from_string

from aggregation.errors import InvalidInput
from verdicts.formats.tables.rows import MAX_COLUMNS, MAX_ROW_LENGTH, row_too_long

_CHUNK = 2**16
_MAX_DEPTH = 64
_MAX_MERGES = 2_000_000
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


@dataclass(slots=True)
class RawCell:
    column: int
    type: str
    style: int
    text: str = ""
    is_formula: bool = False


class _Parser:
    """Collects a sheet's rows. A shared string comes as a row of one cell."""

    def __init__(self) -> None:
        self.done: list[tuple[int, list[RawCell]]] = []
        self.line = self.depth = self.elements = self.length = 0
        self.cells: list[RawCell] = []
        self.in_text = self.in_pronunciation = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        self.elements += 1
        name = name.rpartition(":")[2]
        if name == "c":
            self._start_cell(attributes)
        elif name in ("v", "t"):
            self.in_text = bool(self.cells) and not self.in_pronunciation
        elif name == "row":
            self.line, self.length = int(attributes.get("r", self.line + 1)), 0
        elif name == "si":
            self.cells, self.length = [RawCell(0, "str", 0)], 0
        elif name == "f" and self.cells:
            self.cells[-1].is_formula = True
        elif name == "rPh":
            self.in_pronunciation = True
        if self.depth > _MAX_DEPTH:
            raise ValueError("nested too deep")

    def _start_cell(self, attributes: dict[str, str]) -> None:
        if letters := attributes.get("r", "").rstrip("0123456789"):
            column = column_index_from_string(letters) - 1
        else:
            column = self.cells[-1].column + 1 if self.cells else 0
        if len(self.cells) >= MAX_COLUMNS:
            raise row_too_long(self.line)
        self.cells.append(RawCell(column, attributes.get("t", "n"), int(attributes.get("s", 0))))

    def text(self, text: str) -> None:
        if self.in_text:
            self.length += len(text)
            if self.length > MAX_ROW_LENGTH:
                raise row_too_long(self.line or 1)
            self.cells[-1].text += text

    def end(self, name: str) -> None:
        self.depth -= 1
        self.in_text = False
        name = name.rpartition(":")[2]
        if name in ("row", "si"):
            self.done.append((self.line, self.cells))
            self.cells = []
        elif name == "rPh":
            self.in_pronunciation = False


def raw_rows(part: IO[bytes]) -> Iterator[tuple[int, list[RawCell]]]:
    handler = _Parser()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = handler.start
    parser.EndElementHandler = handler.end
    parser.CharacterDataHandler = handler.text
    parser.StartDoctypeDeclHandler = _refuse_entities
    unbroken = 0
    while chunk := part.read(_CHUNK):
        handler.elements = 0
        parser.Parse(chunk)
        unbroken = 0 if handler.elements else unbroken + len(chunk)
        if unbroken > 2 * MAX_ROW_LENGTH:
            raise row_too_long(handler.line or 1)
        yield from handler.done
        handler.done = []
    parser.Parse(b"", True)
    yield from handler.done


def _refuse_entities(*_: object) -> NoReturn:
    raise ValueError("a workbook has no document type")


def unescaped(text: str) -> str:
    """Excel writes the characters that XML cannot hold as `_x000D_`."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


class SharedStrings:
    """A workbook's texts by number, kept in `store`."""

    def __init__(self, part: IO[bytes] | None, store: IO[bytes]) -> None:
        self._store = store
        self._ends = array("L", [0])
        for _, cells in raw_rows(part) if part else ():
            self._ends.append(self._ends[-1] + store.write(cells[0].text.encode()))

    def __getitem__(self, number: int) -> str:
        start, end = self._ends[number], self._ends[number + 1]
        self._store.seek(start)
        return self._store.read(end - start).decode()


def merged_down(part: IO[bytes]) -> list[int]:
    """The merges that span rows, the last first. They follow the rows, so they take a pass of their own."""
    merges: list[int] = []
    rest = b""
    while chunk := part.read(_CHUNK):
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
