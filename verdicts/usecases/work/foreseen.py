"""Results for new cases, worked out before they are stored. That spares reading them back, and holds no lock."""

from collections.abc import Iterable
from contextlib import suppress

from aggregation import cases as values
from aggregation.engine import aggregate_case
from aggregation.result import Result
from verdicts.models import Case, Project
from verdicts.usecases.learning.budget_alarm import watch_changed
from verdicts.usecases.store.case_values import as_stored
from verdicts.usecases.work.aggregating import Attempt, store_results


class Foreseen:
    """A case that gets no result here stays pending, and is aggregated like any other."""

    def __init__(self, project: Project, cases: Iterable[values.Case]) -> None:
        self._project = project = Project.with_deleted.get(pk=project.pk)
        self._results: dict[str, Result] = {}
        spelled = project.as_spelled_here(project.policy.rules)
        for case in cases:
            # It will fail again as a pending case, and that failure is recorded.
            with suppress(Exception):
                self._results[case.id] = aggregate_case(as_stored(case), spelled)

    def store(self, added: Iterable[Case]) -> None:
        """In the transaction that added the cases. The caller sees to the queue's places after the last of them."""
        then, now = self._project, Project.with_deleted.get(pk=self._project.pk)
        if (now.policy, now.seen_labels) == (then.policy, then.seen_labels):
            found = [(case, result) for case in added if (result := self._results.get(case.external_id))]
            store_results(
                [(case, Attempt(case.id, case.revision, now.policy, result)) for case, result in found]
            )
            watch_changed(now, (case for case, _ in found))
