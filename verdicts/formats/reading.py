"""From a file to checked cases."""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from aggregation.cases import Case
from aggregation.errors import InvalidInput
from aggregation.parsing import LabelOrder, parse_case
from verdicts.formats.json_records import json_records


def read_cases(
    file: BinaryIO, *, label_order: LabelOrder | None = None
) -> Iterator[tuple[int, Case | InvalidInput]]:
    """Each case, or what is wrong with it, with the line where it starts."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]))
    line = 0
    try:
        for line, record in json_records(text):
            yield line, record if isinstance(record, InvalidInput) else _checked(record, line, label_order)
    except UnicodeDecodeError as error:
        yield line, InvalidInput.at("", f"the file is not {error.encoding.upper()} text; save it as UTF-8")


def on_line(error: InvalidInput, line: int) -> InvalidInput:
    return InvalidInput(replace(problem, line=line) for problem in error.problems)


def _checked(record: object, line: int, label_order: LabelOrder | None) -> Case | InvalidInput:
    try:
        return parse_case(record, label_order=label_order)
    except InvalidInput as error:
        return on_line(error, line)
