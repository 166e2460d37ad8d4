"""What is known of a table before it is read: from the options, from its rejects' own column, or from last time."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from aggregation.kinds.columns import JUDGMENT, METADATA, fold, slot_of
from aggregation.reading.carrying import Reading
from aggregation.reading.entries import OWN_FIELDS
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.column_mapping import distinct_headers
from aggregation.reading.tables.rejects import split_reading
from aggregation.reading.tables.rows import Row
from aggregation.text import quote
from aggregation.wording import listing

# Gives the columns that were last chosen for a table with these headers.
Recall: TypeAlias = Callable[[str], dict[str, str]]


@dataclass(frozen=True)
class Known:
    options: ReadOptions
    headers_name: str
    carried: Reading | None
    notes: list[str]


def what_is_known(header: Row, sample: Sequence[Row], options: ReadOptions, recall: Recall | None) -> Known:
    """The options come first, column by column."""
    headers = [name for name in distinct_headers(header) if name not in OWN_FIELDS]
    name = hashlib.sha256("\n".join(sorted(map(_loosely, headers))).encode()).hexdigest()
    cells = (cell for _, row in sample for cell in row) if set(OWN_FIELDS) & set(header[1]) else ()
    carried = next(filter(None, (Reading.parse(split_reading(cell)[0]) for cell in cells)), None)
    earlier = carried.columns if carried else recall(name) if recall else {}
    free = set(map(_loosely, headers)) - set(map(_loosely, options.columns))
    free -= set(map(_loosely, options.judgment_columns))
    taken = {fold(slot_of(field)) for field in options.columns.values()} - {METADATA}
    taken |= {JUDGMENT} if options.judgment_columns else set()
    kept = {
        each: field
        for each, field in earlier.items()
        if _loosely(each) in free and fold(slot_of(field)) not in taken
    }
    options = options.model_copy(update={"columns": kept | options.columns})
    if carried:
        return Known(carried.under(options), name, carried, ["These rejects were read as their file was."])
    pairs = [f"{quote(each)} as {field}" for each, field in kept.items()]
    notes = [f"As in the project's last import with these headers: {listing(pairs[:20])}."] if kept else []
    return Known(options, name, None, notes)


def _loosely(header: str) -> str:
    return fold(header) or header
