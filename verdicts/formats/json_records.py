"""The objects in a JSON or JSON Lines file, one at a time, each with the line where it starts."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import TextIO, TypeAlias

from aggregation.errors import InvalidInput
from verdicts.formats.json_text import decode_json, json_error

Record: TypeAlias = tuple[int, object | InvalidInput]

_CHUNK = 2**20
_NOT_SPACE = re.compile(r"\S")
# One object a line, unless the first is left open and the second line is its inside.
_JSON_LINES = re.compile(r"\s*\{(?:[^\n]*\}\s*\n\s*(?![\s,\"}\]])|[^\n]*\n\s*?^\{|[^\n]*\s*\Z)", re.MULTILINE)
_DECODER = json.JSONDecoder()


def json_records(file: TextIO) -> Iterator[Record]:
    """A bad line of JSON Lines comes as its error, and the rest follow. Other JSON ends at its first error."""
    head = file.read(_CHUNK)
    if _JSON_LINES.match(head):
        yield from _lines(chain((head + file.readline()).removesuffix("\n").split("\n"), file))
        return
    scanner = _Scanner(file, head)
    try:
        yield from scanner.records()
    except InvalidInput as error:
        yield scanner.line, error


def _lines(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield number, decode_json(line.rstrip(), line=number)
            except InvalidInput as error:
                yield number, error


class _Scanner:
    """Reads objects, and lists of them, however they are laid out, holding little more than one in memory."""

    def __init__(self, file: TextIO, head: str) -> None:
        self.file = file
        self.buffer = head
        self.at = 0
        self.line = 1

    def records(self) -> Iterator[Record]:
        while mark := self._peek():
            if mark == "[":
                yield from self._items()
            else:
                yield self.line, self._value()

    def _items(self) -> Iterator[Record]:
        self.at += 1
        while self._peek() != "]":
            yield self.line, self._value()
            mark = self._peek()
            if mark not in (",", "]"):
                raise InvalidInput.at("", "not valid JSON: expecting ',' or ']' after a case", line=self.line)
            self.at += mark == ","
        self.at += 1

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self.buffer, self.at)):
            self._advance(len(self.buffer))
            if not self._read_more():
                return ""
        self._advance(found.start())
        return found[0]

    def _value(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.buffer, self.at)
            except (ValueError, RecursionError) as error:
                first_line = self.line - self.buffer.count("\n", 0, self.at)
                if not (_may_be_cut_short(error) and self._read_more()):
                    raise json_error(error, line=first_line) from None
            else:
                self._advance(end)
                return value

    def _advance(self, to: int) -> None:
        self.line += self.buffer.count("\n", self.at, to)
        self.at = to

    def _read_more(self) -> bool:
        # Doubling keeps the rereading of one long case linear.
        more = self.file.read(max(_CHUNK, len(self.buffer) - self.at))
        self.buffer, self.at = self.buffer[self.at :] + more, 0
        return bool(more)


def _may_be_cut_short(error: Exception) -> bool:
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated string") or error.pos > len(error.doc) - 16
