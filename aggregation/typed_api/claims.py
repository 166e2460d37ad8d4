"""A service that turns NLI results into a claim's verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import ClassVar, Self, cast

from aggregation.kinds.claims import REFUTED, SUPPORTED, UNCERTAIN, VOTES, rule_on_confidences
from aggregation.labels import CLAIM_LABELS, Kind, NLILabel, VerdictLabel, nli_label
from aggregation.policy import Policy, parse_policy
from aggregation.typed_api.checks import checked_confidence, checked_label


class AggregationStrategy(StrEnum):
    WEIGHTED_VOTE = "weighted_vote"
    MAJORITY_VOTE = "majority_vote"
    CONFIDENCE_THRESHOLD = "confidence_threshold"
    DECISIVE_EVIDENCE = "decisive_evidence"
    STRICT_CONSENSUS = "strict_consensus"


@dataclass
class NLIResult:
    """One passage, judged against the claim. It is checked when it is aggregated, not when it is built."""

    label: NLILabel | str
    confidence: float
    scores: dict[str, float] = field(default_factory=dict)


@dataclass
class VerdictResult:
    """The three scores are the labels' shares. Only `evidence_count` includes what was left out."""

    verdict: VerdictLabel
    confidence: float
    support_score: float
    refute_score: float
    neutral_score: float
    evidence_count: int
    supporting_count: int
    refuting_count: int
    neutral_count: int
    has_conflict: bool
    explanation: str
    strategy_used: AggregationStrategy


# Looking a member up here takes a tenth of the time that calling its enum does.
_STRATEGIES: dict[str, AggregationStrategy] = {strategy: strategy for strategy in AggregationStrategy}
_VERDICTS: dict[str | None, VerdictLabel] = {verdict: verdict for verdict in VerdictLabel}
_DEFAULTS = Policy().for_kind(Kind.CLAIM)


class VerdictAggregationService:
    """Stateless, so one instance serves every thread. A subclass can override the four defaults."""

    MIN_CONFIDENCE_THRESHOLD: float = cast(float, _DEFAULTS.min_confidence)
    HIGH_CONFIDENCE_THRESHOLD: float = _DEFAULTS.high_confidence
    CONFLICT_THRESHOLD: float = _DEFAULTS.conflict_threshold
    MIN_EVIDENCE_FOR_VERDICT: int = _DEFAULTS.min_evidence

    _instances: ClassVar[dict[type, object]] = {}

    @classmethod
    def get_instance(cls) -> Self:
        """The shared instance of this class."""
        return cast(Self, cls._instances.get(cls) or cls._instances.setdefault(cls, cls()))

    def aggregate(
        self,
        nli_results: Iterable[NLIResult],
        strategy: AggregationStrategy | str = AggregationStrategy.WEIGHTED_VOTE,
        min_confidence: float | None = None,
    ) -> VerdictResult:
        """Raises ValueError for no results, a result that is not valid, or an unknown strategy."""
        results = [] if nli_results is None else list(nli_results)
        if not results:
            raise ValueError("NLI results list cannot be empty")
        groups = _group_plain(results) or _group_checked(results)
        if not isinstance(strategy, str) or strategy not in _STRATEGIES:
            raise ValueError(f"Unknown aggregation strategy: {strategy}")
        policy = _policy(
            strategy,
            self.MIN_CONFIDENCE_THRESHOLD if min_confidence is None else min_confidence,
            self.HIGH_CONFIDENCE_THRESHOLD,
            self.CONFLICT_THRESHOLD,
            self.MIN_EVIDENCE_FOR_VERDICT,
        )
        ruling, explanation = rule_on_confidences(groups, policy)
        shares, counted = ruling.tally.shares, ruling.tally.confidences
        return VerdictResult(
            verdict=_VERDICTS[ruling.label],
            confidence=ruling.pick.confidence or 0.0,
            support_score=shares[SUPPORTED],
            refute_score=shares[REFUTED],
            neutral_score=shares[UNCERTAIN],
            evidence_count=len(results),
            supporting_count=len(counted[SUPPORTED]),
            refuting_count=len(counted[REFUTED]),
            neutral_count=len(counted[UNCERTAIN]),
            has_conflict=ruling.conflict,
            explanation=explanation,
            strategy_used=_STRATEGIES[ruling.strategy],
        )


def get_verdict_aggregation_service() -> VerdictAggregationService:
    return VerdictAggregationService.get_instance()


@lru_cache(maxsize=256, typed=True)
def _policy(strategy: str, minimum: float, high: float, conflict: float, min_evidence: int) -> Policy:
    fields = {
        "strategy": str(strategy),
        "min_confidence": minimum,
        "high_confidence": high,
        "conflict_threshold": conflict,
        "min_evidence": min_evidence,
    }
    return parse_policy(fields, Kind.CLAIM)


def _group_plain(results: list[NLIResult]) -> dict[str, list[float]] | None:
    """Confidences by verdict, checked and grouped in one quick pass. None if any needs a closer look."""
    groups: dict[str, list[float]] = {label: [] for label in CLAIM_LABELS}
    by_label = {label: groups[verdict] for label, verdict in VOTES.items()}
    try:
        for result in results:
            confidence = result.confidence
            if (
                type(result) is NLIResult
                and type(confidence) is float
                and confidence >= 0.0
                and confidence <= 1.0
            ):
                by_label[result.label].append(confidence)
            else:
                return None
    except (AttributeError, KeyError, TypeError):
        return None
    return groups


def _group_checked(results: list[NLIResult]) -> dict[str, list[float]]:
    """The same for subclasses, other kinds of number and other names of labels, or the error that fits."""
    groups: dict[str, list[float]] = {label: [] for label in CLAIM_LABELS}
    for index, result in enumerate(results):
        if not isinstance(result, NLIResult):
            raise ValueError(f"Result at index {index} is not an NLIResult")
        confidence = checked_confidence(index, result.confidence)
        groups[VOTES[checked_label(index, "label", result.label, nli_label)]].append(confidence)
    return groups
