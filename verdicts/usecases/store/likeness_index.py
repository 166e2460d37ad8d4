"""Filing claims under the keys by which like ones are found, and looking those keys up."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any

from django.db import connection

from verdicts.models import Case, Duplicate, LikenessKey, Project
from verdicts.models.bulk import insert_rows
from verdicts.models.fts_indexes import LIKENESS_KEYS
from verdicts.models.likeness import keys_to_file, words_of

# These bound a search's work, however many claims a project has.
_ALL_AT_ONCE, _OF_A_COMMON_KEY = 600, 50
# SQLite joins at most 500 selects.
_KEYS_A_STATEMENT = 400
_SELECT = f'SELECT "key", case_id FROM {LikenessKey._meta.db_table}'


def file_claims(project: Project, new: Sequence[Case], reworded: Sequence[Case]) -> None:
    if reworded:
        LikenessKey.objects.filter(case__in=reworded).delete()
        Duplicate.objects.filter(case__in=reworded).delete()
        originals = [case.external_id for case in reworded]
        Duplicate.objects.filter(case__project=project, original__in=originals).update(is_outdated=True)
    rows = [
        (key, row)
        for row, text in map(attrgetter("id", "text"), (*new, *reworded))
        for key in keys_to_file(project.pk, words_of(text))
    ]
    insert_rows(LikenessKey, ("key", "case"), rows)


def filed_under(keys: Collection[int]) -> list[tuple[int, int]]:
    """Each key with a claim's row. A key that thousands of claims have must not crowd out the rare ones.

    It then gives only its oldest claims, since the first of many copies is the likeliest to have been checked.
    """
    select = _by_full_text if LIKENESS_KEYS.is_kept() else _by_column
    with connection.cursor() as cursor:
        cursor.execute(*select(keys, _ALL_AT_ONCE))
        if len(hits := list(cursor.fetchall())) < _ALL_AT_ONCE:
            return hits
        hits, each = [], [select([key], _OF_A_COMMON_KEY) for key in sorted(keys)]
        for start in range(0, len(each), _KEYS_A_STATEMENT):
            some = each[start : start + _KEYS_A_STATEMENT]
            sql = " UNION ALL ".join(f"SELECT * FROM ({one}) AS oldest" for one, _ in some)
            cursor.execute(sql, [value for _, values in some for value in values])
            hits += cursor.fetchall()
    return hits


def _by_column(keys: Collection[int], most: int) -> tuple[str, list[Any]]:
    places = ", ".join(["%s"] * len(keys))
    return f'{_SELECT} WHERE "key" IN ({places}) ORDER BY "key", case_id LIMIT {most}', list(keys)


def _by_full_text(keys: Collection[int], most: int) -> tuple[str, list[Any]]:
    match = " OR ".join(f'"{key}"' for key in keys)
    return f"{_SELECT} WHERE id IN ({LIKENESS_KEYS.hits} LIMIT {most})", [match]
