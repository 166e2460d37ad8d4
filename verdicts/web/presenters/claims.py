"""A claim's evidence: what supports it, what refutes it, and what is neutral."""

from collections import defaultdict
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import QueryDict
from django.utils.html import format_html

from aggregation.labels import NLILabel
from aggregation.result import Result
from verdicts.formats.fact_checks import Stance
from verdicts.kinds.claims import STANCES
from verdicts.models import Case, Evidence
from verdicts.usecases.store.analysts_evidence import passage_of, sources_of, stances_of
from verdicts.web.paging import Paged, page_of
from verdicts.web.presenters.rows import Row, exclusions_by_key

PAGE_SIZE = 15

_SIDES = {
    "unjudged": None,
    "supporting": NLILabel.ENTAILMENT,
    "refuting": NLILabel.CONTRADICTION,
    "neutral": NLILabel.NEUTRAL,
}
_WORDS: dict[str | None, str] = dict(STANCES)


@dataclass(frozen=True)
class Passage(Row):
    """`judgment` has the machine's label, and `stance` an analyst's."""

    judgment: Evidence
    stance: Stance | None = None
    added_by: str = ""

    @property
    def label(self) -> str | None:
        return self.stance.label if self.stance else self.judgment.label

    @property
    def name(self) -> str:
        """Tells it from the others on its page. An added source is no stored row."""
        return str(self.judgment.pk or self.judgment.key)

    @property
    def stance_words(self) -> str:
        return _WORDS.get(self.label, "")

    @property
    def machines_words(self) -> str:
        return _WORDS.get(self.judgment.label, "").lower()

    @property
    def stances_to_choose(self) -> list[tuple[str, str]]:
        """An analyst can also take a judge's suggestion as their own."""
        if not (self.label or self.added_by):
            return []
        is_suggested = self.added_by and not self.stance
        return [(label, words) for label, words in STANCES if is_suggested or label != self.label]


def present(case: Case, result: Result | None, query: QueryDict) -> dict[str, Any]:
    excluded, twins, touched = exclusions_by_key(result), _twins(case), _touched(case)
    sides = {}
    for side, label in _SIDES.items():
        theirs = [each for each in touched if each.label == label]
        if label or theirs or case.awaits_judge:
            page = _page(query, side, theirs, _untouched(case).filter(label=label))
            rows = [replace(row, exclusion=excluded.get(row.judgment.key)) for row in page.items]
            sides[side] = _marked(replace(page, items=rows), twins)
    judged = sum(page.total for side, page in sides.items() if _SIDES[side])
    is_asked_for = bool(query.get("neutral") or query.get("whole"))
    has_theirs = any(each.label == NLILabel.NEUTRAL for each in touched)
    opens_neutral = is_asked_for or has_theirs or sides["neutral"].total == judged
    return {**sides, "judged": judged, "opens_neutral": opens_neutral}


def passages_to_cite(case: Case, query: QueryDict) -> Paged:
    return _page(query, "passages", _touched(case), _untouched(case))


def original_of(original: Evidence, copy: Evidence) -> str:
    """Names the passage that `copy` repeats."""
    source = original.source and format_html(" from <bdi>{}</bdi>", original.source)
    verdict = "" if original.label == copy.label else f", which was judged {original.label}"
    return format_html("<bdi>{}</bdi>{}{}", original.key, source, verdict)


def _touched(case: Case) -> list[Passage]:
    """What analysts have added, and then the passages whose stance they have changed."""
    stances, rows = stances_of(case), []
    for key, source in sources_of(case).items():
        value = passage_of(key, source)
        added = Evidence(
            added_in=source.revision, **{name: getattr(value, name) for name in Evidence.VALUE_FIELDS}
        )
        rows.append(Passage(added, None, stance=stances.get(key), added_by=source.by))
    changed = Evidence.objects.current().filter(case=case, key__in=stances).order_by("position")
    return rows + [Passage(each, None, stance=stances[each.key]) for each in changed]


def _untouched(case: Case) -> QuerySet[Evidence]:
    # A missing confidence counts as 1.
    surest_first = Coalesce("confidence", 1.0).desc()
    passages = Evidence.objects.current().filter(case=case).exclude(key__in=stances_of(case))
    return passages.order_by(surest_first, "position")


def _page(query: QueryDict, parameter: str, first: list[Passage], rest: QuerySet[Evidence]) -> Paged:
    page = page_of(query, parameter, range(len(first) + rest.count()), PAGE_SIZE)
    start, end = (page.items[0], page.items[-1] + 1) if page.items else (0, 0)
    stored = rest[max(start - len(first), 0) : max(end - len(first), 0)]
    return replace(page, items=[*first[start:end], *(Passage(each, None) for each in stored)])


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
