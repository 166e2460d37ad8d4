"""Aggregating many cases. A panel's votes fall the same way again and again, and each way is ruled on once."""

from collections.abc import Hashable
from typing import Any

from aggregation.cases import Case
from aggregation.engine import aggregate_case, check_gold
from aggregation.labels import Kind
from aggregation.policy import FITTED, Policy
from aggregation.result import Result


class Aggregator:
    """Checks gold and aggregates, for one kind. Results must not be changed while it is in use."""

    def __init__(self, policy: Policy, kind: Kind) -> None:
        self.policy = policy.for_kind(kind)
        reads_more = policy.source_weights or policy.strategy in FITTED or policy.explanation_template
        self._pattern_of = None if reads_more else kind.spec.pattern
        self._results: dict[Hashable, Result] = {}
        # By verdict and gold.
        self._correct: dict[tuple[str | None, str | None], bool | None] = {}

    def result_of(self, case: Case) -> Result:
        check_gold(case, self.policy)
        if self._pattern_of is None or (pattern := self._pattern_of(case)) is None:
            return aggregate_case(case, self.policy)
        like = self._results.get(pattern)
        if like and (graded := (like["verdict"], case.gold)) in self._correct:
            return _copy(like, case.id, self._correct[graded])
        result = aggregate_case(case, self.policy)
        # What is left out is named by its key, which is no part of the pattern.
        if not result["excluded"]:
            self._results[pattern] = result
            self._correct[result["verdict"], case.gold] = result.get("correct")
        return result


def _copy(like: Result, id_: str, correct: bool | None) -> Result:
    result: Any = like | {"id": id_, "correct": correct}
    if correct is None:
        del result["correct"]
    for name in ("flags", "review_reasons", "excluded", "interval"):
        if name in result:
            result[name] = result[name].copy()
    result["breakdown"] = list(map(dict.copy, result["breakdown"]))
    copy: Result = result
    return copy
