"""From bytes to text."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from typing import TextIO

from charset_normalizer import from_bytes

from aggregation.errors import InvalidInput
from verdicts.formats.unpacking import CHUNK, Content

UTF_8 = "UTF-8"
WESTERN = "Windows-1252"

# In order of preference. The library's own ranking takes some good UTF-8, rich in symbols, for Windows-1252.
_NAMES = {"utf_32": "UTF-32", "utf_16": "UTF-16", "utf_8": UTF_8, "cp1252": WESTERN}
_CONTROLS = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")


def encoding_of(content: Content, chosen: str | None) -> str:
    """A byte-order mark counts for more than the user's choice."""
    matches = from_bytes(
        _sample(content), cp_isolation=[*_NAMES], threshold=math.inf, preemptive_behaviour=False
    )
    found = {match.encoding for match in matches if match.bom or not chosen}
    return next((name for key, name in _NAMES.items() if key in found), chosen or UTF_8)


def start_of(content: Content, encoding: str) -> str:
    """Enough text to tell the format by."""
    try:
        text = content.head(2**16).decode(encoding, "replace").lstrip("\ufeff")
    except UnicodeError:
        raise InvalidInput.at("", f"the file is not {encoding} text") from None
    if len(_CONTROLS.findall(text)) > 4 + len(text) // 25:
        advice = "use JSON, JSON Lines, CSV, TSV or XLSX, or name its encoding with the encoding option"
        raise InvalidInput.at("", f"the file is not text; {advice}")
    return text


def check_encoding(content: Content, encoding: str) -> None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for chunk in _chunks(content):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=not content.partial)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "replace").count("\n")
        raise InvalidInput.at("", not_in(encoding), line=line) from None


def not_in(encoding: str) -> str:
    advice = "save the file as UTF-8, or name its encoding, such as windows-1250, with the encoding option"
    return f"holds bytes that are not {encoding}; {advice}"


def open_text(content: Content, encoding: str, *, newline: str | None) -> TextIO:
    """The text from its start, without a byte-order mark. Bytes that are not UTF-8 become lone surrogates."""
    content.stream.seek(3 if content.head(3) == codecs.BOM_UTF8 else 0)
    errors = "surrogateescape" if encoding == UTF_8 else "replace"
    return _Borrowed(content.stream, encoding, errors, newline)


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """The file is the caller's, and stays open."""


def _chunks(content: Content) -> Iterator[bytes]:
    content.stream.seek(0)
    return iter(lambda: content.stream.read(CHUNK), b"")


def _sample(content: Content) -> bytes:
    """The first stretch that is not plain ASCII, since only that tells encodings apart."""
    chunk = next((each for each in _chunks(content) if not each.isascii()), None) or content.head(CHUNK)
    if len(chunk) < CHUNK and not content.partial:
        return chunk
    # It must not end inside a character.
    return chunk[: next((end for end in range(len(chunk) // 4 * 4, 0, -4) if chunk[end - 1] < 0x80), 0)]
