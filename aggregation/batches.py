"""Many cases of one kind, as the public functions take them."""

from collections.abc import Iterable, Mapping
from typing import Any

from aggregation.cases import Case
from aggregation.engine import check_gold
from aggregation.errors import InvalidInput
from aggregation.parsing import parse_case
from aggregation.policy import Policy, parse_policy


def read_batch(
    cases: Iterable[Mapping[str, Any] | Case], policy: Policy | Mapping[str, Any] | None
) -> tuple[list[Case], Policy]:
    """At least one case, each with an id of its own, and the policy with their kind's defaults."""
    if isinstance(cases, Mapping | str):
        raise InvalidInput.at("", "give a list of cases")
    batch: dict[str, Case] = {}
    for place, given in enumerate(cases):
        try:
            case = given if isinstance(given, Case) else parse_case(given)
        except InvalidInput as error:
            raise InvalidInput(problem.under(f"[{place}]") for problem in error.problems) from None
        if batch.setdefault(case.id, case) is not case:
            raise InvalidInput.at(
                f"[{place}].id", "is there twice; give each case an id of its own", case=case.id
            )
    kinds = sorted({case.kind for case in batch.values()})
    if len(kinds) != 1:
        told = f"these cases are {'s and '.join(kinds)}s; give one kind at a time"
        raise InvalidInput.at("", told if kinds else "there are no cases")
    rules = policy.for_kind(kinds[0]) if isinstance(policy, Policy) else parse_policy(policy or {}, kinds[0])
    return [check_gold(case, rules) for case in batch.values()], rules
