"""`aggregate_many`, `fit`, `evaluate` and `compare`. What needs scipy is imported when it is called."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack, overload

from aggregation.errors import InvalidInput
from aggregation.explanations.estimates import describe_fit
from aggregation.learning.comparison import RunComparison
from aggregation.learning.model import Model
from aggregation.learning.report import Evaluation
from aggregation.many.alike import Aggregator
from aggregation.many.batches import AnyPolicy, Cases, Options, batch_of, policy_of, without_collecting
from aggregation.many.data_frames import library_of, results_frame
from aggregation.policy import Policy
from aggregation.progress import tracked
from aggregation.reports.notebook import shown
from aggregation.result import Result


@overload
def aggregate_many(
    cases: Sequence[Any], policy: AnyPolicy = None, **options: Unpack[Options]
) -> list[Result]: ...
@overload
def aggregate_many(cases: Cases, policy: AnyPolicy = None, **options: Unpack[Options]) -> Any: ...
def aggregate_many(cases: Cases, policy: AnyPolicy = None, **options: Unpack[Options]) -> Any:
    """A list of results for a list of cases, and for a pandas or Polars DataFrame, one with a row for each case.

    A DataFrame has a row for each judgment or, with `judgment_columns`, a row for each case.

    >>> [result["verdict"] for result in aggregate_many([{"candidates": ["42", "42", "41"]}])]
    ['42']
    """
    with batch_of(policy, options) as batch, without_collecting():
        read = batch.read(cases)
        by_kind = {kind: Aggregator(batch.policy, kind) for kind in {case.kind for case in read}}
        results = [
            by_kind[case.kind].result_of(case) for case in tracked(read, "Aggregating", batch.progress)
        ]
        return results_frame(cases, read, results, batch.rows) if library_of(cases) else results


def fit(
    cases: Cases,
    policy: AnyPolicy = None,
    *,
    max_error: float | None = None,
    unlabelled: bool = False,
    **options: Unpack[Options],
) -> Model:
    """A model learned from the cases' `gold`, or with `unlabelled` from their sources' agreement.

    `max_error` asks for an error budget, and declares the cases with `gold` a random sample.
    """
    from aggregation.many.learning import fit_to

    with batch_of(policy, options) as batch:
        model = fit_to(*batch.read_one_kind(cases), max_error, unlabelled=unlabelled, progress=batch.progress)
    batch.say(describe_fit(model))
    return model


def evaluate(cases: Cases, policy: AnyPolicy = None, **options: Unpack[Options]) -> Evaluation:
    """Every strategy against the cases' `gold`, and under `panel` each judge. Without gold there is only the panel."""
    from aggregation.many.learning import evaluate_all, evaluation_with_panel

    with batch_of(policy, options) as batch:
        found = evaluate_all(*batch.read_one_kind(cases), batch.progress)
    return shown(found, evaluation_with_panel)


def compare(
    a: Cases,
    b: Cases | None = None,
    policy: AnyPolicy = None,
    *,
    policy_b: AnyPolicy = None,
    **options: Unpack[Options],
) -> RunComparison:
    """B against A, on the ids that they share. Each is cases, or the results that `aggregate_many` gave.

    For two policies, leave out `b`. B is then the same cases under `policy_b`.
    """
    from aggregation.learning.comparing import compare_runs
    from aggregation.many.runs import runs_of
    from aggregation.reports.comparison import comparison_parts

    if b is None and policy_b is None:
        raise InvalidInput.at("", "there is nothing to compare with; give a second run, or policy_b")
    if isinstance(b, Mapping | Policy | Model):
        raise InvalidInput.at(
            "b", "should be a second run; to compare two policies, give policy and policy_b"
        )
    with batch_of(policy, options) as batch:
        shared = {name: value for name, value in options.items() if name != "model"}
        second = batch.policy if policy_b is None else policy_of(policy_b, shared)
        found = compare_runs(*runs_of(batch, a, b, second))
    return shown(found, comparison_parts)
