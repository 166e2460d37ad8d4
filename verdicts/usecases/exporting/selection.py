from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from verdicts.models import Case, Project, User

_BATCH_CASES = 500


@dataclass(frozen=True)
class Selection:
    """The cases to export, and who is asking."""

    project: Project
    cases: QuerySet[Case]
    pages: str
    by: User | None

    def page_of(self, case: Case) -> str:
        return f"{self.pages}{case.pk}/"

    def batches(self) -> Iterator[list[Case]]:
        """A short query for each batch, so that a slow download holds no transaction open."""
        cases, last = self.cases.select_related("review__by").defer("search_text").order_by("pk"), 0
        while batch := list(cases.filter(pk__gt=last)[:_BATCH_CASES]):
            yield batch
            last = batch[-1].pk
