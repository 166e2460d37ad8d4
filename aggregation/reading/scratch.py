"""Room on disk for what a file has more of than memory holds."""

import sqlite3


def scratch_database(schema: str) -> sqlite3.Connection:
    """It has no name, so SQLite removes it on closing, and even a kill leaves nothing behind."""
    # An abandoned reader is closed by whichever thread collects it.
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; {schema}")
    return database
