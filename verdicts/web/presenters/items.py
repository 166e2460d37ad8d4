"""An item's fields, laid out for reading, and its votes as one grid."""

from dataclasses import dataclass, replace
from typing import Any

from django.http import QueryDict

from aggregation.own_labels import label_key
from aggregation.result import Exclusion, Result
from verdicts.models import Case, Vote
from verdicts.web.paging import page_of
from verdicts.web.presenters.rows import exclusions_by_key

PAGE_SIZE = 60


@dataclass(frozen=True)
class Field:
    name: str
    text: str
    is_alone: bool


@dataclass(frozen=True)
class Cell:
    vote: Vote
    # As the project spells it, if it knows it.
    label: str
    exclusion: Exclusion | None
    dissents: bool


def present(case: Case, result: Result | None, query: QueryDict) -> dict[str, Any]:
    labels, excluded = case.project.labels, exclusions_by_key(result)
    verdict = label_key(result["verdict"] or "") if result else ""
    # By judge, so that each stands in the same place on every case.
    votes = Vote.objects.current().filter(case=case).order_by("source", "position")
    page = page_of(query, "votes", votes, PAGE_SIZE)
    cells = []
    for vote in page.items:
        label = "" if vote.error else labels.named(vote.label) or vote.label
        cells.append(Cell(vote, label, excluded.get(vote.key), verdict not in ("", label_key(label))))
    # A glance at the grid tells the verdict. Whoever pages through the votes has opened them already.
    is_folded = case.is_blind and not {"votes", "whole"} & query.keys()
    return {"fields": lay_out(case.fields), "votes": replace(page, items=cells), "is_folded": is_folded}


def lay_out(fields: dict[str, str]) -> list[Field]:
    """Two to a row. Neighbours such as `output_a` and `output_b` are there to be compared, and pair off first."""
    names = list(fields)
    paired: set[int] = set()
    for are_a_pair in (lambda one, other: one[:-1] == other[:-1], lambda *_: True):
        for place in reversed(range(1, len(names))):
            if not paired & {place - 1, place} and are_a_pair(names[place - 1], names[place]):
                paired |= {place - 1, place}
    return [Field(name, fields[name], place not in paired) for place, name in enumerate(names)]
