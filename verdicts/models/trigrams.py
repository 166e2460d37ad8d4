"""Narrowing a search on SQLite by the three-letter runs in its words. PostgreSQL's way is in `lookup_tables`."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from verdicts.models.cases import Case
from verdicts.models.fts_indexes import TRIGRAMS

# With more hits than this, reading cases in order fills a page sooner than gathering the hits would.
MAX_HITS = 3_000


def narrow(cases: QuerySet[Case], words: Iterable[str]) -> QuerySet[Case]:
    """Leaves out cases that cannot have all of the folded words. The caller still has to check the rest."""
    runs = {word[start : start + 3] for word in words for start in range(len(word) - 2)}
    if not runs or not TRIGRAMS.is_kept():
        return cases
    match = " ".join('"' + run.replace('"', '""') + '"' for run in sorted(runs))
    with connection.cursor() as cursor:
        cursor.execute(f"{TRIGRAMS.hits} LIMIT 1 OFFSET %s", [match, MAX_HITS])
        is_common = cursor.fetchone() is not None
    return cases if is_common else cases.filter(pk__in=RawSQL(TRIGRAMS.hits, [match]))
