"""What the quality page says about the error budget, and about the models that a lead can switch to."""

from typing import Any

from aggregation.policy import Policy
from verdicts.usecases.learning.standing import Standing
from verdicts.web.wording import precise_percent, words


def present_standing(standing: Standing, rules: Policy) -> dict[str, Any]:
    offered = standing.proposal.model.budget if standing.proposal else None
    earlier = standing.earlier
    return {
        "error_budget": _error_budget(rules),
        "would_clear_nothing": offered is not None and offered.threshold is None,
        "rolling_back": earlier and _rolling_back(rules, earlier.rules, earlier.version),
    }


def _error_budget(rules: Policy) -> str:
    wanted = precise_percent(rules.max_error)
    if not rules.budget:
        return f"{wanted}, once you adopt a model" if rules.max_error else "None"
    in_force = precise_percent(rules.budget.max_error)
    if rules.max_error and rules.max_error != rules.budget.max_error:
        return f"{in_force}, and {wanted} once you adopt the next model"
    return in_force


def _rolling_back(rules: Policy, earlier: Policy, version: int) -> str:
    is_learned = earlier.model and earlier.strategy == earlier.model.strategy
    restored = "model" if is_learned else f"strategy ({words(str(earlier.strategy)).lower()})"
    told = f"Rolling back restores the {restored} of version {version}."
    if rules.budget and not earlier.budget:
        decider = "the risk limit" if earlier.has_probabilities else "flags"
        return f"{told} That has no error budget, so {decider} would decide what is cleared."
    return told
