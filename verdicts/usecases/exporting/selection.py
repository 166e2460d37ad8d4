from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from aggregation.learning.examples import is_held_out
from aggregation.progress import Progress, unheeded
from verdicts.models import Case, Project, User
from verdicts.usecases.learning.labels import random_ones
from verdicts.usecases.review.blindness import Sight

_BATCH_CASES = 500

MARKS = ("is_audited", "is_random_label", "is_held_out")


def marks_of(case: Case) -> tuple[bool, bool, bool]:
    """The quality page's figures come from the random labels, and under a model from the held-out ones of those."""
    has_label = bool(case.gold or case.review_id)
    return case.is_audited, bool(vars(case)["is_random"]), has_label and is_held_out(case.external_id)


@dataclass(frozen=True)
class Selection:
    """The cases to export, and who is asking."""

    project: Project
    cases: QuerySet[Case]
    pages: str
    by: User | None
    progress: Progress = unheeded

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.by)

    def page_of(self, case: Case) -> str:
        return f"{self.pages}{case.pk}/"

    def batches(self) -> Iterator[list[Case]]:
        """A short query for each batch, so that a slow download holds no transaction open."""
        marked: QuerySet[Case] = self.cases.annotate(is_random=random_ones(self.project))
        cases, last = marked.select_related("review__by").defer("search_text").order_by("pk"), 0
        # A download has no bar, and is spared the count.
        done, total = 0, 0 if self.progress is unheeded else self.cases.count()
        while batch := list(cases.filter(pk__gt=last)[:_BATCH_CASES]):
            yield batch
            last, done = batch[-1].pk, done + len(batch)
            self.progress("Writing", done / max(total, done))
