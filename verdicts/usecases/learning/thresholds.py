"""When a model's threshold may stand. Every new policy passes through here, whoever sends it."""

from datetime import datetime

from aggregation.labels import Kind
from aggregation.learning.model import Budget, Model
from aggregation.policy import OTHER_CONDITIONS
from aggregation.policy import Policy as Rules
from aggregation.wording import percent
from verdicts.models import Policy, Project

CONTRADICTED = "Audits contradict it"
_GOLD_WITHDRAWN = "The gold that helped to certify the threshold is no longer declared a random sample."
_OUTDATED = "Its threshold was certified before audits contradicted the budget."


def as_it_would_stand(project: Project, rules: Rules, current: Rules) -> Rules:
    """A threshold does not survive a change in the rule that clears, the loss of its labels, or an alarm."""
    if rules.model is None or rules.model.budget is None:
        return rules
    if rules.model == current.model:
        if current.gold_is_random and not rules.gold_is_random:
            return rules.clearing_nothing(_GOLD_WITHDRAWN)
        return (
            rules
            if rules.clears_like(current, Kind(project.kind))
            else rules.clearing_nothing(OTHER_CONDITIONS)
        )
    if _predates_the_alarm(project, rules.model):
        rules = rules.clearing_nothing(_OUTDATED)
    if project.alarm and rules.model and rules.budget and rules.budget.threshold is None:
        budget = Budget(max_error=rules.budget.max_error, reason=project.alarm)
        return rules.model_copy(update={"model": rules.model.model_copy(update={"budget": budget})})
    return rules


def _predates_the_alarm(project: Project, model: Model) -> bool:
    """As after a roll-back, or when a program sends back a policy that it read earlier."""
    if project.alarmed_at is None:
        return False
    earlier = project.own_policies.filter(created_at__lte=project.alarmed_at)
    return any(policy.rules.model == model for policy in earlier.iterator())


def note_alarm(project: Project, policy: Policy) -> None:
    """Call it under the project's lock, with each new version."""
    budget = policy.rules.budget
    alarm = project.alarm if _is_unkept(policy.rules) else ""
    if budget and budget.reason.startswith(CONTRADICTED):
        alarm = budget.reason
    if alarm != project.alarm:
        project.alarm = alarm
        if alarm:
            project.alarmed_at = policy.created_at
        project.save(update_fields=["alarm", "alarmed_at"])


def restore_alarm(project: Project, at: datetime, reason: str) -> None:
    """That of the desk that the cases come from, so that their older labels certify nothing here either."""
    if project.alarmed_at is None or project.alarmed_at < at:
        project.alarmed_at = at
        if _is_unkept(project.own_policies.latest("version").rules):
            project.alarm = project.alarm or reason
        project.save(update_fields=["alarm", "alarmed_at"])


def _is_unkept(rules: Rules) -> bool:
    """A budget is named and no threshold keeps it. An alarm lasts that long, through roll-backs too."""
    return rules.budget.threshold is None if rules.budget else rules.max_error is not None


def budget_warning(rules: Rules) -> str:
    """Where a budget is named, but is not being kept or checked."""
    budget = rules.budget
    if budget is None:
        if not rules.max_error:
            return ""
        decider = "the risk limit decides" if rules.has_probabilities else "flags decide"
        return (
            f"The error budget is not in force, so {decider} what is cleared. "
            "It starts when a lead adopts a model on the Quality page."
        )
    if budget.threshold is None:
        is_alarm = budget.reason.startswith(CONTRADICTED)
        return (
            ""
            if is_alarm
            else f"The error budget clears nothing, so every new case goes to review. {budget.reason} "
            "Any case that an earlier policy cleared stays cleared until it is aggregated again."
        )
    if rules.max_error and rules.max_error < budget.max_error:
        return (
            f"Cases are still cleared under the earlier error budget of {percent(budget.max_error)}. "
            "The new one starts when a lead adopts the next model on the Quality page."
        )
    if rules.audit_share:
        return ""
    check = "only new gold can show" if rules.gold_is_random else "nothing checks"
    return (
        f"Cases are cleared under the error budget, but with audits off, {check} that it still holds. "
        "A lead can switch them on in the policy’s Learning settings."
    )
