"""A verdict that only broke a tie is nothing for a reviewer to confirm, or to answer for overruling."""

from aggregation.flags import Flag
from aggregation.result import Result


def is_a_toss_up(result: Result | None) -> bool:
    """A tie that leaves the case undecided is none: there the machine has taken no side."""
    flags = result.get("flags", []) if result else []
    return Flag.TIE in flags and Flag.UNDECIDED not in flags


def verdict_to_confirm(result: Result | None) -> str | None:
    return result["verdict"] if result and not is_a_toss_up(result) else None
