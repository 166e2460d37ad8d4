"""Finding a claim's evidence in its project's library: with pgvector where there is one, and else with USearch."""

import logging
from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import Count, Max, QuerySet
from django.urls import reverse

from aggregation.cases import Evidence
from verdicts.judges.base import JudgeError
from verdicts.judges.citing import SPARE, Citation, as_evidence
from verdicts.judges.settings import JudgeSettings
from verdicts.models import Document, JobStatus, Passage, Project
from verdicts.usecases.judging.choosing import loaded_judges
from verdicts.usecases.judging.library import start_indexing

if TYPE_CHECKING:
    from verdicts.judges.retrieval import Vectors

_TABLE = Passage._meta.db_table
_AT_A_TIME = 1_000

logger = logging.getLogger(__name__)


class StillIndexing(Exception):
    """Half a library would give another verdict than the whole."""


def find_evidence(project: Project, claim: str, asked: JudgeSettings) -> list[Evidence]:
    embedder = loaded_judges().embedder
    # Vectors of two models cannot be compared.
    for document in project.documents.filter(job__status=JobStatus.DONE).exclude(
        embedding_model=embedder.name
    ):
        start_indexing(document)
    if project.documents.filter(job__due_at__isnull=False).exists():
        raise StillIndexing
    passages = _passages(project.pk, embedder.name)
    if not passages.exists():
        raise JudgeError("The claim has no evidence, and the library has no documents to find some in.")
    search = _with_pgvector if has_pgvector() else _with_usearch
    rows = search(project.pk, embedder.name, embedder.claim(claim), asked.passages * SPARE)
    found = passages.select_related("document").defer("embedding").in_bulk(rows)
    return as_evidence(((_citation(project, found[row]), rows[row]) for row in rows if row in found), asked)


def _passages(project: int, model: str) -> QuerySet[Passage]:
    return Passage.objects.filter(document__project=project, document__embedding_model=model)


def _citation(project: Project, passage: Passage) -> Citation:
    document = passage.document
    page = reverse("document", args=[project.slug, document.digest], query={"passage": passage.position})
    url = settings.PUBLIC_URL and f"{settings.PUBLIC_URL}{page}#passage"
    return Citation(passage.text, document.name, document.digest, passage.position, passage.page, url)


def _with_usearch(project: int, model: str, claim: "Vectors", count: int) -> dict[int, float]:
    from verdicts.judges.retrieval import nearest

    version = _passages(project, model).aggregate(
        count=Count("pk"), last=Max("pk"), at=Max("document__created_at")
    )
    rows, vectors = _in_memory(project, model, *version.values())
    return {rows[place]: cosine for place, cosine in nearest(vectors, claim, count).items()}


@lru_cache(maxsize=2)
def _in_memory(project: int, model: str, *version: object) -> tuple[list[int], "Vectors"]:
    import numpy as np

    rows, embeddings = zip(
        *_passages(project, model).order_by("pk").values_list("pk", "embedding"), strict=True
    )
    return list(rows), np.frombuffer(bytearray().join(embeddings), dtype="<f4").reshape(len(rows), -1)


def has_pgvector() -> bool:
    """Its column is added on first use and filled from `embedding`, so that no migration or backup depends on it."""
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        if any(
            column.name == "vector"
            for column in connection.introspection.get_table_description(cursor, _TABLE)
        ):
            return True
        try:
            with transaction.atomic():
                cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
                cursor.execute(f"ALTER TABLE {_TABLE} ADD COLUMN IF NOT EXISTS vector vector")
                # Kept in the row, since a search reads every vector of a library.
                cursor.execute(f"ALTER TABLE {_TABLE} ALTER COLUMN vector SET STORAGE MAIN")
                cursor.execute(
                    f"CREATE INDEX IF NOT EXISTS passage_to_fill ON {_TABLE} (id) WHERE vector IS NULL"
                )
        except DatabaseError as error:
            _warn_once(str(error).partition("\n")[0])
            return False
    return True


@lru_cache
def _warn_once(cause: str) -> None:
    logger.warning("pgvector cannot be used (%s), so libraries are searched in this worker's memory.", cause)


def _with_pgvector(project: int, model: str, claim: "Vectors", count: int) -> dict[int, float]:
    import numpy as np

    documents = list(
        Document.objects.filter(project=project, embedding_model=model).values_list("pk", flat=True)
    )
    with connection.cursor() as cursor:
        while True:
            cursor.execute(
                f"SELECT id, embedding FROM {_TABLE} WHERE vector IS NULL ORDER BY id LIMIT {_AT_A_TIME}"
            )
            if not (rows := cursor.fetchall()):
                break
            vectors = [(str(np.frombuffer(embedding, dtype="<f4").tolist()), row) for row, embedding in rows]
            cursor.executemany(f"UPDATE {_TABLE} SET vector = %s::vector WHERE id = %s", vectors)
        cursor.execute(
            f"SELECT id, vector <=> %s::vector FROM {_TABLE} WHERE document_id = ANY(%s) ORDER BY 2, 1 LIMIT %s",
            [str(claim.tolist()), documents, count],
        )
        return {row: 1 - distance for row, distance in cursor.fetchall()}
