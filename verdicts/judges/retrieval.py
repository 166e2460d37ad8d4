"""Embedding passages, and finding those nearest to a claim."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from usearch.index import MetricKind, search

from verdicts.judges.base import public_name
from verdicts.judges.pretrained import best_device, loading

Vectors: TypeAlias = NDArray[np.float32]


class Embedder:
    def __init__(self, model: str) -> None:
        self.name = public_name(model)
        with loading(model):
            self.network = SentenceTransformer(model, device=best_device())

    def passages(self, texts: Sequence[str]) -> Vectors:
        return np.asarray(self.network.encode_document(list(texts), show_progress_bar=False), dtype="<f4")

    def claim(self, text: str) -> Vectors:
        return np.asarray(self.network.encode_query(text, show_progress_bar=False), dtype="<f4")


def nearest(vectors: Vectors, claim: Vectors, count: int) -> dict[int, float]:
    """The places of the nearest vectors with their cosines, nearest first. The search is exact."""
    found: Any = search(vectors, claim, min(count, len(vectors)), MetricKind.Cos, exact=True)
    return {
        int(place): 1 - float(distance) for place, distance in zip(found.keys, found.distances, strict=True)
    }
