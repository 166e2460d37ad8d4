"""Already checked: a project's claims that are worded like a given one."""

from collections import Counter
from dataclasses import dataclass

from django.db.models.functions import Left

from verdicts.models import Case, Duplicate, LikenessKey, Project, Status
from verdicts.models.likeness import (
    LENGTH_READ,
    keys_to_try,
    likeness,
    may_mean_otherwise,
    whole_key,
    words_of,
)
from verdicts.usecases.review.blindness import Sight

MOST_SHOWN = 5
LEAST_LIKENESS = 0.6
# These bound a search's work, however many claims a project has.
_HITS_READ, _ROUNDS = 600, 4
_OF_A_COMMON_KEY = 50
_COMPARED = 200


@dataclass(frozen=True)
class LikeClaim:
    """`case` is as the viewer may see it."""

    case: Case
    likeness: float
    may_mean_otherwise: bool

    @property
    def is_settled(self) -> bool:
        return is_settled(self.case)

    @property
    def verdict(self) -> str:
        return self.case.final_verdict if self.is_settled else ""

    @property
    def rating(self) -> str:
        return self.case.review.rating if self.is_settled and self.case.review else ""


def is_settled(case: Case) -> bool:
    """A claim that waits for anyone, an auditor included, has no verdict to pass on."""
    return case.status in (Status.REVIEWED, Status.DECIDED) and bool(case.final_verdict)


def claims_like(*, project: Project, text: str, sight: Sight) -> list[LikeClaim]:
    """The likest first, and among equals those that a person has decided."""
    return _found(project, text, sight, None)


def others_like(*, case: Case, sight: Sight) -> list[LikeClaim]:
    """None while the case's own verdict is hidden, since a twin's would give it away."""
    return [] if sight.hides_verdict(case) else _found(case.project, case.text, sight, case)


def _found(project: Project, text: str, sight: Sight, besides: Case | None) -> list[LikeClaim]:
    words = words_of(text)
    rows = [row for row in _candidates(project, words) if not besides or row != besides.pk]
    theirs = Case.objects.filter(pk__in=rows).values_list("pk", "project", Left("text", LENGTH_READ))
    alike = {
        row: other
        for row, project_row, wording in theirs
        if project_row == project.pk and likeness(words, other := words_of(wording)) >= LEAST_LIKENESS
    }
    cases = list(Case.objects.filter(pk__in=alike).select_related("review").defer("search_text", "edits"))
    found = [
        LikeClaim(
            sight.shown(case), likeness(words, alike[case.pk]), may_mean_otherwise(words, alike[case.pk])
        )
        for case in _without_duplicates(project, cases, sight, besides)
    ]
    found.sort(key=lambda each: (-each.likeness, not each.is_settled, not each.case.review_id, -each.case.pk))
    return found[:MOST_SHOWN]


def _without_duplicates(
    project: Project, cases: list[Case], sight: Sight, besides: Case | None
) -> list[Case]:
    """A duplicate says nothing beside its original, and must not speak for one whose verdict is hidden."""
    originals = dict(Duplicate.objects.standing().filter(case__in=cases).values_list("case", "original"))
    stored = project.cases.filter(external_id__in=originals.values()).without_texts()
    spoken_for = {
        case.external_id for case in stored if case in (*cases, besides) or sight.hides_verdict(case)
    }
    return [case for case in cases if originals.get(case.pk) not in spoken_for]


def _candidates(project: Project, words: frozenset[str]) -> list[int]:
    """The rows that share the most keys. A pair that thousands of claims have must not crowd out the rare ones."""
    if not words:
        return []
    keys, shared = keys_to_try(project.pk, words), Counter[int]()
    for _ in range(_ROUNDS):
        hits = list(LikenessKey.objects.filter(key__in=keys).values_list("key", "case")[:_HITS_READ])
        if len(hits) < _HITS_READ:
            break
        [(commonest, _)] = Counter(key for key, _ in hits).most_common(1)
        keys.remove(commonest)
        shared.update(_filed_under(commonest))
    # A rare pair counts for more than a common one.
    shared.update([row for _, row in hits] * 2)
    same = _filed_under(whole_key(project.pk, words))
    return [*same, *(row for row, _ in shared.most_common(_COMPARED))]


def _filed_under(key: int) -> list[int]:
    """The oldest, since the first of many copies is the one most likely to have been checked."""
    filed = LikenessKey.objects.filter(key=key).order_by("case_id")
    return list(filed.values_list("case", flat=True)[:_OF_A_COMMON_KEY])
