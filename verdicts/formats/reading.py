"""From a file to checked cases. The format is recognised by content, never by name."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from aggregation.errors import InvalidInput
from verdicts.formats.decoding import encoding_of, start_of
from verdicts.formats.entries import CaseFile, Column, Entry, Rejects, UnplacedColumns, on_line
from verdicts.formats.json_cases import JsonCases
from verdicts.formats.options import ReadOptions, parse_read_options
from verdicts.formats.tables.delimited import read_delimited
from verdicts.formats.tables.known_reading import Recall
from verdicts.formats.tables.table_cases import TableCases
from verdicts.formats.unpacking import ZIP, Content, unpack

__all__ = [
    "CaseFile",
    "Column",
    "Entry",
    "ReadOptions",
    "Recall",
    "Rejects",
    "UnplacedColumns",
    "on_line",
    "open_cases",
    "parse_read_options",
    "sheets_in",
]

# A table's title can start with a bracket too, as in "[Draft] results". JSON Lines can start with a bad line.
_JSON = re.compile(r'\s*+(?:\{|\[\s*(?:[\[\]{"]|-?[0-9.]+\s*,|$)|(?>[^\n,;\t]*\n|[#/].*\n){1,5}[\[{]\s*[{"])')
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table)", re.IGNORECASE)


@contextmanager
def open_cases(
    file: BinaryIO,
    options: ReadOptions,
    *,
    prompts: BinaryIO | None = None,
    preview: bool = False,
    recall: Recall | None = None,
) -> Iterator[CaseFile]:
    """A problem with the whole file raises InvalidInput, here or while it is read. A preview reads only its start."""
    with ExitStack() as stack:
        content = unpack(file, stack, preview=preview)
        cases = _recognised(content, options, stack, prompts, preview, recall)
        if content.gzipped:
            cases.format += ", gzipped"
        yield cases


def sheets_in(file: BinaryIO) -> list[str]:
    """The names of a workbook's sheets. Any other file, and a damaged one, has none."""
    with ExitStack() as stack, suppress(InvalidInput):
        content = unpack(file, stack, preview=True)
        if content.head(len(ZIP)) == ZIP:
            from verdicts.formats.tables.workbooks import sheet_names

            return sheet_names(content, stack)
    return []


def _recognised(
    content: Content,
    options: ReadOptions,
    stack: ExitStack,
    prompts: BinaryIO | None,
    preview: bool,
    recall: Recall | None,
) -> CaseFile:
    if content.head(len(ZIP)) == ZIP:
        # openpyxl takes longer to load than most files take to read.
        from verdicts.formats.tables.workbooks import read_workbook

        return TableCases(read_workbook(content, options, stack, preview=preview), options, stack, recall)
    encoding = encoding_of(content, options.encoding)
    start = start_of(content, encoding)
    if not content.size:
        raise InvalidInput.at("", "the file is empty: it holds no cases")
    if _MARKUP.match(start):
        raise InvalidInput.at("", "the file is HTML or XML; save its table as XLSX or CSV")
    if _JSON.match(start):
        return JsonCases(content, encoding, start, options, unpack(prompts, stack) if prompts else None)
    return TableCases(read_delimited(content, encoding, options), options, stack, recall)
