"""A row for each case."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from verdicts.formats.spreadsheets import Cell
from verdicts.models import Case, attach_results
from verdicts.usecases.exporting.selection import MARKS, Selection, marks_of

_OF_THE_RESULT = (
    *("verdict", "confidence", "confidence_basis", "agreement", "probability"),
    *("has_conflict", "counted", "strategy", "explanation", "correct"),
)
# Users' sheets refer to these by place, so new columns go at the end.
HEADER = (
    *("id", "text", "status", "final_verdict", *_OF_THE_RESULT, "gold", "flags", "review_reasons"),
    *("rating", "note", "overruled", "reviewed_by", "reviewed_at"),
    *("judgments", "revision", "policy_version", "created_at", "page", "metadata"),
    *MARKS,
)
# The columns that are not text.
TYPES: dict[str, type] = {
    **dict.fromkeys(("confidence", "agreement", "probability"), float),
    **dict.fromkeys(("has_conflict", "correct", "overruled", *MARKS), bool),
    **dict.fromkeys(("counted", "judgments", "revision", "policy_version"), int),
    **dict.fromkeys(("reviewed_at", "created_at"), datetime),
}


def header_of(selection: Selection) -> tuple[str, ...]:
    return (*HEADER, "fields") if selection.project.spec.has_fields else HEADER


def table_rows(selection: Selection) -> Iterator[list[Cell]]:
    for batch in selection.batches():
        attach_results(batch)
        yield from (_row(selection.sight.shown(case), selection) for case in batch)


def _row(case: Case, selection: Selection) -> list[Cell]:
    stored, review = case.latest_result, case.review
    result: dict[str, Any] = stored.data if stored and stored.data else {}
    decision = (
        (review.rating, review.note, review.overrules, review.author, review.created_at)
        if review
        else [None] * 5
    )
    return [
        *(case.external_id, case.text, case.status, case.full_verdict),
        *map(result.get, _OF_THE_RESULT),
        *(case.gold, ", ".join(case.flags), ", ".join(case.review_reasons)),
        *decision,
        *(
            case.judgment_count,
            case.revision,
            stored.policy.version if stored and (result or stored.failure) else None,
            case.created_at,
            selection.page_of(case),
        ),
        json.dumps(case.metadata, ensure_ascii=False) if case.metadata else None,
        *marks_of(case),
        *([json.dumps(case.fields, ensure_ascii=False)] if selection.project.spec.has_fields else []),
    ]
