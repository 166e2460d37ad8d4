"""What can be doubtful about a result."""

from enum import StrEnum

LOW_CONFIDENCE = 0.5


class Flag(StrEnum):
    """In the order that a result lists them."""

    CONFLICT = "conflict"
    TIE = "tie"
    LOW_CONFIDENCE = "low_confidence"
    THIN_EVIDENCE = "thin_evidence"
    UNDECIDED = "undecided"
    SYNTHETIC_SEGMENT = "synthetic_segment"
