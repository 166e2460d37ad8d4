"""The judgments of the last request's new cases, so that a worker in the same process need not read them back."""

from collections.abc import Iterable
from functools import partial

from django.db import transaction

from aggregation import cases as values
from verdicts.models import Case


class JustStored:
    # Where the workers are other processes, nothing would ever take them.
    is_wanted = False

    def __init__(self) -> None:
        self._judgments: dict[int, tuple[values.Judgment, ...]] = {}

    def keep(self, added: Iterable[tuple[Case, values.Case]]) -> None:
        """Only once they are committed, since the rows of a failed transaction are given out again."""
        if self.is_wanted:
            # A judge fills in labels where they stand.
            kept = {case.id: sent.judgments for case, sent in added if not case.awaits_judge}
            transaction.on_commit(partial(setattr, self, "_judgments", kept))

    def take(self, cases: Iterable[Case]) -> dict[int, tuple[values.Judgment, ...]]:
        """By row, for those that are still as they were first sent."""
        taken = ((case, self._judgments.pop(case.id, None)) for case in cases)
        return {case.id: judgments for case, judgments in taken if judgments and case.revision == 1}


JUST_STORED = JustStored()
