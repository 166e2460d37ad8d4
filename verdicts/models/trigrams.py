"""SQLite's index of the three-letter runs in `Case.search_text`, which spares a search from reading every case.

Triggers keep it true. It is made after migrating and not by a migration, since Django drops a table's triggers
whenever it alters the table, and since an older SQLite has to do without. PostgreSQL's is in `lookup_tables`.
"""

import logging
from collections.abc import Iterable
from typing import Any

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from verdicts.models.cases import Case

# With more hits than this, reading cases in order fills a page sooner than gathering the hits would.
MAX_HITS = 3_000

_CASES = Case._meta.db_table
_INDEX = f"{_CASES}_trigrams"
_TABLE = (
    f"CREATE VIRTUAL TABLE {_INDEX} USING fts5(search_text, content={_CASES}, content_rowid=id, "
    "tokenize='trigram case_sensitive 1', detail=none, columnsize=0)"
)
_ADD = f"INSERT INTO {_INDEX} (rowid, search_text) VALUES (new.id, new.search_text);"
_REMOVE = f"INSERT INTO {_INDEX} ({_INDEX}, rowid, search_text) VALUES ('delete', old.id, old.search_text);"
_TRIGGERS = {
    f"{_INDEX}_on_insert": f"AFTER INSERT ON {_CASES} BEGIN {_ADD} END",
    f"{_INDEX}_on_delete": f"AFTER DELETE ON {_CASES} BEGIN {_REMOVE} END",
    f"{_INDEX}_on_update": (
        f"AFTER UPDATE OF search_text ON {_CASES} WHEN old.search_text != new.search_text "
        f"BEGIN {_REMOVE} {_ADD} END"
    ),
}
_HITS = f"SELECT rowid FROM {_INDEX} WHERE {_INDEX} MATCH %s"

logger = logging.getLogger(__name__)


def narrow(cases: QuerySet[Case], words: Iterable[str]) -> QuerySet[Case]:
    """Leaves out cases that cannot have all of the folded words. The caller still has to check the rest."""
    runs = {word[start : start + 3] for word in words for start in range(len(word) - 2)}
    if not runs or not _is_kept():
        return cases
    match = " ".join('"' + run.replace('"', '""') + '"' for run in sorted(runs))
    with connection.cursor() as cursor:
        cursor.execute(f"{_HITS} LIMIT 1 OFFSET %s", [match, MAX_HITS])
        is_common = cursor.fetchone() is not None
    return cases if is_common else cases.filter(pk__in=RawSQL(_HITS, [match]))


def ensure_index(**_: Any) -> None:
    """A receiver of `post_migrate`."""
    if connection.vendor != "sqlite" or _is_kept():
        return
    try:
        _build()
    except OperationalError as error:
        logger.warning("Searches will read every case, since their index could not be made: %s", error)


def _build() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {_INDEX}")
        cursor.execute(_TABLE)
        cursor.execute(f"INSERT INTO {_INDEX} ({_INDEX}) VALUES ('rebuild')")
        for name, definition in _TRIGGERS.items():
            cursor.execute(f"DROP TRIGGER IF EXISTS {name}")
            cursor.execute(f"CREATE TRIGGER {name} {definition}")


def _is_kept() -> bool:
    if connection.vendor != "sqlite":
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        return _TRIGGERS.keys() <= {name for (name,) in cursor.fetchall()}
