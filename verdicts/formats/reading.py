"""From a file to checked cases. The format is recognised by content, never by name."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from aggregation.errors import InvalidInput
from verdicts.formats.decoding import UTF_8, declared_encoding, start_of
from verdicts.formats.entries import CaseFile, Column, Entry, Rejects, UnplacedColumns, on_line
from verdicts.formats.json_cases import JsonCases
from verdicts.formats.options import ReadOptions, parse_read_options
from verdicts.formats.tables.fields import FIELDS
from verdicts.formats.unpacking import unpack

__all__ = [
    "FIELDS",
    "CaseFile",
    "Column",
    "Entry",
    "ReadOptions",
    "Rejects",
    "UnplacedColumns",
    "on_line",
    "open_cases",
    "parse_read_options",
]


@contextmanager
def open_cases(
    file: BinaryIO, options: ReadOptions, *, prompts: BinaryIO | None = None, preview: bool = False
) -> Iterator[CaseFile]:
    """A problem with the whole file raises InvalidInput, here or while it is read. A preview reads only its start."""
    with ExitStack() as stack:
        content = unpack(file, stack, preview=preview)
        start = start_of(content, declared_encoding(content, options.encoding) or UTF_8)
        if not content.size:
            raise InvalidInput.at("", "the file is empty: it holds no cases")
        yield JsonCases(content, start, options, unpack(prompts, stack) if prompts else None)
