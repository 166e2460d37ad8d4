"""What the policy editor says about each choice."""

from aggregation.labels import Kind

_ESTIMATORS = {
    "bayesian": "A prior plus the weighted votes, with an interval that is wide when there is little to go on.",
    "learned": "A model fitted on your decisions gives a probability. Until there is one, the plain vote.",
}
STRATEGY_MEANINGS: dict[Kind, dict[str, str]] = {
    Kind.CLAIM: {
        "weighted_vote": "Each passage votes with its confidence, and the heaviest side wins.",
        "majority_vote": "Each passage has one vote, however sure the model was.",
        "confidence_threshold": "Only passages of high confidence vote, unless there are none.",
        "decisive_evidence": "A weighted vote without the neutral passages. It suits search results.",
        "strict_consensus": "All passages must agree. Any dissent makes the claim uncertain.",
        **_ESTIMATORS,
    },
    Kind.VIDEO: {
        "majority_vote": "Each frame has one vote. A tie goes to AI-generated.",
        "weighted_vote": "Each frame votes with its confidence, and the heaviest side wins.",
        "any_positive": "One generated frame is enough. It misses least, and raises most false alarms.",
        "unanimous": "All frames must agree. Any dissent makes the video uncertain.",
        **_ESTIMATORS,
    },
    Kind.QUESTION: {
        "majority_vote": "The answer that most candidates give wins.",
        "best_of_n": "The answer of the candidate with the highest score wins.",
        "weighted_vote": "Each candidate votes with its score, and the heaviest answer wins.",
        "ensemble": "The strategies above vote, each with a weight that you give it.",
        **_ESTIMATORS,
    },
}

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
    "audit_rate": "Of all cases, stored ones included. 0 to 1.",
    "half_life_days": "A passage this much older than the newest has half the weight. Empty for off.",
}

PLACEHOLDER_MEANINGS = {
    "id": "the sender's id",
    "text": "the claim, title or question",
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
