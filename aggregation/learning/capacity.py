"""What a day's reviews leave unseen, if some labelled cases are all that the day brings."""

from collections.abc import Sequence
from math import fsum

from aggregation.learning.examples import draw
from aggregation.learning.metrics import share
from aggregation.learning.report import Day
from aggregation.result import Result
from aggregation.voting.doubt import chance_of_error, doubt_of


def one_day(results: Sequence[Result], reviews: int, audit_share: float) -> Day:
    """As on a desk, audits come first, and then the riskiest of the doubtful cases."""
    audits = [each["id"] for each in results if draw("audit", each["id"]) < audit_share]
    doubtful = sorted((each for each in results if each["needs_review"]), key=doubt_of, reverse=True)
    waiting = list(dict.fromkeys([*audits, *(each["id"] for each in doubtful)]))
    seen = set(waiting[:reviews])
    rest = [each for each in results if each["id"] not in seen]
    chances = [chance for each in rest if (chance := chance_of_error(each)) is not None]
    return {
        "reviews": len(seen),
        "audits": min(len(audits), reviews),
        "deferred": len(waiting) - len(seen),
        "expected_error": share(fsum(chances), len(chances)) if chances else None,
        "error": share(sum(not each["correct"] for each in rest), len(rest)) if rest else None,
    }
