"""From whatever was sent to its plain bytes, which can be read more than once and are within the limit."""

import gzip
import io
import zlib
from contextlib import ExitStack
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_FILE_BYTES

CHUNK = 2**20
ZIP = b"PK\x03\x04"
PARQUET = b"PAR1\x15"
# These are read from their end, so a preview needs all of them.
_INDEXED = (ZIP, PARQUET)
PREVIEW_BYTES = 8 * 2**20

_SAVE_AS = "save it as XLSX or CSV"
_UNPACK = "unpack it first, or use gzip"
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": f"an Excel 97-2003 workbook (.xls), or one with a password; {_SAVE_AS}, with no password",
    b"%PDF-": f"a PDF; find the table that it was made from and {_SAVE_AS}",
    b"ARROW1\0": "an Arrow file; write it as CSV or JSON Lines",
    b"SQLite format 3\0": "a SQLite database; write its table as CSV",
    b"PK\x05\x06": "an empty zip archive",
    b"\x1f\x8b": f"gzipped twice; {_UNPACK} once",
    b"\xfd7zXZ": f"packed with xz; {_UNPACK}",
    b"\x28\xb5\x2f\xfd": f"packed with Zstandard; {_UNPACK}",
    b"7z\xbc\xaf": f"a 7-Zip archive; {_UNPACK}",
    b"Rar!\x1a": f"a RAR archive; {_UNPACK}",
    b"\x89PNG": "an image, not a file of cases",
    b"\xff\xd8\xff": "an image, not a file of cases",
    b"{\\rtf": "a rich-text document; save it as plain text",
} | {b"BZh%d1AY" % level: f"packed with bzip2; {_UNPACK}" for level in range(1, 10)}


@dataclass(frozen=True)
class Content:
    stream: BinaryIO
    size: int
    gzipped: bool = False
    # Only the start of the file is here, for a preview, so its last case may be cut short.
    partial: bool = False

    def head(self, size: int) -> bytes:
        self.stream.seek(0)
        return self.stream.read(size)


def unpack(file: BinaryIO, stack: ExitStack, *, preview: bool = False) -> Content:
    """`stack` closes whatever has to be opened. The file itself stays open."""
    if not file.seekable() or file.tell():
        file = _spooled(file, stack)
    content = Content(file, file.seek(0, io.SEEK_END))
    check_size(content.size)
    if content.head(2) == b"\x1f\x8b":
        file.seek(0)
        try:
            content = _gunzipped(file, stack, preview)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InvalidInput.at("", "the gzip file is damaged or cut short; pack it again") from None
    head = content.head(512)
    _refuse_foreign(head)
    if preview and content.size > PREVIEW_BYTES and not head.startswith(_INDEXED):
        return Content(io.BytesIO(content.head(PREVIEW_BYTES)), PREVIEW_BYTES, content.gzipped, partial=True)
    return content


def check_size(size: int, *, unpacked: bool = False) -> None:
    if size > MAX_FILE_BYTES:
        when = " once unpacked" if unpacked else ""
        raise InvalidInput.at("", f"the file is too large{when}: the limit is 1 GiB")


def _gunzipped(file: BinaryIO, stack: ExitStack, preview: bool) -> Content:
    stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile(fileobj=file, mode="rb")))
    is_indexed = stream.read(8).startswith(_INDEXED)
    # Measured without keeping anything, so that a bomb fills neither memory nor disk.
    while stream.read(CHUNK):
        check_size(stream.tell(), unpacked=True)
        if preview and not is_indexed and stream.tell() > PREVIEW_BYTES:
            break
    size = stream.tell()
    stream.seek(0)
    return Content(_spooled(stream, stack) if is_indexed else stream, size, gzipped=True)


def _spooled(file: BinaryIO, stack: ExitStack) -> BinaryIO:
    copy = stack.enter_context(SpooledTemporaryFile(8 * CHUNK))  # noqa: SIM115
    while chunk := file.read(CHUNK):
        copy.write(chunk)
        check_size(copy.tell())
    return cast(BinaryIO, copy)


def _refuse_foreign(head: bytes) -> None:
    for magic, what in _FOREIGN.items():
        if head.startswith(magic):
            raise InvalidInput.at("", f"the file is {what}")
    if head[257:263] in (b"ustar\0", b"ustar "):
        raise InvalidInput.at("", "the file is a tar archive; unpack it first")
