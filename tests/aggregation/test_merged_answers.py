import pytest

from tests.aggregation.builders import edited, says


def merging(merged, gold=None):
    answers = ("Boston", "Boston", "NYC", "New York", "Big Apple")
    return edited({"candidates": [says(answer) for answer in answers], "gold": gold}, merged=merged)


def groups(result):
    return {entry["label"]: entry["keys"] for entry in result["breakdown"]}


def test_a_merged_answer_counts_and_is_spelled_as_its_target():
    result = merging({"NYC": "New York", "Big Apple": "New York"})

    assert (result["verdict"], result["confidence"], result["winner"]) == ("New York", 0.6, "2")
    assert groups(result) == {"New York": ["2", "3", "4"], "Boston": ["0", "1"]}


def test_chains_are_followed_whatever_the_letter_case():
    assert groups(merging({"big apple": "nyc", "NYC": "New York"}))["New York"] == ["2", "3", "4"]


def test_the_target_can_be_an_answer_that_no_candidate_gave():
    assert groups(merging({"Boston": "Cambridge"}))["Cambridge"] == ["0", "1"]


@pytest.mark.parametrize("order", [list, reversed])
def test_a_cycle_becomes_one_group_whatever_the_order_of_the_merges(order):
    links = [("NYC", "New York"), ("New York", "NYC"), ("Big Apple", "NYC")]

    assert groups(merging(dict(order(links))))["New York"] == ["2", "3", "4"]


@pytest.mark.parametrize("merged", [{"Boston": "Boston"}, {"Denver": "Boston"}, {"NYC": " "}])
def test_a_merge_that_says_nothing_changes_nothing(merged):
    assert merging(merged) == merging({})


def test_gold_may_be_any_answer_of_the_merged_group():
    merged = {"NYC": "New York", "Big Apple": "New York"}

    assert merging(merged, gold="NYC")["correct"]
    assert not merging(merged, gold="Boston")["correct"]
