"""Already checked: a project's claims that are worded like a given one."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from heapq import nlargest
from math import inf

from django.db.models.functions import Left

from verdicts.models import Case, Duplicate, Project, Status
from verdicts.models.likeness import (
    LENGTH_READ,
    keys_to_try,
    likeness,
    may_mean_otherwise,
    whole_key,
    words_of,
)
from verdicts.usecases.review.blindness import Sight
from verdicts.usecases.store.likeness_index import filed_under

MOST_SHOWN = 5
LEAST_LIKENESS = 0.6
_VERY_ALIKE = 0.8
_COMPARED = 100


@dataclass(frozen=True)
class LikeClaim:
    """`case` is as the viewer may see it."""

    case: Case
    words: frozenset[str]
    words_sought: frozenset[str]

    @property
    def likeness(self) -> float:
        return likeness(self.words, self.words_sought)

    @property
    def may_mean_otherwise(self) -> bool:
        return may_mean_otherwise(self.words, self.words_sought)

    @property
    def is_probably_the_same(self) -> bool:
        """One may have a few more words. Where one word stands in another's place, it is mostly another claim."""
        is_within = self.words <= self.words_sought or self.words_sought <= self.words
        return is_within and self.likeness >= _VERY_ALIKE and not self.may_mean_otherwise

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
    if not rows:
        return []
    theirs = Case.objects.filter(pk__in=rows).values_list("pk", "project", Left("text", LENGTH_READ))
    alike = {
        row: other
        for row, project_row, wording in theirs
        if project_row == project.pk and likeness(words, other := words_of(wording)) >= LEAST_LIKENESS
    }
    cases = list(Case.objects.filter(pk__in=alike).select_related("review").defer("search_text", "edits"))
    found = [
        LikeClaim(sight.shown(case), alike[case.pk], words)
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
    """The rows that share the most keys, of which a rare one counts for more than a common one."""
    if not words:
        return []
    whole = whole_key(project.pk, words)
    hits = filed_under({whole, *keys_to_try(project.pk, words)})
    claims_with, weights = Counter(key for key, _ in hits), defaultdict[int, float](float)
    for key, row in hits:
        weights[row] += inf if key == whole else claims_with[key] ** -0.5
    return nlargest(_COMPARED, weights, key=weights.__getitem__)
