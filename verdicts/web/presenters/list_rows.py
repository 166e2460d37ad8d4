"""A case as a row of the list."""

from dataclasses import dataclass

from django.template.defaultfilters import truncatechars

from aggregation.answers.sameness import same_verdict
from aggregation.answers.written import as_written
from aggregation.flags import Flag
from aggregation.labels import Kind
from aggregation.result import Result
from verdicts.models import Case, Hold
from verdicts.usecases.review.ties import rests_on_nothing
from verdicts.web.presenters import markup
from verdicts.web.presenters.breakdown import tie_words
from verdicts.web.presenters.typesetting import typeset_line
from verdicts.web.presenters.verdict import confidence_value
from verdicts.web.wording import percent

_TITLE_LENGTH = 200
# Enough to finish any formula that begins in the title.
_LENGTH_READ = 2_500


@dataclass(frozen=True)
class ListRow:
    case: Case
    title: str
    result: Result | None
    flags: list[str]
    verdict: str
    # What the machine had said when a person decided.
    seen_verdict: str
    # Empty where it would repeat the confidence.
    agreement: str
    # Stands in place of the confidence, which says nothing of a verdict that only broke a tie.
    tie: str
    gold: str
    # The final verdict is not the gold.
    is_wrong: bool
    has_news: bool


def list_row(case: Case, kind: str) -> ListRow:
    spec, review = Kind(kind).spec, case.review
    result = case.latest_result.data if case.latest_result else None
    flags = dict.fromkeys(case.holds + case.flags + case.review_reasons)
    if case.assignee:
        flags.pop(Hold.ASSIGNED, None)
    flags.pop(Flag.TIE, None)
    if result and rests_on_nothing(result):
        # A bare claim has no machine's verdict to show, or to doubt.
        flags, result = {name: None for name in flags if name not in case.flags}, None
    final = as_written(result, (review.typed if review else "") or case.final_verdict)
    text = case.text or next(iter(case.fields.values()), "")
    # Claims and videos' titles are plain text, also on their own pages.
    typeset_title = (
        typeset_line(text[:_LENGTH_READ], length=_TITLE_LENGTH)
        if spec.has_answers or spec.has_fields
        else None
    )
    return ListRow(
        case=case,
        title=typeset_title or _start(text, _TITLE_LENGTH),
        result=result,
        flags=list(flags),
        verdict=markup.verdict(final, kind) if result or review else "",
        seen_verdict=truncatechars(spec.labels.spoken(case.seen_verdict), 24),
        agreement=_agreement(result) if result else "",
        tie=tie_words(result) if result else "",
        gold=_start(spec.labels.spoken(case.gold), 60) if case.gold else "",
        is_wrong=not _is_gold(case, result),
        has_news=bool(review and case.judged_at and case.judged_at > review.created_at),
    )


def _start(text: str, length: int) -> str:
    return truncatechars(text[: length * 2], length)


def _is_gold(case: Case, result: Result | None) -> bool:
    if result and "correct" in result and case.final_verdict == case.verdict:
        return bool(result["correct"])
    return bool(case.gold) and same_verdict(case.final_verdict, case.gold, result)


def _agreement(result: Result) -> str:
    if not result["counted"] or percent(result["agreement"]) == confidence_value(result):
        return ""
    return f"{round(result['agreement'] * result['counted']):,} of {result['counted']:,} agree"
