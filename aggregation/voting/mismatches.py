"""Judgments whose label says one thing and whose own scores say another.

The label is what votes. It may come from a detector's own threshold, but as often it is the truth, sent by mistake.
"""

from collections.abc import Iterable

from aggregation.cases import Edits, Evidence, Frame, Judgment
from aggregation.labels import Verdict
from aggregation.result import Result
from aggregation.wording import amount

_ROUNDING = 1e-9


def is_mismatched(judgment: Judgment) -> bool:
    if type(judgment) is Frame and judgment.score is not None and not judgment.error:
        if judgment.label is Verdict.AI_GENERATED:
            return judgment.score < 0.5
        return judgment.label is Verdict.AUTHENTIC and judgment.score > 0.5
    if type(judgment) is Evidence and (scores := judgment.scores) and judgment.label:
        *others, best = sorted(scores.values())
        if judgment.label == "neutral" and others[-1:] == [best]:
            # Scores that cannot choose are neutral.
            return False
        # A label with no score of its own has at most what the others leave.
        return scores.get(judgment.label, 1 - sum(scores.values())) < best - _ROUNDING
    return False


def warn_of_mismatches(result: Result, judgments: Iterable[Judgment], edits: Edits) -> Result:
    if keys := [each.key for each in judgments if is_mismatched(each) and each.key not in edits.left_out]:
        result["mismatched"] = keys
        result["explanation"] += (
            f" Caution: in {amount(len(keys), 'judgment')} the label contradicts the scores beside it, "
            "and the label was used."
        )
    return result
