"""How much a result needs a person, which orders the review queue."""

from aggregation.flags import Flag
from aggregation.policy import LEARNED
from aggregation.result import Result


def doubt_of(result: Result) -> float:
    """From 0 to 1. A narrow lead, few judgments and an undecided verdict each add to it."""
    if (cost := result.get("expected_cost")) is not None:
        return cost / (1 + cost)
    if result["probability"] is not None:
        return 1 - result["probability"]
    *_, second, first = sorted([0.0, 0.0, *[each["share"] for each in result["breakdown"]]])
    certainty = (first - second) * result["counted"] / (result["counted"] + 1)
    return 1 - (certainty / 2 if Flag.UNDECIDED in result["flags"] else certainty)


def chance_of_error(result: Result) -> float | None:
    """None without a model. A case in which the model found nothing to count is taken to be wrong."""
    if result["strategy"] != LEARNED:
        return None
    return 1 - (result["probability"] or 0.0)
