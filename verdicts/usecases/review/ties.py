"""A verdict that only broke a tie is nothing for a reviewer to confirm, or to answer for overruling."""

from aggregation.flags import Flag
from aggregation.result import Result


def is_a_toss_up(result: Result | None) -> bool:
    """A tie that leaves the case undecided is none: there the machine has taken no side."""
    flags = result.get("flags", []) if result else []
    return Flag.TIE in flags and Flag.UNDECIDED not in flags


def rests_on_nothing(result: Result) -> bool:
    """It is a bare claim's, about which the machine has had nothing to say."""
    return not result.get("counted") and not result["excluded"]


def verdict_to_confirm(result: Result | None) -> str | None:
    return result["verdict"] if result and not (is_a_toss_up(result) or rests_on_nothing(result)) else None
