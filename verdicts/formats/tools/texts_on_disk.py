"""Texts by key, kept on disk, since a file can have more of them than memory holds."""

import sqlite3


class TextsOnDisk:
    def __init__(self) -> None:
        # SQLite keeps a database with no name in a temporary file, which it removes on closing.
        # An abandoned reader is closed by whichever thread collects it.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE texts (key TEXT PRIMARY KEY, text TEXT NOT NULL)")

    def add(self, key: str, text: str) -> bool:
        """False, and no change, if the key is taken."""
        return self._database.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (key, text)).rowcount == 1

    def get(self, key: str) -> str | None:
        row = self._database.execute("SELECT text FROM texts WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def close(self) -> None:
        self._database.close()
