import pytest

from tests.aggregation.builders import claim, edited, neutral, reasons, refutes, shares, supports


def test_the_default_is_a_weighted_vote_with_every_label_in_the_breakdown():
    result = claim(supports(0.95), supports(0.85), neutral(0.6))

    assert (result["strategy"], result["confidence_basis"]) == ("weighted_vote", "weight_share")
    assert result["breakdown"] == [
        {"label": "SUPPORTED", "count": 2, "share": 0.75},
        {"label": "REFUTED", "count": 0, "share": 0.0},
        {"label": "UNCERTAIN", "count": 1, "share": 0.25},
    ]


@pytest.mark.parametrize(
    ("strategy", "share"),
    [
        ("weighted_vote", 0.8 / 1.8),
        ("confidence_threshold", 0.8 / 1.8),
        ("decisive_evidence", 0.8 / 1.8),
        ("majority_vote", 0.5),
        ("strict_consensus", 0.5),
    ],
)
def test_a_share_is_of_weight_or_of_votes_as_the_strategy_has_it(strategy, share):
    assert shares(claim(supports(0.8), refutes(1.0), strategy=strategy))["SUPPORTED"] == pytest.approx(share)


def test_a_missing_confidence_counts_as_one():
    assert claim(supports(None), refutes(0.6))["confidence"] == 0.625
    assert claim(supports(None), supports(0.5), strategy="strict_consensus")["confidence"] == 0.75


def test_weak_evidence_is_listed_and_is_no_vote_for_uncertain():
    result = claim(supports(0.5), neutral(0.49), neutral(0.49))

    assert (result["verdict"], result["agreement"]) == ("SUPPORTED", 1)
    assert reasons(result) == {"1": "low_confidence", "2": "low_confidence"}
    assert "50%" in result["excluded"][0]["detail"]


def test_a_minimum_of_zero_counts_everything():
    assert claim(supports(0.1), refutes(0.2), min_confidence=0)["verdict"] == "REFUTED"


def test_sums_that_differ_only_by_float_noise_are_a_tie():
    result = claim(supports(0.1), supports(0.2), refutes(0.3), min_confidence=0)

    assert (result["verdict"], result["confidence"]) == ("UNCERTAIN", 0.5)
    assert "tie" in result["flags"]


def test_a_small_real_difference_is_no_tie():
    assert claim(supports(0.800000001), refutes(0.8))["verdict"] == "SUPPORTED"


def test_a_tie_with_neutral_evidence_is_a_tie_but_no_conflict():
    result = claim(supports(), neutral(), strategy="majority_vote")

    assert (result["verdict"], result["flags"]) == ("UNCERTAIN", ["tie", "undecided"])


def test_no_weight_at_all_is_uncertain_and_no_tie():
    result = claim(supports(0), refutes(0), min_confidence=0)

    assert (result["verdict"], result["confidence"], result["counted"]) == ("UNCERTAIN", 0, 2)
    assert result["flags"] == ["low_confidence", "undecided"]


def test_a_conflict_starts_exactly_at_the_threshold():
    assert claim(*[supports(0.7)] * 7, *[refutes(0.7)] * 3)["has_conflict"]
    assert not claim(*[supports(0.7)] * 7, *[refutes(0.69)] * 3)["has_conflict"]
    assert claim(supports(), supports(), refutes(), conflict_threshold=1 / 3)["has_conflict"]


def test_confidence_threshold_counts_evidence_exactly_at_the_bar():
    result = claim(refutes(0.75), supports(0.74), supports(0.74), strategy="confidence_threshold")

    assert (result["verdict"], result["strategy"]) == ("REFUTED", "confidence_threshold")
    assert reasons(result) == {"1": "low_confidence", "2": "low_confidence"}
    assert "fallback_from" not in result


def test_confidence_threshold_says_when_it_falls_back():
    result = claim(supports(0.7), refutes(0.6), supports(0.4), strategy="confidence_threshold")

    assert (result["strategy"], result["fallback_from"]) == ("weighted_vote", "confidence_threshold")
    assert result["counted"] == 2
    assert "No evidence reached 75% confidence" in result["explanation"]


def test_strong_evidence_that_was_left_out_does_not_prevent_the_fallback():
    case = {"evidence": [refutes(0.99), supports(0.6)]}
    result = edited(case, {"strategy": "confidence_threshold"}, left_out={"0": "Satire."})

    assert (result["verdict"], result["strategy"]) == ("SUPPORTED", "weighted_vote")


def test_a_minimum_above_the_high_bar_still_holds():
    result = claim(supports(0.95), refutes(0.8), strategy="confidence_threshold", min_confidence=0.9)

    assert reasons(result) == {"1": "low_confidence"}


def test_decisive_evidence_leaves_neutral_evidence_out():
    result = claim(supports(0.9), refutes(0.6), neutral(1.0), neutral(0.2), strategy="decisive_evidence")

    assert (result["verdict"], result["confidence"], result["agreement"]) == ("SUPPORTED", 0.6, 0.5)
    assert reasons(result) == {"2": "neutral", "3": "low_confidence"}


def test_decisive_evidence_with_only_neutral_evidence_is_uncertain():
    result = claim(neutral(), neutral(), strategy="decisive_evidence")

    assert (result["verdict"], result["confidence"], result["counted"]) == ("UNCERTAIN", 0, 0)


@pytest.mark.parametrize("dissent", [refutes(), neutral()])
@pytest.mark.parametrize("agreeing", [1, 9])
def test_any_dissent_from_a_strict_consensus_is_a_conflict_and_no_tie(dissent, agreeing):
    result = claim(*[supports()] * agreeing, dissent, strategy="strict_consensus")

    assert (result["verdict"], result["confidence"]) == ("UNCERTAIN", 0)
    assert result["review_reasons"] == ["conflict", "low_confidence", "undecided"]


def test_a_consensus_of_neutral_evidence_is_uncertain_without_conflict():
    result = claim(neutral(0.8), neutral(0.6), strategy="strict_consensus")

    assert (result["verdict"], result["confidence"], result["flags"]) == ("UNCERTAIN", 0.7, ["undecided"])
