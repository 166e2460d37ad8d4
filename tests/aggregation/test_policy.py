import json

import pytest
from pydantic import ValidationError

from aggregation import InvalidInput, Policy, aggregate
from aggregation.labels import Kind
from aggregation.policy import parse_policy
from tests.aggregation.builders import supports


def problems(data, kind=None):
    with pytest.raises(InvalidInput) as caught:
        parse_policy(data, kind)
    return {problem.path: problem.message for problem in caught.value.problems}


@pytest.mark.parametrize(
    ("kind", "strategy", "minimum"),
    [
        (Kind.CLAIM, "weighted_vote", 0.5),
        (Kind.VIDEO, "majority_vote", 0),
        (Kind.QUESTION, "majority_vote", 0),
    ],
)
def test_each_kind_fills_in_its_defaults_once(kind, strategy, minimum):
    policy = Policy().for_kind(kind)

    assert (policy.strategy, policy.min_confidence) == (strategy, minimum)
    assert policy.for_kind(kind) is policy
    assert parse_policy({}, kind) == policy


def test_a_policy_as_the_api_serves_it_can_be_sent_back():
    policy = parse_policy({"source_weights": {"a": 2}, "review_flags": ["tie"]}, Kind.CLAIM)
    served = json.loads(policy.model_dump_json()) | {"version": 3, "kind": "claim"}

    assert parse_policy(served | {"created_at": "2026-01-01", "created_by": None}, Kind.CLAIM) == policy


def test_the_order_of_members_and_flags_does_not_matter():
    one = Policy(ensemble={"best_of_n": 1, "majority_vote": 2}, review_flags=["tie", "conflict", "tie"])
    other = Policy(ensemble={"majority_vote": 2, "best_of_n": 1}, review_flags=["conflict", "tie"])

    assert one.model_dump_json() == other.model_dump_json()


def test_an_unknown_field_suggests_the_near_name_or_lists_them_all():
    assert "did you mean 'min_confidence'?" in problems({"min_confidance": 0.4})["min_confidance"]
    assert "half_life_days" in problems({"zzz": 1})["zzz"]


@pytest.mark.parametrize("name", ["best_of_n", "nonsense", ""])
def test_a_strategy_that_the_kind_lacks_is_refused_with_the_kinds_own(name):
    message = problems({"strategy": name}, Kind.VIDEO)["strategy"]

    assert message.endswith(
        "for videos; choose from majority_vote, weighted_vote, any_positive, unanimous, bayesian, learned, "
        "reliability"
    )


def test_a_policy_for_another_kind_is_refused_when_it_is_used():
    with pytest.raises(InvalidInput, match="strategy: 'best_of_n' is not a strategy for claims"):
        aggregate({"evidence": [supports()]}, Policy(strategy="best_of_n"))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("strategy", "nonsense"),
        ("strategy", ["majority_vote"]),
        ("min_confidence", True),
        ("min_confidence", "0.5"),
        ("min_confidence", 1.01),
        ("conflict_threshold", float("nan")),
        ("review_below", None),
        ("min_judgments", True),
        ("min_judgments", 1.5),
        ("min_evidence", 0),
        ("min_segment_frames", 10**30),
        ("half_life_days", 0),
        ("half_life_days", float("inf")),
        ("half_life_days", 10**400),
        ("source_weights", {"a": -1}),
        ("source_weights", {"a": False}),
        ("source_weights", {"a\ud800": float("nan")}),
        ("source_weights", {"a" * 201: 1}),
        ("source_weights", {str(number): 1 for number in range(10_001)}),
        ("ensemble", {}),
        ("ensemble", {"best_of_n": 0}),
        ("ensemble", {"ensemble": 1}),
        ("review_flags", ["urgent"]),
        ("review_flags", "tie"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_bad_value_is_refused_at_its_field(field, value):
    (path,) = problems({field: value})

    assert path.startswith(field)


def test_every_problem_is_reported_at_once():
    found = problems({"strategy": "x", "review_below": 2, "colour": 1}, Kind.CLAIM)

    assert set(found) == {"strategy", "review_below", "colour"}


def test_a_policy_must_be_an_object():
    assert problems([]) == {"": "a policy should be an object, not a list"}


def test_source_names_are_cleaned_as_they_are_in_a_case():
    assert parse_policy({"source_weights": {"a\x00\ud800": 2}}).source_weights == {"a\ufffd\ufffd": 2}


def test_a_policy_is_frozen_and_describes_every_field():
    with pytest.raises(ValidationError):
        Policy().strategy = "majority_vote"
    assert all(field["description"] for field in Policy.model_json_schema()["properties"].values())
