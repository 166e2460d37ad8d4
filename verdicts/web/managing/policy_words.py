"""What the policy editor says about each choice."""

THRESHOLD_MEANINGS = {
    "min_confidence": "Judgments under it are left out. 0 to 1.",
    "high_confidence": "Only passages from here up vote. 0 to 1.",
    "conflict_threshold": "The share that two sides both need to be in conflict. 0 to 1.",
    "review_below": "A conflict goes to review if the winner's share is less. 0 to 1.",
    "min_evidence": "With fewer counted, the case is undecided.",
    "min_judgments": "With fewer judgments counted, the case is flagged.",
    "min_segment_frames": "Generated frames in a row, from one detector.",
    "uncertain_below": "The share that the winner needs. 0 to 1, or empty for off.",
    "max_error": "The share of automatically cleared cases that may be wrong, as in 0.05. Empty for none.",
    "max_risk": "Without a budget, a case that is likelier than this to be wrong goes to review: 0.2 is one in "
    "five. With costs, that chance is multiplied by what the mistake would cost.",
    "reviews_per_day": "Audits count. The riskiest cases get the places, and other doubtful ones wait as deferred. "
    "Empty for no limit.",
    "audit_rate": "Of all cases, stored ones included. 0 to 1.",
    "half_life_days": "A passage this much older than the newest has half the weight. Empty for off.",
}

PLACEHOLDER_MEANINGS = {
    "id": "the sender's id",
    "text": "the case's text",
    "verdict": "the verdict or answer",
    "confidence": "as the strategy defines it",
    "agreement": "the part that voted for it",
    "probability": "if calibrated",
    "strategy": "its name",
    "breakdown": "each side's share",
    "counted": "how many voted",
    "excluded": "how many were left out",
    "flags": "what is doubtful",
    "explanation": "the built-in explanation",
}
