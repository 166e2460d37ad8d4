"""Records that wait on disk until the whole file has been seen."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from aggregation.reading.scratch import scratch_database

_SCHEMA = "CREATE TABLE held (name TEXT, line INTEGER, data TEXT); CREATE INDEX held_name ON held (name)"
_IN_ORDER = """
    SELECT name, line, data FROM held
    JOIN (SELECT name, min(rowid) AS first FROM held GROUP BY name) USING (name)
    ORDER BY first, held.rowid
"""


class Spool:
    def __init__(self) -> None:
        self._database = scratch_database(_SCHEMA)

    def add(self, line: int, record: object, *, group: str = "") -> None:
        row = json.dumps(group), line, json.dumps(record)
        self._database.execute("INSERT INTO held VALUES (?, ?, ?)", row)

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        for line, data in self._database.execute("SELECT line, data FROM held ORDER BY rowid"):
            yield line, json.loads(data)

    def groups(self) -> Iterator[list[tuple[int, Any]]]:
        """Each group's lines and records, in order of first appearance."""
        for _, rows in groupby(self._database.execute(_IN_ORDER), itemgetter(0)):
            yield [(line, json.loads(data)) for _, line, data in rows]

    def close(self) -> None:
        self._database.close()
