"""A question's candidates, grouped by the answer that they were counted for."""

from dataclasses import dataclass, field, replace
from typing import Any, cast

from django.http import QueryDict

from aggregation.answers import read_answers
from aggregation.answers.sameness import counted_as
from aggregation.answers.written import written_label
from aggregation.cases import AnswerType
from aggregation.cases import Candidate as CandidateValue
from aggregation.result import Result, Share
from verdicts.models import Candidate, Case
from verdicts.web.paging import Paged, page_of
from verdicts.web.presenters.rows import Row, exclusions_by_key

GROUPS_PER_PAGE = 10
CANDIDATES_PER_GROUP = 10


@dataclass(frozen=True)
class Group:
    """`answer` is None for the candidates that were not counted."""

    answer: Share | None
    candidates: Paged
    # The answers that an analyst merged into this one.
    merged: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return written_label(self.answer) if self.answer else ""


def present(case: Case, result: Result | None, query: QueryDict) -> dict[str, Any]:
    shares = result["breakdown"] if result else []
    answers = page_of(query, "answers", shares, GROUPS_PER_PAGE)
    merged = _merged_by_target(case.edits.get("merged", {})) if result else {}
    groups = [
        Group(
            answer,
            page_of(query, f"answer{rank}", _winner_first(answer, result), CANDIDATES_PER_GROUP),
            merged.get(answer["label"], []),
        )
        for rank, answer in enumerate(answers.items, answers.place.start_index())
    ]
    if uncounted := _uncounted_keys(case, result):
        groups.append(Group(None, page_of(query, "uncounted", uncounted, CANDIDATES_PER_GROUP)))
    rows = _rows(case, result, [key for group in groups for key in group.candidates.items])
    standing = {share["label"] for share in shares}
    return {
        "answers": answers,
        "groups": [_filled(group, rows) for group in groups],
        # A merge whose target has no group under that spelling must still be open to undoing.
        "other_merges": {target: names for target, names in merged.items() if target not in standing},
    }


def _merged_by_target(links: dict[str, str]) -> dict[str, list[str]]:
    """Each merged answer, under the one at the end of its chain of merges."""
    by_target: dict[str, list[str]] = {}
    for answer in links:
        by_target.setdefault(counted_as(answer, links) or "", []).append(answer)
    return by_target


def _winner_first(answer: Share, result: Result | None) -> list[str]:
    winner = result["winner"] if result else None
    return sorted(answer["keys"], key=lambda key: key != winner)


def _uncounted_keys(case: Case, result: Result | None) -> list[str]:
    if result:
        return list(exclusions_by_key(result))
    return list(
        Candidate.objects.current().filter(case=case).order_by("position").values_list("key", flat=True)
    )


def _rows(case: Case, result: Result | None, keys: list[str]) -> dict[str, Row]:
    """Only the candidates on the page are read again, in the way that the whole case was."""
    candidates = list(Candidate.objects.current().filter(case=case, key__in=keys))
    answer_type = cast(AnswerType, result["answer_type"] if result else case.answer_type)
    reading = read_answers([cast(CandidateValue, each.value) for each in candidates], answer_type)
    excluded = exclusions_by_key(result)
    return {
        each.key: Row(each, excluded.get(each.key), answer.span if answer else None)
        for each, answer in zip(candidates, reading.answers, strict=True)
    }


def _filled(group: Group, rows: dict[str, Row]) -> Group:
    # A key has no row if the case was replaced while this page was being made.
    found = [rows[key] for key in group.candidates.items if key in rows]
    return replace(group, candidates=replace(group.candidates, items=found))
