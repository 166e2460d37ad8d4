"""Room on disk for what a file has more of than memory holds."""

import sqlite3


def scratch_database(schema: str, *, in_memory: bool = False) -> sqlite3.Connection:
    """It has no name, so SQLite removes it on closing, and even a kill leaves nothing behind."""
    # An abandoned reader is closed by whichever thread collects it.
    database = sqlite3.connect(":memory:" if in_memory else "", check_same_thread=False)
    # Its rows are long, and are mostly written and read in order.
    database.executescript(f"PRAGMA page_size = 32768; PRAGMA journal_mode = OFF; {schema}")
    return database
