"""`aggregation.rates`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from aggregation.batches import read_batch
from aggregation.cases import Case
from aggregation.engine import aggregate_case
from aggregation.errors import check_share
from aggregation.policy import Policy
from aggregation.shares.rows import RIGHT, WRONG, Rate, Row, group_of, no_such_field, with_one_spelling
from aggregation.voting.doubt import doubt_of

if TYPE_CHECKING:
    from aggregation.shares.estimating import Shares


def rates(
    cases: Iterable[Mapping[str, Any] | Case],
    *,
    by: str | None = None,
    confidence: float = 0.9,
    policy: Policy | Mapping[str, Any] | None = None,
) -> list[Rate]:
    """Each label's share of the cases, with an interval. Those with `gold` are taken to be a random sample.

    `by` names a metadata field, and gives the shares for each of its values.
    """
    return shares_of(cases, by, confidence, policy).rates()


def shares_of(
    cases: Iterable[Mapping[str, Any] | Case],
    by: str | None,
    confidence: float,
    policy: Policy | Mapping[str, Any] | None,
) -> "Shares":
    from aggregation.shares.estimating import Shares  # Loads scipy.

    check_share("confidence", confidence, 0.9)
    batch, rules = read_batch(cases, policy)
    if by and not any(by in (case.metadata or ()) for case in batch):
        raise no_such_field(by, {name for case in batch for name in case.metadata or ()})
    spec, rows = batch[0].kind.spec, []
    for case in sorted(batch, key=lambda case: case.id):
        result = aggregate_case(case, rules)
        verdict, truth = result["verdict"], case.gold
        if spec.has_answers:
            verdict, truth = (
                verdict and RIGHT,
                None if truth is None else RIGHT if result["correct"] else WRONG,
            )
        rows.append(
            Row(
                group_of(case.metadata, by),
                verdict,
                result["confidence"],
                doubt_of(result),
                truth,
                truth is not None,
            )
        )
    rows, labels = (rows, [RIGHT]) if spec.has_answers else with_one_spelling(rows, spec.labels_under(rules))
    return Shares(rows, labels, confidence)
