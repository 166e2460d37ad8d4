"""schema.org ClaimReview, for the verdicts that a person signed off."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from verdicts.models import Case, Review, Status
from verdicts.usecases.exporting.selection import Selection


def claim_reviews(selection: Selection) -> Iterator[bytes]:
    """A JSON-LD list. A case that is back in the queue is no longer signed off."""
    separator = "[\n"
    for batch in replace(selection, cases=selection.cases.filter(status=Status.REVIEWED)).batches():
        items = (_item(case, case.review, selection) for case in batch if case.review)
        # With < escaped, a claim cannot end the <script> element that this is pasted into.
        text = ",\n".join(json.dumps(item, ensure_ascii=False) for item in items).replace("<", "\\u003c")
        yield f"{separator}{text}".encode()
        separator = ",\n"
    yield b"[]\n" if separator == "[\n" else b"\n]\n"


def _item(case: Case, review: Review, selection: Selection) -> dict[str, Any]:
    """The reviewer's name and note stay inside the desk, since this is for publishing."""
    claim = case.text or case.external_id
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": selection.page_of(case),
        "claimReviewed": claim,
        "itemReviewed": {"@type": "Claim", "text": claim, "identifier": case.external_id},
        "reviewRating": {"@type": "Rating", "alternateName": review.rating or review.verdict.capitalize()},
        "author": {"@type": "Organization", "name": selection.project.name},
        "datePublished": review.created_at.date().isoformat(),
    }
