"""Texts by key, kept on disk, since a file can have more of them than memory holds."""

from aggregation.reading.scratch import scratch_database


class TextsOnDisk:
    def __init__(self) -> None:
        self._database = scratch_database("CREATE TABLE texts (key TEXT PRIMARY KEY, text TEXT NOT NULL)")

    def add(self, key: str, text: str) -> bool:
        """False, and no change, if the key is taken."""
        return self._database.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (key, text)).rowcount == 1

    def get(self, key: str) -> str | None:
        row = self._database.execute("SELECT text FROM texts WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def close(self) -> None:
        self._database.close()
