"""PostgreSQL's tables for finding cases by their words and by their metadata, without reading every case.

An index on the cases themselves would be written again each time a case's status changed. Triggers keep these true
instead. They hold nothing of their own, so backups leave them out, and migrating builds whichever is missing.
"""

import logging
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from verdicts.models.cases import Case

_CASES = Case._meta.db_table
_KEY = f"{_CASES}_metadata_key"
# Always true. Only counting names it, so a search for one row is never planned over the index for counting.
_TO_COUNT = "abs(case_id) >= 0"

logger = logging.getLogger(__name__)


class _Table(NamedTuple):
    name: str
    # The case's column that it is made from.
    source: str
    preparation: str
    # Its rows for `{cases}`, and the columns that tell one from another.
    rows: str
    identity: str
    indexing: tuple[str, ...] = ()

    def is_kept(self) -> bool:
        if connection.vendor != "postgresql":
            return False
        names = list(self._triggers())
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT count(*) FROM pg_trigger WHERE tgrelid = to_regclass(%s) AND tgname = ANY(%s) "
                "AND to_regclass(%s) IS NOT NULL",
                [_CASES, names, self.name],
            )
            return bool(cursor.fetchone()[0] == len(names))

    def build(self) -> None:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(self.preparation)
            cursor.execute(f"LOCK TABLE {_CASES} IN SHARE ROW EXCLUSIVE MODE")
            cursor.execute(f"DROP TABLE IF EXISTS {self.name}")
            cursor.execute(f"CREATE TABLE {self.name} AS {self.rows.format(cases=_CASES)}")
            cursor.execute(f"ALTER TABLE {self.name} ADD PRIMARY KEY ({self.identity})")
            self.add_indexes()
            cursor.execute(f"ANALYZE {self.name}")
            for name, (when, work) in self._triggers().items():
                cursor.execute(f"DROP FUNCTION IF EXISTS {name} CASCADE")
                cursor.execute(
                    f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {work} RETURN NULL; END$$"
                )
                cursor.execute(f"CREATE TRIGGER {name} AFTER {when} EXECUTE FUNCTION {name}()")

    def add_indexes(self) -> None:
        with connection.cursor() as cursor:
            for statement in self.indexing:
                cursor.execute(statement)

    def _triggers(self) -> dict[str, tuple[str, str]]:
        old, new = (
            f"(SELECT {row}.id, {row}.project_id, {row}.{self.source}) AS one" for row in ("old", "new")
        )
        return {
            f"{self.name}_on_insert": (
                f"INSERT ON {_CASES} REFERENCING NEW TABLE AS added",
                self._adding("added"),
            ),
            f"{self.name}_on_update": (
                f"UPDATE OF {self.source} ON {_CASES} FOR EACH ROW WHEN (old.{self.source} <> new.{self.source})",
                self._removing(old) + self._adding(new),
            ),
            f"{self.name}_on_delete": (f"DELETE ON {_CASES} FOR EACH ROW", self._removing(old)),
            f"{self.name}_on_truncate": (f"TRUNCATE ON {_CASES}", f"TRUNCATE {self.name};"),
        }

    def _adding(self, cases: str) -> str:
        return f"INSERT INTO {self.name} {self.rows.format(cases=cases)};"

    def _removing(self, cases: str) -> str:
        """Row by row, so that each is looked up whatever the planner believes of the table's size."""
        own = " AND ".join(f"kept.{name} = gone.{name}" for name in self.identity.split(", "))
        return (
            f"DECLARE gone record; BEGIN FOR gone IN {self.rows.format(cases=cases)} "
            f"LOOP DELETE FROM {self.name} AS kept WHERE {own}; END LOOP; END;"
        )


_WORDS = _Table(
    name=f"{_CASES}_words",
    source="search_text",
    preparation="CREATE EXTENSION IF NOT EXISTS pg_trgm",
    rows="SELECT id AS case_id, project_id, search_text FROM {cases}",
    identity="case_id",
    indexing=(
        f"CREATE INDEX IF NOT EXISTS {_CASES}_words_search_text_idx "
        f"ON {_CASES}_words USING gin (search_text gin_trgm_ops)",
    ),
)
# A row for each field. Its key is 128 bits of a hash, so that any value fits, and counting reads the index alone.
_METADATA = _Table(
    name=f"{_CASES}_metadata",
    source="metadata",
    preparation=(
        f"CREATE OR REPLACE FUNCTION {_KEY}(project bigint, name text, value text) RETURNS bytea "
        "LANGUAGE sql STABLE PARALLEL SAFE AS "
        "$$SELECT substr(sha256(convert_to(project || ' ' || length(name) || ' ' || name || value, 'UTF8')), 1, 16)$$"
    ),
    rows=(
        f"SELECT {_KEY}(project_id, field.key, field.value) AS key, id AS case_id "
        "FROM {cases}, json_each_text(metadata::json) AS field WHERE metadata <> '{{}}' AND field.value IS NOT NULL"
    ),
    identity="key, case_id",
    # Without the case, an index holds a common key once for hundreds of rows, and is counted twice as fast.
    indexing=(
        f"CREATE INDEX IF NOT EXISTS {_CASES}_metadata_counts ON {_CASES}_metadata (key) WHERE {_TO_COUNT}",
    ),
)


class Hits(NamedTuple):
    """Exactly the cases of one project that were asked for."""

    rows: str
    parameters: Sequence[Any]

    def among(self, cases: QuerySet[Case]) -> QuerySet[Case]:
        return cases.filter(pk__in=RawSQL(f"SELECT case_id FROM {self.rows}", self.parameters))

    def total(self) -> int:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT count(*) FROM {self.rows} AND {_TO_COUNT}", self.parameters)
            return int(cursor.fetchone()[0])


def with_words(project: int, words: Collection[str]) -> Hits | None:
    """Those that have all of the folded words. None where the cases have to be read for that."""
    if not _WORDS.is_kept():
        return None
    patterns = [f"%{connection.ops.prep_for_like_query(word)}%" for word in words]
    return Hits(
        f"{_WORDS.name} WHERE project_id = %s{' AND search_text LIKE %s' * len(words)}", [project, *patterns]
    )


def with_metadata(project: int, name: str, value: str) -> Hits | None:
    """Those that `HasMetadata` holds for. None where the cases have to be read for that."""
    if not _METADATA.is_kept():
        return None
    with connection.cursor() as cursor:
        # Left inside the query, it would be worked out again for each row of a scan.
        cursor.execute(f"SELECT {_KEY}(%s, %s, %s)", [project, name, value])
        return Hits(f"{_METADATA.name} WHERE key = %s", cursor.fetchone())


def ensure_tables(**_: Any) -> None:
    """A receiver of `post_migrate`."""
    if connection.vendor != "postgresql" or _CASES not in connection.introspection.table_names():
        return
    for table, finding in ((_METADATA, "Metadata filters"), (_WORDS, "Searches")):
        try:
            if table.is_kept():
                table.add_indexes()
            else:
                table.build()
        except DatabaseError as error:
            logger.warning("%s will read every case, since their index could not be made: %s", finding, error)
