"""The objects in a JSON or JSON Lines file, one at a time, each with the line where it starts."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TextIO, TypeAlias

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_CASE_LENGTH
from aggregation.reading.entries import too_long
from aggregation.reading.json_text import decode_json, json_error
from verdicts.formats.decoding import UTF_8, not_in

Record: TypeAlias = tuple[int, object | InvalidInput]

_CHUNK = 2**20
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_SPACE = re.compile(r"\S")
# One object a line, unless the first is left open and the second line is its inside.
_JSON_LINES = re.compile(
    r"\s*+\{(?:[^\n]*\}[^\S\n]*+\n\s*+(?![,\"}\]])|[^\n]*+\n\s*?^\{|[^\n]*+\s*+\Z)", re.MULTILINE
)
_DECODER = json.JSONDecoder()


class BadLine(InvalidInput):
    """A line that is not JSON, kept so that it can be handed back."""

    text = ""


def is_json_lines(start: str) -> bool:
    return _JSON_LINES.match(start) is not None


def json_records(file: TextIO, long_list: Sequence[str] = ()) -> Iterator[Record]:
    """A bad line of JSON Lines comes as its error, and the rest follow. Other JSON raises at its first error.

    With the path of a `long_list`, an object comes as far as that list, and then each of the list's items.
    """
    head = file.read(_CHUNK)
    if long_list:
        return _Scanner(file, head).opened(long_list)
    if is_json_lines(head):
        whole = (head + file.readline(MAX_CASE_LENGTH)).removesuffix("\n").split("\n")
        return _lines(chain(whole, iter(lambda: file.readline(MAX_CASE_LENGTH + 1), "")))
    return _Scanner(file, head).records()


def _lines(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_CASE_LENGTH:
            raise too_long(number)
        # Files that were joined keep their byte-order marks, and DOS ends a file with Ctrl-Z.
        if text := line.rstrip().strip("\ufeff\x1a"):
            try:
                _check_bytes(text, number)
                yield number, decode_json(text, line=number)
            except InvalidInput as error:
                bad = BadLine(error.problems)
                bad.text = text
                yield number, bad


def _check_bytes(text: str, line: int) -> None:
    if not text.isascii() and (found := _UNDECODED.search(text)):
        raise InvalidInput.at("", not_in(UTF_8), line=line + text.count("\n", 0, found.start()))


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

    def opened(self, path: Sequence[str]) -> Iterator[Record]:
        while mark := self._peek():
            if mark != "{":
                raise InvalidInput.at(
                    "", "not valid JSON: more follows the end of the object", line=self.line
                )
            line, is_given = self.line, False
            start: dict[str, Any] = {}
            for item in self._inside(start, path):
                if not is_given:
                    yield line, start
                is_given = True
                yield item
            if not is_given:
                yield line, start

    def _inside(self, kept: dict[str, Any], path: Sequence[str]) -> Iterator[Record]:
        """The items at the path. Other lists can be as long, so they are dropped, and the rest goes to `kept`."""
        self.at += 1
        while self._peek() != "}":
            if not isinstance(name := self._value(), str) or self._peek() != ":":
                raise InvalidInput.at("", "not valid JSON: expecting a name and ':'", line=self.line)
            self.at += 1
            if (mark := self._peek()) == "[":
                yield from (item for item in self._items() if [name] == [*path])
            elif mark == "{" and name == path[0] and len(path) > 1:
                kept[name] = {}
                yield from self._inside(kept[name], path[1:])
            else:
                kept[name] = self._value()
            self._pass_comma("}", "a value")
        self.at += 1

    def _items(self) -> Iterator[Record]:
        self.at += 1
        while self._peek() != "]":
            yield self.line, self._value()
            self._pass_comma("]", "a case")
        self.at += 1

    def _pass_comma(self, end: str, what: str) -> None:
        if (mark := self._peek()) not in (",", end):
            raise InvalidInput.at(
                "", f"not valid JSON: expecting ',' or '{end}' after {what}", line=self.line
            )
        self.at += mark == ","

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
                # A number can go on in the next chunk.
                if isinstance(value, int | float) and len(self.buffer) - end < 3 and self._read_more():
                    continue
                _check_bytes(self.buffer[self.at : end], self.line)
                self._advance(end)
                return value

    def _advance(self, to: int) -> None:
        self.line += self.buffer.count("\n", self.at, to)
        self.at = to

    def _read_more(self) -> bool:
        held = len(self.buffer) - self.at
        if held >= MAX_CASE_LENGTH:
            raise too_long(self.line)
        # Doubling keeps the rereading of one long case linear.
        more = self.file.read(min(max(_CHUNK, held), MAX_CASE_LENGTH - held))
        if more:
            self.buffer, self.at = self.buffer[self.at :] + more, 0
        return bool(more)


def _may_be_cut_short(error: Exception) -> bool:
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated string") or error.pos > len(error.doc) - 16
