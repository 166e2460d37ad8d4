"""The one way in: every command, route and Python name ends up here or in the same parts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from aggregation.cases import NO_EDITS, Case, Edits
from aggregation.errors import InvalidInput
from aggregation.explanations.estimates import NOT_FITTED
from aggregation.labels import Kind
from aggregation.parsing import parse_case
from aggregation.parsing.python_values import as_sent
from aggregation.policy import Policy, parse_policy
from aggregation.result import Result
from aggregation.template import fill_template

_DEFAULTS = {kind: Policy().for_kind(kind) for kind in Kind}


def aggregate_case(case: Case, policy: Policy, edits: Edits = NO_EDITS) -> Result:
    """The result of a parsed case. Raises InvalidInput if its kind lacks the policy's strategy."""
    policy = policy.for_kind(case.kind)
    decide = _plain_vote if policy.lacks_a_model else case.kind.spec.aggregate
    result = decide(case, policy, edits)
    if policy.explanation_template:
        result["explanation"] = fill_template(policy.explanation_template, case, result)
    return result


def check_gold(case: Case, policy: Policy) -> Case:
    """For a case as it arrives. A stored one keeps its gold when that is taken off the list."""
    if case.gold is not None and case.kind.spec.own_labels:
        try:
            case.kind.spec.labels_under(policy).read(case.gold, "gold")
        except InvalidInput as error:
            raise InvalidInput(replace(problem, case=case.id) for problem in error.problems) from None
    return case


def gold_as_a_verdict(case: Case, policy: Policy) -> str:
    """Gold is read leniently. Where the judges have given it, this is how a verdict spells it."""
    result, gold = aggregate_case(case, policy), case.gold or ""
    return (
        (result["correct"] and result["verdict"]) or case.kind.spec.labels_under(policy).named(gold) or gold
    )


def _plain_vote(case: Case, policy: Policy, edits: Edits) -> Result:
    spec = case.kind.spec
    result = spec.aggregate(case, policy.model_copy(update={"strategy": spec.default_strategy}), edits)
    result["fallback_from"] = str(policy.strategy)
    result["explanation"] += f" {NOT_FITTED}"
    return result


def aggregate(
    case: Mapping[str, Any] | Sequence[str], policy: Policy | Mapping[str, Any] | None = None
) -> Result:
    """The result of a case given as JSON values. A bad case or policy raises InvalidInput, a ValueError.

    >>> aggregate({"candidates": ["Answer: 42", "The answer is 42."]})["verdict"]
    '42'
    """
    sent = as_sent(case)
    if isinstance(sent, list) or hasattr(sent, "columns"):
        raise InvalidInput.at(
            "", "a case should be an object; for a list of cases or a DataFrame, use aggregate_many"
        )
    parsed = parse_case(sent)
    if policy is None:
        policy = _DEFAULTS[parsed.kind]
    elif not isinstance(policy, Policy):
        policy = parse_policy(policy, parsed.kind)
    return aggregate_case(check_gold(parsed, policy), policy)
