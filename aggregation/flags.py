"""What can be doubtful about a result."""

from enum import StrEnum

LOW_CONFIDENCE = 0.5
# The reasons for review that are no flags: a model does not clear the result, under an error budget or without one.
OVER_BUDGET = "over_budget"
RISKY = "risky"


class Flag(StrEnum):
    """In the order that a result lists them."""

    CONFLICT = "conflict"
    TIE = "tie"
    LOW_CONFIDENCE = "low_confidence"
    THIN_EVIDENCE = "thin_evidence"
    UNDECIDED = "undecided"
    SYNTHETIC_SEGMENT = "synthetic_segment"
    GUESSED = "guessed"


REVIEW_REASONS = (*(flag.value for flag in Flag), OVER_BUDGET, RISKY)
