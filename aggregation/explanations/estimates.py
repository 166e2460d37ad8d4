"""What the fitted and Bayesian strategies add to an explanation."""

from aggregation.learning.model import Budget, Model, Unlabelled
from aggregation.policy import Policy
from aggregation.voting.ruling import Ruling
from aggregation.wording import amount, listing, percent, quoted, was

NOT_FITTED = "No model has been fitted yet, so this is the plain vote, and it has no probability."

_INFLUENCES_TOLD = 2


def grounds(ruling: Ruling, policy: Policy) -> list[str]:
    estimate, tally = ruling.pick.estimate, ruling.tally
    if estimate is None:
        return []
    said = ["First place is tied."] if ruling.pick.tie else []
    if estimate.interval:
        low, high = map(percent, estimate.interval)
        said.append(f"With the prior, the 90% credible interval runs from {low} to {high}.")
    elif policy.model:
        outvoted = "" if ruling.pick.tie or ruling.label in tally.leaders else ", and overrules the majority"
        if found := policy.model.unlabelled:
            said.append(
                f"The model weighs sources by their agreement on {amount(found.cases, 'case')}{outvoted}."
            )
        elif policy.model.calibration:
            cases = amount(policy.model.labels, "labelled case")
            said.append(f"The model is the plain vote, with probabilities learned from {cases}.")
        else:
            outvoted *= estimate.likelier is None
            said.append(f"The model learned from {amount(policy.model.labels, 'labelled case')}{outvoted}.")
        if estimate.likelier:
            said.append(
                f"{quoted(estimate.likelier)} is likelier, but missing {quoted(ruling.label or '')} costs more."
            )
        said += [each["detail"] for each in estimate.influences if each["effect"] > 0][:_INFLUENCES_TOLD]
        if estimate.none_right > (estimate.probability or 0.0):
            noun = policy.model.kind.spec.noun
            said.append(f"It is more likely, at {percent(estimate.none_right)}, that no {noun} is right.")
    return said


def budget_outcome(ruling: Ruling, policy: Policy) -> str:
    budget = policy.budget
    if budget is None:
        return _risk_outcome(ruling, policy)
    name = f"{percent(budget.max_error)} error budget"
    if budget.threshold is None:
        return f"The {name} clears nothing yet."
    if budget.max_cost is not None and ruling.cost is not None and ruling.cost > budget.max_cost:
        return f"Its expected cost of {ruling.cost:.3g} is above the {budget.max_cost:.3g} that the {name} allows."
    verb = "reaches" if budget.clears(ruling.probability, ruling.cost) else "does not reach"
    return f"It {verb} the probability of {percent(budget.threshold)} that the {name} asks for."


def _risk_outcome(ruling: Ruling, policy: Policy) -> str:
    if ruling.probability is None or not ruling.is_risky(policy):
        return ""
    if ruling.cost is None:
        return f"The chance that it is wrong is above the {percent(policy.max_risk)} that the policy allows."
    return f"Its expected cost of {ruling.cost:.3g} is above the {policy.max_risk:g} that the policy allows."


def describe_fit(model: Model) -> str:
    if found := model.unlabelled:
        return f"Fitted on {amount(found.cases, model.kind)} without labels. {advise_on(found)}"
    budget = f" {describe_budget(model.budget)}" if model.budget else ""
    return f"Fitted on {amount(model.labels, f'labelled {model.kind}')}.{budget}"


def advise_on(found: Unlabelled) -> str:
    """What to know before relying on a model that was fitted without labels."""
    doubt = "Judges that share their mistakes can mislead it."
    if found.bloc:
        doubt = (
            f"{listing([quoted(each) for each in found.bloc])} agree in a way that no other judge bears out. They "
            "may be right, or share a mistake, so it gives all judges the same weight."
        )
    return (
        f"{doubt} It gives no probability and keeps no error budget. "
        "A model learned from some fifty labels usually does better."
    )


def describe_budget(budget: Budget) -> str:
    name = f"The {percent(budget.max_error)} error budget"
    if budget.threshold is None:
        return f"{name} clears nothing. {budget.reason}{_labels_wanted(budget)}"
    cost = "" if budget.max_cost is None else f", up to an expected cost of {budget.max_cost:.3g}"
    return (
        f"{name} clears cases from a probability of {percent(budget.threshold)}{cost}. Of {budget.labels:,} "
        f"random labels that tested it, {budget.cleared:,} reach it, and {was(budget.errors)} wrong."
    )


def _labels_wanted(budget: Budget) -> str:
    if not budget.labels_wanted:
        return ""
    least, most = budget.labels_wanted_range or (0, 0)
    if least == most:
        return f" About {budget.labels_wanted:,} more random labels would probably help."
    if most is None:
        return f" With luck, {least:,} more random labels would help, but it may be that no number is enough."
    return f" Between {least:,} and {most:,} more random labels would probably help."
