"""From bytes to text. An encoding is taken only where the bytes leave no doubt."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, TextIO

from charset_normalizer import from_bytes

from aggregation.errors import InvalidInput
from aggregation.text import quote
from verdicts.formats.unpacking import CHUNK, Content

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

UTF_8 = "UTF-8"
WESTERN = "Windows-1252"

_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32LE",
    codecs.BOM_UTF32_BE: "UTF-32BE",
    codecs.BOM_UTF16_LE: "UTF-16LE",
    codecs.BOM_UTF16_BE: "UTF-16BE",
    codecs.BOM_UTF8: UTF_8,
}
_UNMARKED = {
    rb"(?:[^\0]\0\0\0){2}": "UTF-32LE",
    rb"(?:\0\0\0[^\0]){2}": "UTF-32BE",
    rb"(?:[^\0]\0){2}": "UTF-16LE",
    rb"(?:\0[^\0]){2}": "UTF-16BE",
}
_CONTROLS = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")
_HIGH_WORD = re.compile(r"[A-Za-z]?[^\0-\x7f]{1,8}[A-Za-z]?")
# What other code pages look like when they are read as Windows-1252, and Western text does not.
_NOT_WESTERN = re.compile(
    r"""[\ufffdƒˆ˜†‡‰‹›¤¦¨¬¯¸ÐðÞþÝýŽžŠšŸÿ]   # unassigned, or rare in the West and common elsewhere
    | [À-ÖØ-öø-ÿ]{4} | ^[À-ÖØ-öø-ÿ]{3}$       # whole words of Cyrillic, Greek, Hebrew or Arabic
    | [^\0-\x7f]{6}
    | [a-z][À-ÖØ-ÞŒ]                          # a capital inside a word
    | [A-Za-zß-ÿ][¡¿£¥§©±¶¹³¼½¾‚„•][A-Za-zß-ÿ] | [a-z][‚¹¿] | [³¹][a-z] | [aeiouy]³
    | ì[a-z] | ù[a-z] | ø[íáì] | [íá]ø | è[íáaou] | [ÂÃ][\x80-\xbf] | â€ | [ÒÔ][A-Z][a-z]""",
    re.VERBOSE,
)


def declared_encoding(content: Content, chosen: str | None) -> str | None:
    """The encoding that the file's first bytes give, or else the user."""
    head = content.head(8)
    marked = (name for mark, name in _MARKS.items() if head.startswith(mark))
    unmarked = (name for pattern, name in _UNMARKED.items() if re.match(pattern, head))
    return next(marked, None) or chosen or next(unmarked, None)


def start_of(content: Content, encoding: str) -> str:
    """Enough text to tell the format by."""
    try:
        text = content.head(2**16).decode(encoding, "replace").lstrip("\ufeff")
    except UnicodeError:
        raise InvalidInput.at("", f"the file is not {encoding} text") from None
    if len(_CONTROLS.findall(text)) > 4 + len(text) // 25:
        raise InvalidInput.at("", "the file is not text; use JSON, JSON Lines, CSV, TSV or XLSX")
    return text


def table_encoding(content: Content) -> str:
    """UTF-8, or Windows-1252 if all of the file reads as Western text."""
    line = _first_bad_line(content, UTF_8)
    if line is None:
        return UTF_8
    for chunk in _chunks(content):
        if chunk.isascii():
            continue
        words = set(_HIGH_WORD.findall(chunk.decode(WESTERN, "replace")))
        is_mixed = re.search(rb"[\xc2-\xc5][\x80-\xbf]|[\xe2-\xef][\x80-\xbf]{2}", chunk)
        if is_mixed or any(map(_NOT_WESTERN.search, words)):
            raise InvalidInput.at("", not_in(UTF_8) + _likeliest(chunk), line=line)
    return WESTERN


def check_encoding(content: Content, encoding: str) -> None:
    if line := _first_bad_line(content, encoding):
        raise InvalidInput.at("", not_in(encoding), line=line)


def not_in(encoding: str) -> str:
    return f"holds bytes that are not {encoding}; save the file as UTF-8, or name its encoding with the encoding option"


def open_text(content: Content, encoding: str, *, newline: str | None) -> TextIO:
    """The text from its start, without a byte-order mark. Bytes that are not UTF-8 become lone surrogates."""
    head = content.head(4)
    content.stream.seek(next((len(mark) for mark in _MARKS if head.startswith(mark)), 0))
    errors = "surrogateescape" if encoding == UTF_8 else "replace"
    return io.TextIOWrapper(io.BufferedReader(_Borrowed(content), 2**16), encoding, errors, newline)


class _Borrowed(io.RawIOBase):
    """Keeps a text wrapper from closing the caller's file."""

    def __init__(self, content: Content) -> None:
        self.stream = content.stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self.stream.read(len(view))
        view[: len(data)] = data
        return len(data)


def _chunks(content: Content) -> Iterator[bytes]:
    content.stream.seek(0)
    return iter(lambda: content.stream.read(CHUNK), b"")


def _first_bad_line(content: Content, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for chunk in _chunks(content):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=not content.partial)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].decode(encoding, "replace").count("\n")
    except UnicodeError:
        return line
    return None


def _likeliest(chunk: bytes) -> str:
    """A guess is often wrong, so each comes with a word as it would read."""
    word = re.search(rb"[A-Za-z]{0,12}[\x80-\xff]{1,12}[A-Za-z]{0,12}", chunk)
    guesses = [each.encoding for each in from_bytes(chunk) if not each.encoding.startswith("utf")][:2]
    if not word or not guesses:
        return ""
    readings = {word[0].decode(name, "replace"): name for name in reversed([*guesses, WESTERN, "mac_roman"])}
    choices = (f"{name} if a word is {quote(text)}" for text, name in reversed(readings.items()))
    return f" (it may be {', or '.join(choices)})"
