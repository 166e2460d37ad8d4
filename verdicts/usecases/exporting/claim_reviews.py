"""schema.org ClaimReview, for published fact-checks and for the other verdicts that a person signed off."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db.models import Q

from verdicts.models import Case, FactCheck, Status
from verdicts.usecases.exporting.selection import Selection
from verdicts.usecases.fact_checking.claim_review import as_json, of_a_decision, of_editions
from verdicts.usecases.fact_checking.publishing import address_of, editions_of


def claim_reviews(selection: Selection) -> Iterator[bytes]:
    """A JSON-LD list. What is published is given as it was published, whatever has become of its case."""
    separator = "[\n"
    published = FactCheck.objects.filter(is_published=True).values("case")
    cases = selection.cases.filter(Q(status=Status.REVIEWED) | Q(pk__in=published))
    for batch in replace(selection, cases=cases).batches():
        checks = {check.case_id: check for check in FactCheck.objects.filter(case__in=batch).defer("draft")}
        items = (_item(selection, case, checks.get(case.pk)) for case in batch)
        if text := ",\n".join(as_json(item) for item in items if item):
            yield f"{separator}{text}".encode()
            separator = ",\n"
    yield b"[]\n" if separator == "[\n" else b"\n]\n"


def _item(selection: Selection, case: Case, check: FactCheck | None) -> dict[str, Any] | None:
    project, page = selection.project, selection.page_of(case)
    if not check or not check.editions:
        return of_a_decision(project, case, case.review, page) if case.review else None
    if not check.is_published or selection.sight.hides_verdict(case):
        return None
    item = of_editions(project, editions_of(check), address_of(project, check, page) or page)
    item["itemReviewed"]["identifier"] = case.external_id
    return item
