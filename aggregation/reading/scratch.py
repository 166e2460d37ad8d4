"""Room on disk for what a file has more of than memory holds."""

import sqlite3


def scratch_database(schema: str, *, in_memory: bool = False) -> sqlite3.Connection:
    """It has no name, so SQLite removes it on closing, and even a kill leaves nothing behind."""
    # An abandoned reader is closed by whichever thread collects it.
    database = sqlite3.connect(":memory:" if in_memory else "", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; {schema}")
    return database
