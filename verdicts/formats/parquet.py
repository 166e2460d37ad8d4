"""Parquet, in and out. It needs pyarrow, which is an extra and is loaded only when it is used."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from importlib.util import find_spec
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast

from aggregation.errors import InvalidInput
from aggregation.parsing.python_values import plain
from aggregation.reading.tables.cells import Cell
from aggregation.reading.tables.rows import MAX_COLUMNS, PREVIEW_ROWS, Row, Table
from aggregation.reading.wide.plain_values import as_cell
from verdicts.formats.unpacking import CHUNK, Content, check_size

NEEDS_PYARROW = "Parquet needs pyarrow, which is not installed: pip install 'verdict-desk[parquet]'"
_ROWS_READ = 256
_ROWS_A_GROUP = 5_000


def lack() -> str | None:
    return None if find_spec("pyarrow") else NEEDS_PYARROW


class ParquetRows:
    """A row's number, from 1, stands for its line."""

    def __init__(self, content: Content, *, preview: bool) -> None:
        if missing := lack():
            raise InvalidInput.at("", f"{missing}. Or write the file as CSV or JSON Lines")
        import pyarrow.parquet

        with _refusing_damage():
            self._file = pyarrow.parquet.ParquetFile(content.stream, pre_buffer=False, buffer_size=CHUNK)
            self._schema = self._file.schema_arrow
        if len(self._schema) > MAX_COLUMNS:
            raise InvalidInput.at("", f"the file has too many columns: the limit is {MAX_COLUMNS:,}")
        self.partial: bool = preview and self._file.metadata.num_rows > PREVIEW_ROWS

    @property
    def is_nested(self) -> bool:
        """Rows that hold objects are read as JSON is, and the others as a table."""
        return any(_holds_objects(each.type) for each in self._schema if each.name != "metadata")

    def table(self) -> Table:
        headers: list[Cell] = [name.strip() for name in self._schema.names]
        return Table("Parquet", (0, headers), self._cells(), [], partial=self.partial)

    def json_lines(self, stack: ExitStack) -> Content:
        lines = stack.enter_context(SpooledTemporaryFile(8 * CHUNK))  # noqa: SIM115
        for values in self._values():
            record = plain(dict(zip(self._schema.names, values, strict=True)), of_a_column=True)
            lines.write(json.dumps(record).encode() + b"\n")
            check_size(lines.tell(), unpacked=True)
        return Content(cast(BinaryIO, lines), lines.tell())

    def _cells(self) -> Iterator[Row]:
        for line, values in enumerate(self._values(), 1):
            cells = [
                value.strip() if type(value) is str else as_cell(plain(value, of_a_column=True))
                for value in values
            ]
            if cells.count("") < len(cells):
                yield line, cells

    def _values(self) -> Iterator[tuple[Any, ...]]:
        return islice(self._unpacked(), PREVIEW_ROWS if self.partial else None)

    def _unpacked(self) -> Iterator[tuple[Any, ...]]:
        size = 0
        with _refusing_damage():
            for batch in self._file.iter_batches(_ROWS_READ, use_threads=False):
                # A value that is repeated takes almost no room in the file.
                size += max(batch.nbytes, batch.num_rows * batch.num_columns)
                check_size(size, unpacked=True)
                yield from zip(*map(_as_python, batch.columns), strict=True)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    import pyarrow

    try:
        yield
    except InvalidInput:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, KeyError, OverflowError):
        message = "the file starts like Parquet, but is damaged or cut short; write it again"
        raise InvalidInput.at("", message) from None


def _holds_objects(type_: Any) -> bool:
    from pyarrow import types

    inner = getattr(type_, "value_type", None)
    return bool(
        types.is_struct(type_) or types.is_map(type_) or (inner is not None and _holds_objects(inner))
    )


def _as_python(column: Any) -> list[Any]:
    import pyarrow

    if pyarrow.types.is_float32(column.type):
        # Widened as it is, 0.92 would be 0.9200000166893005.
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    elif pyarrow.types.is_timestamp(column.type):
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    return list(column.to_pylist(maps_as_pydicts="lossy"))


def parquet_chunks(
    header: Sequence[str], rows: Iterable[Sequence[Any]], types: Mapping[str, type]
) -> Iterator[bytes]:
    """A column that `types` does not name is text. Each group of rows is sent once it is written."""
    import pyarrow
    import pyarrow.parquet

    known = {
        float: pyarrow.float64(),
        int: pyarrow.int64(),
        bool: pyarrow.bool_(),
        datetime: pyarrow.timestamp("us", "UTC"),
        str: pyarrow.string(),
    }
    schema = pyarrow.schema([(name, known[types.get(name, str)]) for name in header])
    outlet, rows = _Outlet(), iter(rows)
    with pyarrow.parquet.ParquetWriter(outlet, schema) as writer:
        while group := list(islice(rows, _ROWS_A_GROUP)):
            columns = [
                [None if cell in (None, "") else cell if name in types else str(cell) for cell in cells]
                for name, cells in zip(header, zip(*group, strict=True), strict=True)
            ]
            writer.write_table(pyarrow.table(columns, schema=schema))
            yield outlet.drain()
    yield outlet.drain()


class _Outlet(io.RawIOBase):
    def __init__(self) -> None:
        self._held: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._held.append(bytes(data))
        return len(self._held[-1])

    def drain(self) -> bytes:
        held, self._held = self._held, []
        return b"".join(held)
