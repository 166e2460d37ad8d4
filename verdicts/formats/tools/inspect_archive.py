"""An Inspect log in its `.eval` form: a zip archive with a header, and a member for each sample and epoch."""

import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from copy import copy
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_CASE_LENGTH
from aggregation.reading.json_text import decode_json
from aggregation.text import quote
from verdicts.formats.json_records import Record
from verdicts.formats.tools.converting import dig
from verdicts.formats.unpacking import PREVIEW_BYTES, Content, check_size

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# A run that has not ended has only the second.
_HEADERS = ("header.json", "_journal/start.json")
_FIRST_NAME_AT = 30
_ZSTANDARD = 93
_DAMAGE = (BadZipFile, zlib.error, zstd.ZstdError, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_DAMAGED = "is damaged or cut short; copy the log again once its run has ended"


class InspectArchive:
    """A record's line is the number of its sample in the archive, counted from 1."""

    def __init__(self, archive: ZipFile, *, preview: bool) -> None:
        self._archive = archive
        # Of a sample that was logged twice, the later one counts.
        members = {member.filename: member for member in archive.infolist()}
        self._header = next(members[name] for name in _HEADERS if name in members)
        samples = [each for name, each in members.items() if name.startswith("samples/") and name[-1] != "/"]
        check_size(sum(each.file_size for each in samples), unpacked=True)
        numbered = list(enumerate(samples, 1))
        self._samples = _first_samples(numbered) if preview else numbered
        self.partial = len(self._samples) < len(samples)

    def records(self) -> Iterator[Record]:
        header = self._json(self._header)
        if not isinstance(header, dict) or dig(header, "eval", "task") is None:
            raise InvalidInput.at(
                "", f"the archive's {self._header.filename} is not that of an Inspect log; unpack it first"
            )
        yield 1, {"status": "started"} | header
        for line, member in self._samples:
            try:
                yield line, self._json(member)
            except InvalidInput as error:
                yield line, error

    def _json(self, member: ZipInfo) -> object:
        name = f"the Inspect log's part {quote(member.filename)}"
        if member.file_size > MAX_CASE_LENGTH:
            raise InvalidInput.at("", f"{name} is too large: the limit is {MAX_CASE_LENGTH // 2**20} MiB")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED, _ZSTANDARD):
            raise InvalidInput.at("", f"{name} is not packed as Inspect packs it; use the original log")
        try:
            return decode_json(self._unpacked(member))
        except (InvalidInput, *_DAMAGE):
            raise InvalidInput.at("", f"{name} {_DAMAGED}") from None

    def _unpacked(self, member: ZipInfo) -> bytes:
        """Never more than the declared size, whatever the member holds."""
        if member.compress_type != _ZSTANDARD:
            with self._archive.open(member) as part:
                return part.read(member.file_size)
        # zipfile knows Zstandard only from Python 3.14, and then unpacks it without a limit.
        packed = copy(member)
        packed.compress_type, packed.file_size = ZIP_STORED, member.compress_size
        del packed.CRC
        with self._archive.open(packed) as part, zstd.ZstdFile(part) as frames:
            data = frames.read(member.file_size)
        if zlib.crc32(data) != member.CRC:
            raise BadZipFile
        return data


def inspect_archive(content: Content, stack: ExitStack, *, preview: bool) -> InspectArchive | None:
    """None for any other zip archive."""
    try:
        archive = stack.enter_context(ZipFile(content.stream))
    except _DAMAGE:
        if content.head(64)[_FIRST_NAME_AT:].startswith(tuple(name.encode() for name in _HEADERS)):
            raise InvalidInput.at("", f"the Inspect log {_DAMAGED}") from None
        return None
    is_a_log = any(name in _HEADERS for name in archive.namelist())
    return InspectArchive(archive, preview=preview) if is_a_log else None


def _first_samples(members: list[tuple[int, ZipInfo]]) -> list[tuple[int, ZipInfo]]:
    """Each with all its epochs, so that a preview shows the verdicts that an import gives."""
    epochs: dict[str, list[tuple[int, ZipInfo]]] = {}
    for line, member in members:
        epochs.setdefault(member.filename.rpartition("_epoch_")[0], []).append((line, member))
    first, size = [], 0
    for sample in epochs.values():
        first += sample
        if (size := size + sum(member.file_size for _, member in sample)) > PREVIEW_BYTES:
            break
    return first
