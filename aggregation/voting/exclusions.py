"""Leaving judgments out, each with its reason."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from aggregation.cases import Edits, Judgment
from aggregation.policy import Policy
from aggregation.result import Exclusion, Reason
from aggregation.voting.tally import reaches
from aggregation.wording import percent

T = TypeVar("T", bound=Judgment)


class Objection(NamedTuple):
    """Why a judgment cannot be counted."""

    reason: Reason
    detail: str


_ZERO_WEIGHT = Objection(Reason.SOURCE_WEIGHT, "The policy gives its source a weight of 0.")


def set_aside(judgments: Sequence[Judgment], policy: Policy, edits: Edits) -> list[Objection | None]:
    """For each judgment, whether an analyst or a source weight takes it out of the case altogether."""
    if not edits.left_out and not policy.source_weights:
        return [None] * len(judgments)
    return [_set_aside(judgment, policy, edits) for judgment in judgments]


def _set_aside(judgment: Judgment, policy: Policy, edits: Edits) -> Objection | None:
    if judgment.key in edits.left_out:
        return Objection(Reason.ANALYST, edits.left_out[judgment.key] or "An analyst left it out.")
    return _ZERO_WEIGHT if policy.source_weights.get(judgment.source) == 0 else None


def too_unsure(confidence: float, minimum: float) -> Objection | None:
    if reaches(confidence, minimum):
        return None
    return Objection(
        Reason.LOW_CONFIDENCE, f"Its confidence is under the {percent(minimum)} that is required."
    )


def sift(judgments: Iterable[T], objections: Sequence[Objection | None]) -> tuple[list[T], list[Exclusion]]:
    """The judgments that count, and the entries for those that do not, both in the case's order."""
    if not any(objections):
        return list(judgments), []
    counted: list[T] = []
    excluded: list[Exclusion] = []
    for judgment, objection in zip(judgments, objections, strict=True):
        if objection is None:
            counted.append(judgment)
        else:
            excluded.append(
                {"key": judgment.key, "reason": str(objection.reason), "detail": objection.detail}
            )
    return counted, excluded


def count_reasons(excluded: Iterable[Exclusion]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for entry in excluded:
        counts[entry["reason"]] = counts.get(entry["reason"], 0) + 1
    return counts
