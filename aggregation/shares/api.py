"""`aggregation.rates`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from aggregation.cases import Case
from aggregation.engine import aggregate_case
from aggregation.errors import InvalidInput, check_share
from aggregation.many.batches import AnyPolicy, Cases, Options, batch_of
from aggregation.policy import Policy
from aggregation.progress import Progress, tracked, unheeded
from aggregation.reports.notebook import shown
from aggregation.reports.rates import rates_table
from aggregation.shares.rows import RIGHT, WRONG, Rate, Row, group_of, no_such_field, with_one_spelling
from aggregation.voting.doubt import doubt_of

if TYPE_CHECKING:
    from aggregation.shares.estimating import Shares


def rates(
    cases: Cases,
    *,
    by: str | None = None,
    confidence: float = 0.9,
    policy: AnyPolicy = None,
    **options: Unpack[Options],
) -> list[Rate]:
    """Each label's share of the cases, with an interval. Those with `gold` are taken to be a random sample.

    `by` names a metadata field, and gives the shares for each of its values.
    """
    with batch_of(policy, options) as batch:
        found = shares_of(*batch.read_one_kind(cases), by, confidence, batch.progress).rates()
    return shown(found, lambda rates: [rates_table(rates, confidence)])


def shares_of(
    batch: Sequence[Case], rules: Policy, by: str | None, confidence: float, progress: Progress = unheeded
) -> "Shares":
    from aggregation.shares.estimating import Shares  # Loads scipy.

    check_share("confidence", confidence, 0.9)
    if not isinstance(by, str | None):
        raise InvalidInput.at(
            "by", "should be one name, as text; to group by several columns, join them into one"
        )
    if by and not any(by in _metadata_of(case) for case in batch):
        raise no_such_field(by, {name for case in batch for name in _metadata_of(case)})
    spec, rows = batch[0].kind.spec, []
    for case in tracked(sorted(batch, key=lambda case: case.id), "Aggregating", progress):
        result = aggregate_case(case, rules)
        verdict, truth = result["verdict"], case.gold
        if spec.has_answers:
            verdict, truth = (
                verdict and RIGHT,
                None if truth is None else RIGHT if result["correct"] else WRONG,
            )
        rows.append(
            Row(
                group_of(_metadata_of(case) if by else None, by),
                verdict,
                result["confidence"],
                doubt_of(result),
                truth,
                truth is not None,
            )
        )
    rows, labels = (rows, [RIGHT]) if spec.has_answers else with_one_spelling(rows, spec.labels_under(rules))
    return Shares(rows, labels, confidence)


def _metadata_of(case: Case) -> Mapping[str, Any]:
    """A table with a row for each judgment keeps its other columns with those, so what they all share counts too."""
    first, *others = [each.metadata for each in case.judgments] or [{}]
    shared = {name: value for name, value in first.items() if all(each.get(name) == value for each in others)}
    return shared | (case.metadata or {})
