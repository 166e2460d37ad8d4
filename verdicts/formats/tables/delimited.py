"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO

from aggregation.errors import InvalidInput
from aggregation.reading.options import DELIMITERS, ReadOptions
from aggregation.reading.tables.cells import Cell
from aggregation.reading.tables.rows import MAX_COLUMNS, MAX_ROW_LENGTH, Row, Table, Top, filled, row_too_long
from verdicts.formats.decoding import UTF_8, WESTERN, check_encoding, open_text
from verdicts.formats.unpacking import Content

_NAMES = {mark: name for name, mark in DELIMITERS.items()}
_SEP_LINE = re.compile(r'"?sep=([^\w\s"]|\t)"?[,;\t ]*(?:\r\n?|\n)', re.IGNORECASE)
_OPEN_QUOTE = 'a quote is left open, or stands inside a quoted cell; close it, or write it twice ("")'


def read_delimited(content: Content, encoding: str, options: ReadOptions) -> Table:
    # The limit is the whole process's, and its default is less than a text field may hold.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
    check_encoding(content, encoding)
    start = open_text(content, encoding, newline="").read(2**17)
    delimiter, top = _layout(start, options)
    text = open_text(content, encoding, newline="")
    rows = _rows(_Lines(text, top.header[0]), delimiter, len(top.header[1]), content.partial)
    if (first := next(rows, None)) is None:
        raise InvalidInput.at("", "the file holds no cases")
    notes = top.notes()
    # Nearly any bytes decode as Windows-1252, so only a person can tell whether it is right.
    if encoding == WESTERN and not options.encoding:
        notes.append(f"The file was read as {WESTERN}. If letters look wrong, use the encoding option.")
    return Table(_in_words(delimiter, encoding), first, rows, notes, delimiter, content.partial, encoding)


def _in_words(delimiter: str, encoding: str) -> str:
    details = [] if delimiter in ",\t" else [f"{_NAMES.get(delimiter, repr(delimiter))}s"]
    details += [encoding] if encoding != UTF_8 else []
    name = "TSV" if delimiter == "\t" else "CSV"
    return f"{name} ({', '.join(details)})" if details else name


def _layout(start: str, options: ReadOptions) -> tuple[str, Top]:
    """The delimiter that gives the likeliest header, and the first rows under that delimiter."""
    first = start.partition("\n")[0].strip('\r" ')
    if (options.judge or options.takes_bare) and first.casefold() in ("claim", "question", "text"):
        # One column, of what is to be judged. A comma is then part of the text, with or without quotes.
        return "\t", Top([(1, [first])], place=0, known=1)
    delimiters = list(_NAMES)
    if declared := _SEP_LINE.match(start):
        delimiters, start = [declared[1]], "\n" + start[declared.end() :]
    if options.delimiter:
        delimiters = [DELIMITERS[options.delimiter]]
    layouts = []
    for delimiter in delimiters:
        if top := Top.of(_loosely(start, delimiter), options):
            regular = sum(len(cells) == len(top.header[1]) > 1 for _, cells in top.rows)
            layouts.append(((top.known if top.known > 1 else 0, regular), delimiter, top))
    if not layouts:
        raise InvalidInput.at("", "the file holds no cases")
    _, delimiter, top = max(layouts, key=lambda layout: layout[0])
    if filled(top.header[1]) < 2:
        raise InvalidInput.at(
            "",
            "the file is neither JSON nor a table: no header was found with names between commas, "
            "semicolons, tabs or pipes",
            line=top.header[0],
        )
    return delimiter, top


def _loosely(start: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    for cells in reader:
        if any(map(str.strip, cells)):
            yield line, [cell.strip() for cell in cells]
        line = reader.line_num + 1


class _Lines:
    """Feeds the CSV reader, and holds the lines of the row that it is reading."""

    def __init__(self, text: TextIO, first: int) -> None:
        self._text = text
        self._length = 0
        self.held: list[str] = []
        self.number = first
        for _ in range(first - 1):
            text.readline()

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(MAX_ROW_LENGTH + 1):
            self._length += len(line)
            if self._length > MAX_ROW_LENGTH:
                raise row_too_long(self.number)
            self.held.append(line)
            # Files that were joined keep their byte-order marks, and DOS ends a file with Ctrl-Z.
            yield line.lstrip("\ufeff\x1a")

    def next_row(self) -> None:
        self.number += len(self.held)
        self.held = []
        self._length = 0


def _rows(lines: _Lines, delimiter: str, width: int, partial: bool) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        try:
            raw = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if partial and "end of data" in str(error):
                return
            raw = _mended(lines, delimiter, width)
        if len(raw) > MAX_COLUMNS:
            raise row_too_long(lines.number)
        if len(lines.held) > 1 and _are_rows(lines.held, delimiter, width):
            raise InvalidInput.at("", _OPEN_QUOTE, line=lines.number)
        cells: list[Cell] = list(map(str.strip, raw))
        if any(cells) and (not partial or lines.held[-1].endswith(("\n", "\r"))):
            yield lines.number, cells
        lines.next_row()


def _mended(lines: _Lines, delimiter: str, width: int) -> list[str]:
    """A row with spaces after a closing quote, or from a TSV file that does not quote at all."""
    if len(lines.held) == 1:
        line = lines.held[0]
        tight = re.sub(rf'" +(?={re.escape(delimiter)}|[\r\n]|$)', '"', line)
        try:
            return next(csv.reader([tight], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            if delimiter == "\t" and line.count("\t") == width - 1:
                return line.split("\t")
    raise InvalidInput.at("", _OPEN_QUOTE, line=lines.number)


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Two stray quotes can pair up, and make one cell of the rows between them."""
    return width > 2 and all(line.count(delimiter) == width - 1 for line in chain(lines[:1], lines[-1:]))
