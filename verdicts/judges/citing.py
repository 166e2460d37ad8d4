"""Passages of a library as a claim's evidence."""

from collections.abc import Iterable
from typing import NamedTuple

from aggregation.cases import Evidence

# Copies are passed over, so a search asks for this many times the passages that are wanted.
SPARE = 4


class Citation(NamedTuple):
    text: str
    document_name: str
    document_digest: str
    position: int
    page: int | None
    url: str = ""


def as_evidence(nearest_first: Iterable[Citation], count: int) -> list[Evidence]:
    """A passage that several documents repeat is one piece of evidence."""
    distinct: dict[str, Citation] = {}
    for each in nearest_first:
        distinct.setdefault(each.text.casefold(), each)
    return [
        Evidence(
            label=None,
            text=each.text,
            url=each.url,
            key=f"library-{rank}",
            source=each.document_name,
            metadata={"document": each.document_digest, "passage": each.position}
            | ({"page": each.page} if each.page else {}),
        )
        for rank, each in enumerate(list(distinct.values())[:count], 1)
    ]
