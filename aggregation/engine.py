"""The one way in: every command, route and Python name ends up here or in the same parts."""

from collections.abc import Callable, Mapping
from typing import Any

from aggregation.cases import Case, Edits
from aggregation.explanations.estimates import NOT_FITTED
from aggregation.kinds.claims import aggregate_claim
from aggregation.kinds.questions import aggregate_question
from aggregation.kinds.videos import aggregate_video
from aggregation.labels import Kind
from aggregation.parsing import parse_case
from aggregation.policy import LEARNED, STRATEGIES, Policy, parse_policy
from aggregation.result import Result
from aggregation.template import fill_template

NO_EDITS = Edits()

_DEFAULTS = {kind: Policy().for_kind(kind) for kind in Kind}
_BY_KIND: dict[Kind, Callable[[Case, Policy, Edits], Result]] = {
    Kind.CLAIM: aggregate_claim,
    Kind.VIDEO: aggregate_video,
    Kind.QUESTION: aggregate_question,
}


def aggregate_case(case: Case, policy: Policy, edits: Edits = NO_EDITS) -> Result:
    """The result of a parsed case. Raises InvalidInput if its kind lacks the policy's strategy."""
    policy = policy.for_kind(case.kind)
    if policy.strategy == LEARNED and policy.model is None:
        result = _plain_vote(case, policy, edits)
    else:
        result = _BY_KIND[case.kind](case, policy, edits)
    if policy.explanation_template:
        result["explanation"] = fill_template(policy.explanation_template, case, result)
    return result


def _plain_vote(case: Case, policy: Policy, edits: Edits) -> Result:
    result = _BY_KIND[case.kind](
        case, policy.model_copy(update={"strategy": STRATEGIES[case.kind][0]}), edits
    )
    result["fallback_from"] = LEARNED
    result["explanation"] += f" {NOT_FITTED}"
    return result


def aggregate(case: Mapping[str, Any], policy: Policy | Mapping[str, Any] | None = None) -> Result:
    """The result of a case given as JSON values. A bad case or policy raises InvalidInput, a ValueError.

    >>> aggregate({"candidates": [{"text": "Answer: 42"}, {"text": "The answer is 42."}]})["verdict"]
    '42'
    """
    parsed = parse_case(case)
    if policy is None:
        policy = _DEFAULTS[parsed.kind]
    elif not isinstance(policy, Policy):
        policy = parse_policy(policy, parsed.kind)
    return aggregate_case(parsed, policy)
