"""What the fitted and Bayesian strategies add to an explanation."""

from aggregation.learning.model import Budget, Unlabelled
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
        else:
            said.append(f"The model learned from {amount(policy.model.labels, 'labelled case')}{outvoted}.")
        said += [each["detail"] for each in estimate.influences if each["effect"] > 0][:_INFLUENCES_TOLD]
        if estimate.none_right > (estimate.probability or 0.0):
            noun = policy.model.kind.spec.noun
            said.append(f"It is more likely, at {percent(estimate.none_right)}, that no {noun} is right.")
    return said


def budget_outcome(ruling: Ruling, policy: Policy) -> str:
    budget = policy.budget
    if budget is None:
        return ""
    name = f"{percent(budget.max_error)} error budget"
    if budget.threshold is None:
        return f"The {name} clears nothing yet."
    verb = "reaches" if budget.clears(ruling.probability) else "does not reach"
    return f"It {verb} the probability of {percent(budget.threshold)} that the {name} asks for."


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
        more = budget.labels_wanted
        advice = f" About {more:,} more random labels would probably help." if more else ""
        return f"{name} clears nothing. {budget.reason}{advice}"
    return (
        f"{name} clears cases from a probability of {percent(budget.threshold)}. Of {budget.labels:,} held-out "
        f"random labels, {budget.cleared:,} reach it, and {was(budget.errors)} wrong."
    )
