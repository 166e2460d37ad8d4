import random

import pytest

from aggregation import InvalidInput, aggregate
from aggregation.parsing.case import parse_case
from aggregation.parsing.writing import case_to_json
from tests.aggregation.builders import reasons, shares
from tests.cases import claim


def item(*votes, gold=None, **policy):
    listed = [vote if isinstance(vote, dict) else {"label": vote} for vote in votes]
    return aggregate({"id": "i", "votes": listed, "gold": gold}, policy)


def test_the_most_frequent_label_wins_and_a_failed_judge_is_left_out():
    result = item("correct", "correct", "incorrect", {"error": "timeout"}, gold="Correct ")
    assert (result["kind"], result["verdict"], result["correct"]) == ("item", "correct", True)
    assert result["confidence"] == pytest.approx(2 / 3)
    assert reasons(result) == {"3": "judge_error"}


@pytest.mark.parametrize(
    "spellings", [(1, 1.0, "1", " 1.00"), (True, "True", "true", "TRUE "), ("A", "a", " a", "A")]
)
def test_spellings_of_one_label_vote_together(spellings):
    assert list(shares(item(*spellings)).values()) == [1]


def test_codes_with_leading_zeros_stay_apart():
    assert set(shares(item("01", "1"))) == {"01", "1"}


def test_a_tie_goes_to_the_first_label_whatever_the_order_of_the_votes():
    for votes in (["b", "a"], ["a", "b"]):
        assert (item(*votes)["verdict"], item(*votes, labels=["b", "a"])["verdict"]) == ("a", "b")
        assert "tie" in item(*votes)["flags"]
    assert item(10, 9)["verdict"] == "9"


@pytest.mark.parametrize("strategy", ["majority_vote", "weighted_vote", "unanimous", "median", "bayesian"])
def test_shuffling_the_votes_changes_nothing(strategy):
    chance = random.Random(4)
    for _ in range(40):
        votes = [{"label": chance.choice("abAc"), "confidence": chance.random()} for _ in range(6)]
        first = item(*votes, strategy=strategy, ordered=True)
        assert item(*chance.sample(votes, 6), strategy=strategy, ordered=True) == first


def test_blank_votes_abstain_and_votes_off_the_list_are_left_out():
    result = item("yes", "A", "", None, "maybe", labels=["A", "B"], aliases={"Yes": "a"})
    assert (result["verdict"], result["counted"]) == ("A", 2)
    assert reasons(result) == {"2": "abstained", "3": "abstained", "4": "unknown_label"}


def test_scores_give_the_label_and_its_confidence():
    votes = [
        {"scores": {"A": 0.6, "B": 0.4}},
        {"scores": {"A": 0.1, "B": 0.9}},
        {"scores": {"A": 0.5, "B": 0.5}},
    ]
    result = item(*votes, strategy="weighted_vote")
    assert (result["verdict"], result["confidence"], result["counted"]) == ("B", pytest.approx(0.6), 2)


def test_any_dissent_leaves_a_unanimous_item_without_a_verdict():
    result = item(*"aaaaaaaaab", strategy="unanimous")
    assert (result["verdict"], result["confidence"], result["has_conflict"]) == (None, 0, True)


def test_the_median_is_the_lower_of_two_middles():
    assert item(0, 0, 1, 3, 3, strategy="median", ordered=True)["verdict"] == "1"
    result = item(0, 1, 2, 3, strategy="median", ordered=True)
    assert (result["verdict"], result["confidence"], "tie" in result["flags"]) == ("1", 0.25, True)


@pytest.mark.parametrize(
    ("votes", "conflict"), [((1, 1, 2, 2), False), ((1, 1, 3, 3), True), ((0, 1, 3, 4), True)]
)
def test_neighbours_on_a_scale_are_no_conflict(votes, conflict):
    assert item(*votes, ordered=True)["has_conflict"] is conflict
    assert item(*votes, ordered=True, labels=[0, 1, 2, 3, 4])["has_conflict"] is conflict


@pytest.mark.parametrize(
    ("policy", "told"),
    [
        ({"labels": ["a", "A"]}, "labels: .A. is empty, or is there twice"),
        ({"labels": ["a"]}, "labels"),
        ({"labels": ["a", "b"], "aliases": {"x": "c"}}, "aliases"),
        ({"labels": ["a", "b"], "aliases": {"a": "b"}}, "a label or an alias"),
        ({"strategy": "median"}, "set ordered"),
        ({"ratings": {"Fine": "a"}}, "ratings"),
        ({"labels": ["a", "b"], "gold": "c"}, "gold: should be one of a, b"),
    ],
)
def test_a_mistake_is_named(policy, told):
    with pytest.raises(InvalidInput, match=told):
        item("a", **policy)


def test_a_vote_needs_something_to_say():
    with pytest.raises(InvalidInput, match=r"votes\[0\].label: is required"):
        item({"source": "judge"})


def test_another_kind_keeps_votes_and_fields_in_its_metadata():
    case = parse_case(claim(votes=12, fields={"desk": "politics"}))
    assert (case.kind, case.metadata) == ("claim", {"votes": 12, "fields": {"desk": "politics"}})


def test_an_item_is_written_as_it_was_read():
    case = parse_case({"fields": {"z": "last", "a": 3}, "votes": [{"label": ""}, {"scores": {"x": 1}}]})
    assert parse_case(case_to_json(case)) == case
    assert list(case.fields.items()) == [("z", "last"), ("a", "3")]
