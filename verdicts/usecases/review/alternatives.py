"""What the strategies that a policy did not choose would have made of a case. Nothing is stored."""

from dataclasses import dataclass

from aggregation.answers.sameness import same_verdict
from aggregation.engine import aggregate_case
from aggregation.policy import FITTED
from aggregation.result import Result
from verdicts.models import Case
from verdicts.usecases.store.analysts_evidence import as_edited
from verdicts.usecases.store.case_values import load_value


@dataclass(frozen=True)
class Alternative:
    strategy: str
    result: Result
    differs: bool


def alternatives_for(*, case: Case) -> list[Alternative]:
    """Under the policy that gave the case its verdict, and with the same edits. Empty until it has one."""
    stored = case.latest_result
    if case.is_pending or stored is None or stored.data is None:
        return []
    value, edits = as_edited(case, load_value(case))
    policy = case.project.as_spelled_here(stored.policy.rules).for_kind(value.kind)
    results = {
        name: aggregate_case(value, policy.model_copy(update={"strategy": name}), edits)
        for name in value.kind.spec.strategies_under(policy)
        if name != policy.strategy
        and (name not in FITTED or (policy.model and policy.model.strategy == name))
    }
    return [Alternative(name, result, _differs(result, stored.data)) for name, result in results.items()]


def _differs(result: Result, standing: Result) -> bool:
    """A strategy that could not run, as for lack of scores, does not disagree."""
    return not result["error"] and not same_verdict(result["verdict"], standing["verdict"], standing)
