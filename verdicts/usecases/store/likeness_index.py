"""Filing claims under the keys by which like ones are found, and looking those keys up."""

from collections.abc import Collection, Sequence

from django.db import connection

from verdicts.models import Case, Duplicate, LikenessKey, Project
from verdicts.models.bulk import insert_rows
from verdicts.models.likeness import keys_to_file, words_of

# These bound a search's work, however many claims a project has.
_ALL_AT_ONCE, _OF_A_COMMON_KEY = 600, 50
# SQLite joins at most 500 selects.
_KEYS_A_STATEMENT = 400
_OLDEST_OF_A_KEY = (
    f'SELECT * FROM (SELECT "key", case_id FROM {LikenessKey._meta.db_table} '
    f'WHERE "key" = %s ORDER BY case_id LIMIT {_OF_A_COMMON_KEY}) AS oldest'
)


def file_claims(project: Project, new: Sequence[Case], reworded: Sequence[Case]) -> None:
    if reworded:
        LikenessKey.objects.filter(case__in=reworded).delete()
        Duplicate.objects.filter(case__in=reworded).delete()
        originals = [case.external_id for case in reworded]
        Duplicate.objects.filter(case__project=project, original__in=originals).update(is_outdated=True)
    rows = (
        (key, case.id) for case in (*new, *reworded) for key in keys_to_file(project.pk, words_of(case.text))
    )
    # In the order of the index, so that each of its pages is fetched once.
    insert_rows(LikenessKey, ("key", "case"), sorted(rows))


def filed_under(keys: Collection[int]) -> list[tuple[int, int]]:
    """Each key with a claim's row. A key that thousands of claims have must not crowd out the rare ones.

    It then gives only its oldest claims, since the first of many copies is the likeliest to have been checked.
    """
    hits = list(LikenessKey.objects.filter(key__in=keys).values_list("key", "case")[:_ALL_AT_ONCE])
    if len(hits) < _ALL_AT_ONCE:
        return hits
    hits, in_order = [], sorted(keys)
    with connection.cursor() as cursor:
        for start in range(0, len(in_order), _KEYS_A_STATEMENT):
            some = in_order[start : start + _KEYS_A_STATEMENT]
            cursor.execute(" UNION ALL ".join([_OLDEST_OF_A_KEY] * len(some)), some)
            hits += cursor.fetchall()
    return hits
