"""What can be doubtful about a result."""

from enum import StrEnum

LOW_CONFIDENCE = 0.5
# A reason for review that is no flag: the error budget does not clear the result.
OVER_BUDGET = "over_budget"


class Flag(StrEnum):
    """In the order that a result lists them."""

    CONFLICT = "conflict"
    TIE = "tie"
    LOW_CONFIDENCE = "low_confidence"
    THIN_EVIDENCE = "thin_evidence"
    UNDECIDED = "undecided"
    SYNTHETIC_SEGMENT = "synthetic_segment"
    GUESSED = "guessed"


REVIEW_REASONS = (*(flag.value for flag in Flag), OVER_BUDGET)
