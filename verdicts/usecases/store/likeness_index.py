"""Filing claims under the keys by which like ones are found, and looking those keys up."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import connection

from verdicts.kinds import KINDS
from verdicts.models import Case, Duplicate, LikenessKey, Project
from verdicts.models.bulk import insert_rows, read_rows
from verdicts.models.fts_indexes import LIKENESS_KEYS
from verdicts.models.likeness import keys_to_file, words_of

# A request of more claims than this is a pipeline's. It need not wait, since they have no verdict to offer yet.
_FILED_AT_ONCE = 100
_FILED_KINDS = [kind for kind, each in KINDS.items() if each.is_fact_checked]
# These bound a search's work, however many claims a project has.
_ALL_AT_ONCE, _OF_A_COMMON_KEY = 600, 50
# SQLite joins at most 500 selects.
_KEYS_A_STATEMENT = 400
_SELECT = f'SELECT "key", case_id FROM {LikenessKey._meta.db_table}'


def file_claims(project: Project, new: Sequence[Case], reworded: Sequence[Case]) -> None:
    """Many new claims that a worker is about to aggregate are left to `file_left_claims`."""
    if reworded:
        LikenessKey.objects.filter(case__in=reworded).delete()
        Duplicate.objects.filter(case__in=reworded).delete()
        originals = [case.external_id for case in reworded]
        Duplicate.objects.filter(case__project=project, original__in=originals).update(is_outdated=True)
    if len(new) > _FILED_AT_ONCE:
        new = [case for case in new if case.awaits_judge]
    _file((project.pk, case.id, case.text) for case in (*new, *reworded))


def file_left_claims(cases: Sequence[Case]) -> None:
    """Those of them that are claims and have no keys yet. The caller holds their locks."""
    if rows := [case.id for case in cases]:
        left = Case.objects.filter(pk__in=rows, project__kind__in=_FILED_KINDS, likeness_keys=None)
        _file(read_rows(left, ("project", "id", "text")))


def _file(claims: Iterable[tuple[Any, ...]]) -> None:
    rows = [(key, row) for project, row, text in claims for key in keys_to_file(project, words_of(text))]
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
