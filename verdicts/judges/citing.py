"""Passages of a library as a claim's evidence."""

from collections.abc import Iterable
from typing import NamedTuple

from aggregation.cases import Evidence
from verdicts.judges.base import JudgeError
from verdicts.judges.settings import JudgeSettings

# Copies are passed over, so a search asks for this many times the passages that are wanted.
SPARE = 4
KEY_START = "library-"


class Citation(NamedTuple):
    text: str
    document_name: str
    document_digest: str
    position: int
    page: int | None
    url: str = ""


def as_evidence(nearest_first: Iterable[tuple[Citation, float]], settings: JudgeSettings) -> list[Evidence]:
    """Each comes with its similarity. A passage that several documents repeat is one piece of evidence."""
    distinct: dict[str, tuple[Citation, float]] = {}
    for each, similarity in nearest_first:
        # NLI models often call a passage about something else a contradiction, and with great confidence.
        if similarity >= settings.min_similarity:
            distinct.setdefault(each.text.casefold(), (each, round(similarity, 3)))
    if not distinct:
        raise JudgeError("Nothing in the library is about this claim. Add a document that is.")
    return [
        Evidence(
            label=None,
            text=each.text,
            url=each.url,
            key=f"{KEY_START}{rank}",
            source=each.document_name,
            metadata={"document": each.document_digest, "passage": each.position, "similarity": similarity}
            | ({"page": each.page} if each.page else {}),
        )
        for rank, (each, similarity) in enumerate(list(distinct.values())[: settings.passages], 1)
    ]
