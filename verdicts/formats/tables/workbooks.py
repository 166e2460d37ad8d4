"""XLSX workbooks."""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from decimal import InvalidOperation
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import Any
from zipfile import BadZipFile, ZipFile

from defusedxml.ElementTree import fromstring
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import ARC_CONTENT_TYPES, ARC_STYLE, SHARED_STRINGS

from aggregation.errors import InvalidInput
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.cells import Cell
from aggregation.reading.tables.rows import PREVIEW_ROWS, Row, Table, Top, filled
from aggregation.text import quote
from aggregation.wording import listing
from verdicts.formats.tables.sheet_cells import number, shown_as
from verdicts.formats.tables.sheet_parts import SharedStrings, SheetRows, merge_parts, merged_down
from verdicts.formats.unpacking import Content, check_size

# For the parts that are read whole: the list of sheets, the styles and the like.
_MAX_PART_BYTES = 8 * 2**20
_MAX_SHEETS = 200
# What zipfile, the XML parsers and openpyxl raise between them for a broken file.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, InvalidOperation),
)


def read_workbook(content: Content, options: ReadOptions, stack: ExitStack, *, preview: bool) -> Table:
    with _refusing_damage():
        book = _Workbook(content, stack)
        name = _chosen_sheet(book, options)
        rows = book.rows(name, merges=True)
        top = Top.of(rows, options)
    if top is None:
        raise InvalidInput.at("", f"the sheet {quote(name)} holds no cases")
    notes = top.notes()
    if others := [quote(other) for other in book.sheets if other != name]:
        notes.append(f"Only the sheet {quote(name)} was read, not {listing(others)}.")
    previewed = list(islice(rows, PREVIEW_ROWS)) if preview else []
    body = chain(top.rows[top.place + 1 :], previewed if preview else rows)
    is_cut = len(previewed) == PREVIEW_ROWS
    return Table(f"XLSX (sheet {quote(name)})", top.header, body, notes, partial=is_cut)


def sheet_names(content: Content, stack: ExitStack) -> list[str]:
    with _refusing_damage():
        return list(_Workbook(content, stack).sheets)[:_MAX_SHEETS]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InvalidInput:
        raise
    except _DAMAGE:
        message = (
            "the file starts like a workbook or a zip archive, but is damaged; save it again as XLSX or CSV"
        )
        raise InvalidInput.at("", message) from None


class _Archive(ZipFile):
    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        if self.getinfo(name).file_size > _MAX_PART_BYTES:
            message = (
                f"the workbook's part {quote(name)} is too large: the limit is 8 MiB; save the sheet as CSV"
            )
            raise InvalidInput.at("", message)
        # Without a size, zipfile inflates all that there is before it believes the declared one.
        with self.open(name) as part:
            return part.read(_MAX_PART_BYTES)


class _Workbook:
    def __init__(self, content: Content, stack: ExitStack) -> None:
        reader: Any = ExcelReader(content.stream, read_only=True, keep_links=False)
        reader.archive.close()
        self._archive = reader.archive = stack.enter_context(_Archive(content.stream))
        _check_archive(self._archive)
        with warnings.catch_warnings(action="ignore"):
            reader.read_manifest()
            reader.read_workbook()
            found = [pair for pair in reader.parser.find_sheets() if "worksheet" in pair[1].Type]
        self.sheets: dict[str, str] = {sheet.name: link.target for sheet, link in found}
        self.visible: list[str] = [sheet.name for sheet, _ in found if sheet.state == "visible"]
        self._styles = [shown_as(code, reader.wb.epoch) for code in self._number_formats()]
        strings = reader.package.find(SHARED_STRINGS)
        self._strings = SharedStrings(
            strings and stack.enter_context(self._archive.open(strings.PartName[1:])),
            stack.enter_context(SpooledTemporaryFile(16 * 2**20)),  # noqa: SIM115
        )

    def _number_formats(self) -> list[str]:
        if ARC_STYLE not in self._archive.namelist():
            return []
        styles = fromstring(self._archive.read(ARC_STYLE))
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = BUILTIN_FORMATS | {int(each.attrib["numFmtId"]): each.attrib["formatCode"] for each in own}
        return [codes.get(int(xf.get("numFmtId", 0)), "") for xf in styles.iterfind("{*}cellXfs/{*}xf")]

    def rows(self, name: str, *, merges: bool = False) -> Iterator[Row]:
        """The rows that hold anything. With `merges`, a cell merged downwards counts for each of its rows."""
        with _refusing_damage(), self._archive.open(self.sheets[name]) as part:
            waiting = merged_down(part) if merges else []
            part.seek(0)
            merged: dict[int, tuple[int, Cell]] = {}
            total = 0
            for line, raw in SheetRows(part, self._strings, data_only=True):
                cells = {each["column"] - 1: cell for each in raw if (cell := self._cell(each)) != ""}
                if not cells:
                    continue
                merged = {column: held for column, held in merged.items() if held[0] >= line}
                cells |= {column: cell for column, (_, cell) in merged.items()}
                while waiting and merge_parts(waiting[-1])[0] <= line:
                    first, last, column = merge_parts(waiting.pop())
                    if first == line and column in cells:
                        merged[column] = last, cells[column]
                row = [cells.get(column, "") for column in range(max(cells) + 1)]
                # One shared string can stand in any number of cells.
                total += len(row) + sum(len(cell) for cell in cells.values() if isinstance(cell, str))
                check_size(total, unpacked=True)
                yield line, row

    def _cell(self, raw: dict[str, Any]) -> Cell:
        text, style = raw["value"], raw["style_id"]
        if not text:
            return ""
        if raw["data_type"] == "n":
            return (self._styles[style] if style < len(self._styles) else number)(text)
        if raw["data_type"] == "b":
            return "TRUE" if text in ("1", "true") else "FALSE"
        return unescape(text).strip()


def _check_archive(archive: ZipFile) -> None:
    names = archive.namelist()
    if "content.xml" in names:
        what = "an OpenDocument file (.ods); save it as XLSX or CSV"
    elif "xl/workbook.bin" in names:
        what = "a binary workbook (.xlsb); save it as XLSX or CSV"
    elif ARC_CONTENT_TYPES not in names:
        what = "a zip archive; unpack it first, or use gzip"
    elif not any(name.startswith("xl/") for name in names):
        what = "an Office document, but not a workbook; save its table as XLSX or CSV"
    else:
        # zipfile never gives more than the size that a part declares.
        check_size(sum(part.file_size for part in archive.infolist()), unpacked=True)
        return
    raise InvalidInput.at("", f"the file is {what}")


def _chosen_sheet(book: _Workbook, options: ReadOptions) -> str:
    if not 0 < len(book.sheets) <= _MAX_SHEETS:
        raise InvalidInput.at("", f"a workbook needs from 1 to {_MAX_SHEETS} sheets")
    if options.sheet:
        for name in book.sheets:
            if name.strip().casefold() == options.sheet.strip().casefold():
                return name
        names = listing(list(map(quote, book.sheets)))
        raise InvalidInput.at("sheet", f"there is no sheet {quote(options.sheet)}, only {names}")
    names_seen = book.visible or list(book.sheets)
    if len(names_seen) == 1:
        return names_seen[0]
    ranks = {name: _rank(Top.of(book.rows(name), options)) for name in names_seen}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1 and ranks[best[0]]:
        names = listing(list(map(quote, best)))
        raise InvalidInput.at(
            "", f"the sheets {names} could each hold cases; choose one with the sheet option"
        )
    return best[0]


def _rank(top: Top | None) -> int:
    """2 for a sheet with rows under a known header, 1 for any other table, and 0 for the rest."""
    if top is None or top.place == len(top.rows) - 1 or filled(top.header[1]) < 2:
        return 0
    return 2 if top.known >= 2 else 1
