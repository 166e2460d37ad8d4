"""Finding the `answer` field of a JSON object.

Models put raw line breaks, bare quotes and LaTeX into their strings, and stop halfway. A JSON parser
refuses all of that, so only the field itself is read.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from aggregation.answers.bounds import LONGEST_ANSWER, first_and_last
from aggregation.answers.brackets import closing_brace
from aggregation.answers.text import lowered
from aggregation.answers.values import Found, Origin
from aggregation.text import clean_text

# Searching for the fixed word and then looking back is several times faster than searching for its quote.
_KEY = re.compile(r"""answer(?P<quote>["'”])?\s*+:\s*+""")
_KEY_OPENING = re.compile(r"""(?:["'“]|[{,]\s*+)(?P<final>final[_ ]?)?\Z""")
# Keys without quotes count only where the object opens with one, which LaTeX's \text{Answer: 5} does not.
_BARE_OBJECT = re.compile(r"(?<![\w}])\{\s{0,40}\w{1,40} ?:")
# A quote closes the string only where JSON could go on, so that bare quotes inside it are kept.
_STRING_END = {
    opener: re.compile(
        rf"""\\.|(?P<end>{closer})(?=[ \t]*+(?:[}}\r\n`]|,\s*+["'“}}]|,\s*+\w++:|,?\s*+\Z|//))"""
    )
    for opener, closer in ('""', "''", "“”")
}
_BARE_VALUE = re.compile(r"(?:[^,{}\n]|,(?=\d)|\{[^{}\n]*+\})*+")
_UNCLOSED_STRING = re.compile(r"""(?:[^"{}\n]|\{[^{}\n]*+\})*+""")
_NULL_FIELD = re.compile(r"""answer["']\s*+:\s*+(?:null|none)\b""", re.IGNORECASE)
_ESCAPE = re.compile(
    r"""
      (?: \\u[0-9a-fA-F]{4} )++
    | \\ ["\\/]
    | \\ (?: n (?! eq?\b | u\b | abla | ot ) | [tr] (?![a-z]) )     # \neq and \times are unescaped LaTeX
    """,
    re.VERBOSE,
)


class _Key(NamedTuple):
    start: int
    end: int
    is_final: bool  # `final_answer` stands in where there is no `answer`.


def json_answers(text: str, *, cut_off: bool) -> Iterator[Found]:
    """The values of `answer` fields: the outermost first, and among those the last."""
    opening = text.find("{")
    if opening < 0:
        return
    keys = first_and_last(list(_keys(lowered(text), opening)))
    limits = [key.start for key in keys[1:]] + [len(text)]
    for index in _ranked(text, keys) if len(keys) > 1 else range(len(keys)):
        if found := _value(text, keys[index].end, limits[index], cut_off):
            yield found


def end_of_null_answer(text: str) -> int:
    """Where an object that declines to answer ends, or 0. Nothing else in it is an answer."""
    opening = text.find("{")
    null = _NULL_FIELD.search(text, opening) if opening >= 0 else None
    if null is None:
        return 0
    closing = closing_brace(text, opening, len(text))
    return len(text) if closing is None else max(closing + 1, null.end())


def _keys(text: str, start: int) -> Iterator[_Key]:
    for key in _KEY.finditer(text, start):
        position = key.start()
        if key["quote"] and text[position - 1] == key["quote"]:
            yield _Key(position - 1, key.end(), is_final=False)
        elif (key["quote"] or _BARE_OBJECT.match(text, start)) and (
            opening := _KEY_OPENING.search(text, max(start, position - 40), position)
        ):
            yield _Key(opening.start(), key.end(), is_final=bool(opening["final"]))


def _ranked(text: str, keys: list[_Key]) -> list[int]:
    balanced = text.count("{") == text.count("}")  # Otherwise depth means nothing.
    ranks = []
    depth = position = 0
    for index, key in enumerate(keys):
        if balanced:
            depth += text.count("{", position, key.end) - text.count("}", position, key.end)
            position = key.end
        if depth > 0 or not balanced:
            ranks.append((depth, key.is_final, -index))
    return [-index for _, _, index in sorted(ranks)]


def _value(text: str, start: int, limit: int, cut_off: bool) -> Found | None:
    if start >= limit:
        return None
    if text[start] in _STRING_END:
        return _string(text, start, limit, cut_off)
    if text[start] in "{[":
        closing = closing_brace(text, start, limit)
        return (
            None if closing is None else Found(text[start : closing + 1], start, closing + 1, Origin.LABELLED)
        )
    end = _end_of(_BARE_VALUE, text, start, limit)
    if text[start:end].strip() in ("null", "None") or (cut_off and end == len(text)):
        return None
    return Found(text[start:end], start, end, Origin.LABELLED)


def _string(text: str, quote: int, limit: int, cut_off: bool) -> Found | None:
    start = quote + 1
    stops = _STRING_END[text[quote]].finditer(text, start, limit)
    end = next((stop.start() for stop in stops if stop["end"]), None)
    if end is None:
        end = _end_of(_UNCLOSED_STRING, text, start, limit)
        if cut_off and end == len(text):  # "12 may be the start of "125".
            return None
    value = text[start:end]
    if "\\" in value and len(value) <= LONGEST_ANSWER:
        value = clean_text(_ESCAPE.sub(lambda escape: str(json.loads(f'"{escape[0]}"')), value))
    return Found(value, start, end, Origin.LABELLED)


def _end_of(pattern: re.Pattern[str], text: str, start: int, limit: int) -> int:
    match = pattern.match(text, start, limit)
    return match.end() if match else start
