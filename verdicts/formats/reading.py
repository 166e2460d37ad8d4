"""From a file to checked cases. The format is recognised by content, never by name."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import BinaryIO

from aggregation.errors import InvalidInput
from aggregation.reading.entries import CaseFile, Column, Entry, Rejects, UnplacedColumns, on_line
from aggregation.reading.layouts import table_cases
from aggregation.reading.options import ReadOptions, parse_read_options
from aggregation.reading.tables.known_reading import Recall
from verdicts.formats.decoding import UTF_8, encoding_of, start_of
from verdicts.formats.json_cases import JsonCases, as_unicode, records_in
from verdicts.formats.json_records import is_json_lines
from verdicts.formats.json_rows import json_row_cases
from verdicts.formats.parquet import ParquetRows
from verdicts.formats.tables.delimited import read_delimited
from verdicts.formats.tools.inspect_archive import inspect_archive
from verdicts.formats.tools.unread import why_text_is_unread
from verdicts.formats.unpacking import PARQUET, ZIP, Content, unpack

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
        if log := inspect_archive(content, stack, preview=preview):
            content = replace(content, partial=log.partial)
            return JsonCases(
                content, log.records(), "Inspect log", options, unpack(prompts, stack) if prompts else None
            )
        # openpyxl takes longer to load than most files take to read.
        from verdicts.formats.tables.workbooks import read_workbook

        return table_cases(read_workbook(content, options, stack, preview=preview), options, stack, recall)
    if content.head(len(PARQUET)) == PARQUET:
        return _parquet(ParquetRows(content, preview=preview), options, stack, recall)
    encoding = encoding_of(content, options.encoding)
    start = start_of(content, encoding)
    if not content.size:
        raise InvalidInput.at("", "the file is empty: it holds no cases")
    if _MARKUP.match(start):
        raise InvalidInput.at("", "the file is HTML or XML; save its table as XLSX or CSV")
    if _JSON.match(start):
        return _json(content, encoding, options, stack, recall, unpack(prompts, stack) if prompts else None)
    if advice := why_text_is_unread(start):
        raise InvalidInput.at("", advice)
    return table_cases(read_delimited(content, encoding, options), options, stack, recall)


def _json(
    content: Content,
    encoding: str,
    options: ReadOptions,
    stack: ExitStack,
    recall: Recall | None,
    prompts: Content | None = None,
) -> CaseFile:
    start, read_as = start_of(content, encoding), encoding if options.encoding else as_unicode(encoding)
    format = "JSON Lines" if is_json_lines(start) else "JSON"
    wide = json_row_cases(
        lambda: records_in(content, read_as),
        lambda rows: rows.table(format, read_as, partial=content.partial),
        options,
        stack,
        recall,
    )
    if wide:
        return wide
    cases = JsonCases(content, records_in(content, read_as), format, options, prompts)
    cases.encoding = read_as
    return cases


def _parquet(rows: ParquetRows, options: ReadOptions, stack: ExitStack, recall: Recall | None) -> CaseFile:
    if not rows.is_nested:
        return table_cases(rows.table(), options, stack, recall)
    if not (lines := rows.json_lines(stack)).size:
        raise InvalidInput.at("", "the file holds no cases")
    cases = _json(lines, UTF_8, options, stack, recall)
    cases.format, cases.encoding, cases.partial = "Parquet", None, rows.partial
    return cases
