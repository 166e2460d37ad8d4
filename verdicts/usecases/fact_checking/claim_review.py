"""One claim as schema.org's ClaimReview. People's names and notes stay inside the desk."""

import json
from datetime import datetime
from typing import Any

from verdicts.formats.fact_checks import Citation, Draft, Edition
from verdicts.formats.write_ups import as_plain_text
from verdicts.models import Case, Project, Review


def as_json(item: dict[str, Any]) -> str:
    # With < escaped, a claim cannot end the <script> element that this is pasted into.
    return json.dumps(item, ensure_ascii=False).replace("<", "\\u003c")


def of_a_decision(project: Project, case: Case, review: Review, url: str) -> dict[str, Any]:
    rating = review.rating or review.verdict.capitalize()
    item = _item(project, case.text or case.external_id, rating, url, review.created_at)
    item["itemReviewed"]["identifier"] = case.external_id
    return item


def of_editions(project: Project, editions: list[Edition], url: str) -> dict[str, Any]:
    """The latest edition, dated from the first."""
    latest = editions[-1]
    item = _item(project, latest.claim, latest.rating_words, url, editions[0].at)
    item["itemReviewed"] |= _origin(latest.write_up)
    corrections = [
        {"@type": "CorrectionComment", "text": each.note, "datePublished": _day(each.at)}
        for each in editions
        if each.note and not each.is_withdrawal
    ]
    return item | _given(
        reviewBody=as_plain_text(latest.write_up.body),
        citation=[_work(each) for each in latest.write_up.citations],
        correction=corrections,
        dateModified=corrections and corrections[-1]["datePublished"],
    )


def _item(project: Project, claim: str, rating: str, url: str, published_at: datetime) -> dict[str, Any]:
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": url,
        "claimReviewed": claim,
        "itemReviewed": {"@type": "Claim", "text": claim},
        "reviewRating": {"@type": "Rating", "alternateName": rating},
        "author": {"@type": "Organization", "name": project.name},
        "datePublished": _day(published_at),
    }


def _origin(write_up: Draft) -> dict[str, Any]:
    return _given(
        author=write_up.claimant
        and {"@type": write_up.claimant_type.capitalize(), "name": write_up.claimant},
        datePublished=write_up.claimed_on and write_up.claimed_on.isoformat(),
        appearance=write_up.claim_url and [{"@type": "CreativeWork", "url": write_up.claim_url}],
    )


def _work(citation: Citation) -> dict[str, Any]:
    return {"@type": "CreativeWork"} | _given(name=citation.source, url=citation.url, text=citation.text)


def _given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _day(moment: datetime) -> str:
    return moment.date().isoformat()
