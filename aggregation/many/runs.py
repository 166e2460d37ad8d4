"""The two sides of a comparison, from cases or from results."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, cast

from pydantic import BaseModel, BeforeValidator

from aggregation.cases import AnswerType, Case
from aggregation.errors import InvalidInput, checked
from aggregation.labels import Kind
from aggregation.learning.comparing import Call, Run
from aggregation.learning.examples import one_kind
from aggregation.many.alike import Aggregator
from aggregation.many.batches import Batch, Cases, listed
from aggregation.many.data_frames import RESULT_COLUMNS, library_of, records_in
from aggregation.parsing import list_names
from aggregation.parsing.fields import Name, Text, TextOrNumber
from aggregation.parsing.python_values import plain
from aggregation.policy import Policy
from aggregation.progress import Progress, tracked
from aggregation.text import quote
from aggregation.wording import listing

_OF_RESULTS = {*RESULT_COLUMNS, "gold", "correct", "confidence", "probability", "flags", "explanation"}
# pandas reads the labels True and False back from a CSV file as booleans.
_Verdict = Annotated[
    TextOrNumber, BeforeValidator(lambda value: str(value) if type(value) is bool else value)
]


class _GivenResult(BaseModel):
    id: Name
    kind: Kind
    needs_review: bool
    verdict: _Verdict | None = None
    correct: bool | None = None
    answer_type: AnswerType | None = None
    # A DataFrame of results has these too.
    gold: _Verdict | None = None
    text: Text | None = None


def is_a_result(record: object) -> bool:
    return (
        isinstance(record, Mapping)
        and {"kind", "needs_review"} <= record.keys()
        and record.keys().isdisjoint(list_names())
    )


def run_of_results(records: Sequence[Any]) -> Run:
    results = [checked(_GivenResult, plain(each), f"[{place}]") for place, each in enumerate(records)]
    calls: dict[str, Call] = {}
    for place, each in enumerate(results):
        if each.id in calls or each.kind is not results[0].kind:
            why = "is there twice" if each.id in calls else f"is no {results[0].kind}'s, as the first is"
            raise InvalidInput.at(f"[{place}].id", why, case=each.id)
        calls[each.id] = Call(
            each.verdict,
            each.needs_review,
            each.gold,
            each.correct,
            each.text or "",
            each.answer_type or "auto",
        )
    return Run(results[0].kind, calls)


def run_of_cases(cases: Sequence[Case], policy: Policy, progress: Progress) -> Run:
    if not cases:
        raise InvalidInput.at("", "there are no cases")
    aggregator = Aggregator(policy, kind := one_kind(cases))
    rules = aggregator.policy
    calls = {
        case.id: Call.of(aggregator.result_of(case), case) for case in tracked(cases, "Aggregating", progress)
    }
    return Run(
        kind,
        calls,
        is_fitted=bool(rules.model and rules.model.labels and rules.strategy == rules.model.strategy),
    )


def runs_of(batch: Batch, a: Cases, b: Cases | None, second: Policy) -> tuple[Run, Run]:
    first = _read(batch, a)
    other = first if b is None else _read(batch, b)
    if isinstance(other, Run) and second is not batch.policy:
        raise InvalidInput.at("policy_b", "cannot change results that are there already; give the cases")
    if isinstance(first, Run) and isinstance(other, Run) and batch.policy != Policy():
        warnings.warn("Both runs are results already, so the policy was not used.", stacklevel=2)
    one, two = (
        side if isinstance(side, Run) else run_of_cases(side, policy, batch.progress)
        for side, policy in ((first, batch.policy), (other, second))
    )
    return one, two


def _read(batch: Batch, given: Cases) -> Run | list[Case]:
    records = records_in(given, or_results=True) if library_of(given) else (given := listed(given))
    if (
        records is None
        and "verdict" in (names := set(map(str, cast(Any, given).columns)))
        and names <= _OF_RESULTS
    ):
        missing = listing([quote(name) for name in RESULT_COLUMNS if name not in names])
        raise InvalidInput.at("", f"these results lack {missing}; keep every column that aggregate_many gave")
    return run_of_results(records) if records and is_a_result(records[0]) else batch.read_one_kind(given)[0]
