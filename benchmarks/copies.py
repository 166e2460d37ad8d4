"""Growing a project on PostgreSQL by copying its first cases in SQL, which is many times quicker than storing them.

A copy has the judgments, result, events and reviews of its original, and an id, a text and metadata of its own.
"""

import json
import os
from typing import Any

import django
from django.db import connection, transaction

from benchmarks.desks import invented_metadata, invented_text

REVIEWERS = 10
_ASSIGNED, _MENTIONS = 500, 200
_OWN = "CREATE TEMP TABLE own (original bigint, name text, words text, details text) ON COMMIT DROP"


def set_up() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verdicts.site.settings")
    django.setup()


def multiply(originals: int, cases: int) -> None:
    from verdicts.models import Project, User
    from verdicts.usecases.store.case_counts import recount

    project = Project.objects.get()
    if (stored := project.cases.count()) >= cases:
        return
    people = [User.objects.get_or_create(username=f"analyst-{each}")[0].pk for each in range(REVIEWERS)]
    rows = list(project.cases.order_by("pk").values_list("pk", flat=True)[:originals])
    for first in range(stored, cases, originals):
        _copy(project.pk, rows[: cases - first], first, people[first // originals % REVIEWERS])
    recount(project)


def read_every_case() -> None:
    from verdicts.models import Case

    Case.objects.filter(search_text__contains="zeppelin").count()


def fill_inbox(username: str) -> None:
    from verdicts.models import Case, Notice, NoticeKind, User

    user, newest = User.objects.get(username=username), Case.objects.waiting().order_by("-pk")
    if not user.notices.exists():
        rows = list(newest.values_list("pk", flat=True)[:_ASSIGNED])
        Case.objects.filter(pk__in=rows).update(assignee=user)
        Notice.objects.bulk_create(
            Notice(user=user, case_id=row, kind=NoticeKind.MENTIONED, author="analyst-0", note="Have a look.")
            for row in rows[:_MENTIONS]
        )


@transaction.atomic
def _copy(project: int, originals: list[int], first: int, reviewer: int) -> None:
    from verdicts.models import Case, Event, Evidence, LikenessKey, Review, VerificationResult
    from verdicts.models.bulk import insert_rows
    from verdicts.models.likeness import keys_to_file, words_of

    texts = {row: invented_text(number) for number, row in enumerate(originals, first)}
    cases, results, reviews = map(_last_id, (Case, VerificationResult, Review))
    with connection.cursor() as cursor:
        cursor.execute(_OWN)
        with cursor.copy("COPY own FROM STDIN") as copy:
            for number, (row, text) in enumerate(texts.items(), first):
                metadata = json.dumps(invented_metadata(number), separators=(",", ":"))
                copy.write_row((row, f"case-{number}", text, metadata))
    own = {"external_id": "name", "text": "words", "metadata": "details"}
    own |= {"search_text": r"name || E'\n' || words", "review_id": f"review_id + {reviews}"}
    _insert(Case, "JOIN own ON original = id ORDER BY id", own | {"id": f"id + {cases}"})
    _skip_foreign_keys()
    theirs = f"WHERE case_id <= {originals[-1]} ORDER BY case_id"
    moved = {"case_id": f"case_id + {cases}"}
    _insert(VerificationResult, theirs, moved | {"id": f"id + {results}"})
    decided = {"id": f"id + {reviews}", "result_id": f"result_id + {results}", "by_id": str(reviewer)}
    _insert(Review, theirs, moved | decided)
    for model in (Evidence, Event):
        _insert(model, theirs, moved)
    keys = (
        (row + cases, key) for row, text in texts.items() for key in keys_to_file(project, words_of(text))
    )
    insert_rows(LikenessKey, ("case", "key"), keys)


def _skip_foreign_keys() -> None:
    """Checking them takes most of the time. Only a superuser may leave that out."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT set_config('session_replication_role', 'replica', true) "
            "WHERE current_setting('is_superuser') = 'on'"
        )


def _insert(model: Any, rows: str, changes: dict[str, str]) -> None:
    names = [field.column for field in model._meta.concrete_fields if not field.primary_key]
    columns, table = {name: name for name in names} | changes, model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(columns)}) SELECT {', '.join(columns.values())} FROM {table} {rows}"
        )
        cursor.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")


def _last_id(model: Any) -> int:
    return int(model.objects.order_by("pk").values_list("pk", flat=True).last() or 0)
