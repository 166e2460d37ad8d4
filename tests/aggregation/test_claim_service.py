import json
from fractions import Fraction
from types import SimpleNamespace

import pytest

from aggregation import (
    AggregationStrategy,
    NLILabel,
    NLIResult,
    VerdictAggregationService,
    VerdictLabel,
    get_verdict_aggregation_service,
)
from aggregation.labels import Kind

service = get_verdict_aggregation_service()
GOOD = NLIResult(NLILabel.ENTAILMENT, 0.9, {"entailment": 0.9})


def test_the_result_has_shares_and_counts_and_only_its_total_includes_what_was_filtered():
    results = [GOOD, GOOD, NLIResult(NLILabel.NEUTRAL, 0.6), NLIResult(NLILabel.CONTRADICTION, 0.2)]
    result = service.aggregate(results)

    assert result.verdict is VerdictLabel.SUPPORTED
    assert result.strategy_used is AggregationStrategy.WEIGHTED_VOTE
    assert (result.confidence, result.has_conflict) == (0.75, False)
    assert (result.support_score, result.refute_score, result.neutral_score) == (0.75, 0, 0.25)
    assert (result.supporting_count, result.refuting_count, result.neutral_count) == (2, 0, 1)
    assert result.evidence_count == 4


def test_the_enums_are_strings_and_name_strategies_for_claims():
    names = [NLILabel.NEUTRAL, VerdictLabel.REFUTED, AggregationStrategy.MAJORITY_VOTE]

    assert json.dumps(names) == '["neutral", "REFUTED", "majority_vote"]'
    assert set(AggregationStrategy) < set(Kind.CLAIM.spec.strategies)


def test_plain_strings_other_numbers_subclasses_and_generators_all_work():
    class Passage(NLIResult):
        pass

    results = [NLIResult("Refutes", 1), Passage("contradiction", Fraction(3, 4)), GOOD]
    result = service.aggregate(iter(results), "majority_vote")

    assert (result.verdict, result.refuting_count) == ("REFUTED", 2)
    assert result.strategy_used is AggregationStrategy.MAJORITY_VOTE


def test_a_fallback_is_named_as_the_strategy_used():
    result = service.aggregate([NLIResult("entailment", 0.6)], AggregationStrategy.CONFIDENCE_THRESHOLD)

    assert result.strategy_used is AggregationStrategy.WEIGHTED_VOTE


def test_there_is_one_shared_service_and_a_call_leaves_nothing_behind():
    weak = [NLIResult("entailment", 0.2)]

    assert service is VerdictAggregationService.get_instance()
    assert service.aggregate(weak, min_confidence=0).verdict == "SUPPORTED"
    assert service.aggregate(weak).verdict == "UNCERTAIN"


def test_the_defaults_are_class_constants():
    assert (service.MIN_CONFIDENCE_THRESHOLD, service.HIGH_CONFIDENCE_THRESHOLD) == (0.5, 0.75)
    assert (service.CONFLICT_THRESHOLD, service.MIN_EVIDENCE_FOR_VERDICT) == (0.3, 1)


@pytest.mark.parametrize(
    ("constant", "value", "field", "expected"),
    [
        ("MIN_CONFIDENCE_THRESHOLD", 0.85, "refuting_count", 0),
        ("HIGH_CONFIDENCE_THRESHOLD", 0.95, "strategy_used", "weighted_vote"),
        ("CONFLICT_THRESHOLD", 0.49, "has_conflict", False),
        ("MIN_EVIDENCE_FOR_VERDICT", 3, "verdict", "UNCERTAIN"),
    ],
)
def test_a_subclass_can_override_each_default(constant, value, field, expected):
    custom = type("Custom", (VerdictAggregationService,), {constant: value}).get_instance()
    results = [GOOD, NLIResult("contradiction", 0.8)]

    assert getattr(custom.aggregate(results, "confidence_threshold"), field) == expected
    assert getattr(service.aggregate(results, "confidence_threshold"), field) != expected


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([], "NLI results list cannot be empty"),
        (["entailment"], "Result at index 0 is not an NLIResult"),
        ([GOOD, SimpleNamespace(label="neutral", confidence=0.9)], "Result at index 1 is not an NLIResult"),
        ([NLIResult("neutral", 1.5)], "Result at index 0 has invalid confidence: 1.5"),
        ([GOOD, NLIResult("neutral", -0.1)], "Result at index 1 has invalid confidence: -0.1"),
        ([NLIResult("neutral", float("nan"))], "Result at index 0 has invalid confidence: nan"),
        ([NLIResult("neutral", True)], "Result at index 0 has invalid confidence: True"),
        ([NLIResult("neutral", "0.9")], "Result at index 0 has invalid confidence: '0.9'"),
        ([NLIResult("neutral", None)], "Result at index 0 has invalid confidence: None"),
        ([NLIResult("LABEL_0", 0.9)], "Result at index 0 has invalid label: 'LABEL_0'"),
        ([NLIResult(["neutral"], 0.9)], "Result at index 0 has invalid label: ['neutral']"),
    ],
)
def test_bad_results_are_refused_by_position(results, message):
    with pytest.raises(ValueError, match=r"Result|NLI") as caught:
        service.aggregate(results)

    assert str(caught.value) == message


@pytest.mark.parametrize("strategy", ["best_of_n", None, []])
def test_an_unknown_strategy_is_refused(strategy):
    with pytest.raises(ValueError, match="Unknown aggregation strategy: "):
        service.aggregate([GOOD], strategy)


@pytest.mark.parametrize("minimum", [1.5, True, float("nan")])
def test_a_bad_minimum_is_refused(minimum):
    service.aggregate([GOOD], min_confidence=1)

    with pytest.raises(ValueError, match="min_confidence"):
        service.aggregate([GOOD], min_confidence=minimum)
