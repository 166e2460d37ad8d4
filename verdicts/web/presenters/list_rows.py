"""A case as a row of the list."""

from dataclasses import dataclass

from django.template.defaultfilters import truncatechars

from aggregation.answers.written import as_written
from aggregation.labels import Kind
from aggregation.result import Result
from verdicts.models import Case, Hold
from verdicts.web.presenters import markup


@dataclass(frozen=True)
class ListRow:
    case: Case
    title: str
    result: Result | None
    flags: list[str]
    verdict: str
    # What the machine had said when a person decided.
    seen_verdict: str


def list_row(case: Case, kind: str) -> ListRow:
    result, review, seen = (
        case.latest_result.data if case.latest_result else None,
        case.review,
        case.seen_verdict,
    )
    flags = dict.fromkeys(case.holds + case.flags + case.review_reasons)
    if case.assignee:
        flags.pop(Hold.ASSIGNED, None)
    final = as_written(result, (review.typed if review else "") or case.final_verdict)
    return ListRow(
        case,
        case.text or next(iter(case.fields.values()), ""),
        result,
        list(flags),
        markup.verdict(final, kind) if result or review else "",
        truncatechars(Kind(kind).spec.labels.spoken(seen), 24),
    )
