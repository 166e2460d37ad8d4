"""Finding cases. The API and the pages take the same filters."""

import unicodedata
from typing import Any

import django_filters as filters
from django.db.models import Exists, OuterRef, QuerySet

from aggregation.answers import canonical
from aggregation.flags import Flag
from aggregation.labels import Kind, verdict_named
from aggregation.limits import MAX_NAME_LENGTH
from aggregation.text import shorten
from verdicts.models import Case, Hold, Project, Status, judgment_model

FLAG_CHOICES = [(flag.value, flag.replace("_", " ").capitalize()) for flag in Flag] + Hold.choices
_YES_OR_NO = [(spelling, spelling) for spelling in ("true", "false", "True", "False", "1", "0")]


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


class CaseFilter(filters.FilterSet):  # type: ignore[misc]
    id = filters.CharFilter("external_id", strip=False, help_text="The sender's id, exactly.")
    verdict = filters.CharFilter(method="by_verdict", help_text="The final verdict.")
    status = filters.ChoiceFilter(choices=Status.choices)
    flag = filters.ChoiceFilter(choices=FLAG_CHOICES, method="by_flag")
    has_conflict = filters.ChoiceFilter(choices=_YES_OR_NO, method="by_conflict")
    source = filters.CharFilter(method="by_source", strip=False, help_text="Has a judgment from this source.")
    q = filters.CharFilter(
        method="by_words", max_length=200, help_text="Words in the id or text; all must occur."
    )

    def __init__(self, data: Any = None, *, project: Project) -> None:
        super().__init__(data, queryset=project.cases.defer("search_text"))
        self.project = project

    def by_verdict(self, cases: QuerySet[Case], _: str, verdict: str) -> QuerySet[Case]:
        if self.project.kind != Kind.QUESTION:
            return cases.filter(final_verdict=verdict_named(Kind(self.project.kind), verdict) or verdict)
        answer = canonical(verdict, "auto")
        spellings = {verdict, answer.spelling if answer else verdict}
        return cases.filter(final_verdict__in=[shorten(each, MAX_NAME_LENGTH) for each in spellings])

    def by_flag(self, cases: QuerySet[Case], _: str, flag: str) -> QuerySet[Case]:
        return cases.filter(holds__has=flag) if flag in Hold.values else cases.filter(flags__has=flag)

    def by_conflict(self, cases: QuerySet[Case], _: str, wanted: str) -> QuerySet[Case]:
        choose = cases.filter if wanted.lower() in ("true", "1") else cases.exclude
        return choose(flags__has=Flag.CONFLICT)

    def by_source(self, cases: QuerySet[Case], _: str, source: str) -> QuerySet[Case]:
        judgments = judgment_model(self.project.kind).objects.current()
        return cases.filter(Exists(judgments.filter(case=OuterRef("pk"), source=source)))

    def by_words(self, cases: QuerySet[Case], _: str, words: str) -> QuerySet[Case]:
        for word in set(fold(words).split()):
            cases = cases.filter(search_text__contains=word)
        return cases
