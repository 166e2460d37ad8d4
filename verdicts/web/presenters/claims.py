"""A claim's evidence: what supports it, what refutes it, and what is neutral."""

from collections import defaultdict
from dataclasses import replace
from hashlib import blake2b
from typing import Any

from django.db.models.functions import Coalesce
from django.http import QueryDict
from django.utils.html import format_html

from aggregation.labels import NLILabel
from aggregation.result import Result
from verdicts.models import Case, Evidence
from verdicts.web.paging import Paged, page_of
from verdicts.web.presenters.rows import Row, exclusions_by_key, with_rows

PAGE_SIZE = 15

_SIDES = {
    "unjudged": None,
    "supporting": NLILabel.ENTAILMENT,
    "refuting": NLILabel.CONTRADICTION,
    "neutral": NLILabel.NEUTRAL,
}


def present(case: Case, result: Result | None, query: QueryDict) -> dict[str, Any]:
    excluded = exclusions_by_key(result)
    # A missing confidence counts as 1.
    surest_first = Coalesce("confidence", 1.0).desc()
    evidence = Evidence.objects.current().filter(case=case).order_by(surest_first, "position")
    pages = {
        side: page_of(query, side, evidence.filter(label=label), PAGE_SIZE)
        for side, label in _SIDES.items()
        if label or case.awaits_judge
    }
    twins = _twins(case)
    sides = {side: _marked(with_rows(page, page.items, excluded), twins) for side, page in pages.items()}
    is_asked_for = bool(query.get("neutral") or query.get("whole"))
    return {**sides, "opens_neutral": is_asked_for or pages["neutral"].total == case.judgment_count}


def original_of(original: Evidence, copy: Evidence) -> str:
    """Names the passage that `copy` repeats."""
    source = original.source and format_html(" from <bdi>{}</bdi>", original.source)
    verdict = "" if original.label == copy.label else f", which was judged {original.label}"
    return format_html("<bdi>{}</bdi>{}{}", original.key, source, verdict)


def _twins(case: Case) -> dict[int, list[int]]:
    """For each row whose text is repeated, all the rows with that text, in the order of their arrival."""
    by_text: defaultdict[bytes, list[int]] = defaultdict(list)
    passages = Evidence.objects.current().filter(case=case).order_by("position")
    for row, text in passages.values_list("pk", "text").iterator():
        if folded := "".join(text.casefold().split()):
            by_text[blake2b(folded.encode(), digest_size=16).digest()].append(row)
    return {row: rows for rows in by_text.values() if len(rows) > 1 for row in rows}


def _marked(page: Paged, twins: dict[int, list[int]]) -> Paged:
    firsts = {twins[row.judgment.pk][0] for row in page.items if row.judgment.pk in twins}
    originals = Evidence.objects.only("key", "source", "label").in_bulk(firsts)

    def mark(row: Row) -> Row:
        if not (rows := twins.get(row.judgment.pk)):
            return row
        if rows[0] == row.judgment.pk:
            return replace(row, copies=len(rows) - 1)
        return replace(row, original=originals[rows[0]])

    return replace(page, items=[mark(row) for row in page.items])
