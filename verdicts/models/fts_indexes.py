"""SQLite's full-text indexes. Unlike a B-tree, one takes scattered keys in runs, and merges the runs later.

Triggers keep them true. They are made after migrating and not by a migration, since Django drops a table's triggers
whenever it alters the table, and since an older SQLite has to do without.
"""

import logging
from dataclasses import dataclass
from typing import Any

from django.db import OperationalError, connection, transaction

from verdicts.models.cases import Case
from verdicts.models.fact_checks import LikenessKey

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FtsIndex:
    table: str
    column: str
    suffix: str
    tokenizer: str

    @property
    def name(self) -> str:
        return f"{self.table}_{self.suffix}"

    @property
    def hits(self) -> str:
        """The SQL for the ids of the rows that match its one parameter, lowest first."""
        return f"SELECT rowid FROM {self.name} WHERE {self.name} MATCH %s ORDER BY rowid"

    def is_kept(self) -> bool:
        if connection.vendor != "sqlite":
            return False
        with connection.cursor() as cursor:
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
            return self._triggers().keys() <= {name for (name,) in cursor.fetchall()}

    def build(self) -> None:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE IF EXISTS {self.name}")
            cursor.execute(
                f"CREATE VIRTUAL TABLE {self.name} USING fts5({self.column}, content={self.table}, "
                f'content_rowid=id, tokenize="{self.tokenizer}", detail=none, columnsize=0)'
            )
            cursor.execute(f"INSERT INTO {self.name} ({self.name}) VALUES ('rebuild')")
            for name, definition in self._triggers().items():
                cursor.execute(f"DROP TRIGGER IF EXISTS {name}")
                cursor.execute(f"CREATE TRIGGER {name} {definition}")

    def _triggers(self) -> dict[str, str]:
        index, column = self.name, self.column
        add = f"INSERT INTO {index} (rowid, {column}) VALUES (new.id, new.{column});"
        remove = f"INSERT INTO {index} ({index}, rowid, {column}) VALUES ('delete', old.id, old.{column});"
        return {
            f"{index}_on_insert": f"AFTER INSERT ON {self.table} BEGIN {add} END",
            f"{index}_on_delete": f"AFTER DELETE ON {self.table} BEGIN {remove} END",
            f"{index}_on_update": (
                f"AFTER UPDATE OF {column} ON {self.table} WHEN old.{column} != new.{column} "
                f"BEGIN {remove} {add} END"
            ),
        }


TRIGRAMS = FtsIndex(Case._meta.db_table, "search_text", "trigrams", "trigram case_sensitive 1")
# A key can be negative.
LIKENESS_KEYS = FtsIndex(LikenessKey._meta.db_table, "key", "index", "ascii tokenchars '-'")


def ensure_indexes(**_: Any) -> None:
    """A receiver of `post_migrate`."""
    if connection.vendor != "sqlite":
        return
    tables = connection.introspection.table_names()
    for index, finding in ((TRIGRAMS, "Searches"), (LIKENESS_KEYS, "Searches for like claims")):
        try:
            if index.table in tables and not index.is_kept():
                index.build()
        except OperationalError as error:
            logger.warning("%s will read every case, since their index could not be made: %s", finding, error)
