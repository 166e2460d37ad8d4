import pytest

from tests.aggregation.builders import (
    claim,
    edited,
    fake,
    question,
    real,
    reasons,
    refutes,
    says,
    shares,
    supports,
    video,
)

TRUSTED = {"source_weights": {"a": 3}}


@pytest.mark.parametrize("strategy", ["majority_vote", "weighted_vote"])
@pytest.mark.parametrize(
    ("decide", "trusted", "other", "verdict"),
    [
        (claim, refutes(), supports(), "REFUTED"),
        (video, real(), fake(), "AUTHENTIC"),
        (question, says("1", 0.9), says("2", 0.9), "1"),
    ],
)
def test_a_source_weight_multiplies_votes_but_not_agreement(strategy, decide, trusted, other, verdict):
    result = decide(other, other, trusted | {"source": "a"}, strategy=strategy, **TRUSTED)

    assert (result["verdict"], shares(result)[verdict], result["agreement"]) == (
        verdict,
        0.6,
        pytest.approx(1 / 3),
    )
    assert "weighted by source" in result["explanation"]


def test_weights_do_not_touch_the_confidence_filter():
    result = claim(supports(0.4, source="a"), refutes(0.6, source="b"), source_weights={"a": 10, "b": 0.1})

    assert reasons(result) == {"0": "low_confidence"}


def test_weights_do_not_touch_mean_confidences():
    assert video(fake(1.0, source="a"), fake(0.5), **TRUSTED)["confidence"] == 0.75
    assert (
        claim(supports(1.0, source="a"), supports(0.5), strategy="strict_consensus", **TRUSTED)["confidence"]
        == 0.75
    )


def test_weights_do_not_touch_the_ranking_in_best_of_n():
    result = question(says("1", 0.5, source="a"), says("2", 0.6), strategy="best_of_n", **TRUSTED)

    assert (result["verdict"], result["confidence"]) == ("2", 0.6)


def test_an_unreadable_candidate_weighs_on_the_denominator_as_its_source_does():
    assert question(says("1"), {"text": "", "source": "a"}, **TRUSTED)["confidence"] == 0.25


def test_evidence_is_weighed_by_the_host_of_its_url():
    result = claim(supports(url="https://example.org/a"), refutes(), source_weights={"example.org": 0})

    assert result["verdict"] == "REFUTED"


@pytest.mark.parametrize("strategy", ["majority_vote", "weighted_vote"])
def test_evidence_loses_half_of_its_weight_per_half_life(strategy):
    evidence = [supports(published_at="2001-01-01"), refutes(published_at="2001-01-21")]
    result = claim(*evidence, strategy=strategy, half_life_days=10)

    assert (result["verdict"], result["confidence"]) == ("REFUTED", 0.8)
    assert "10-day half-life" in result["explanation"]
    assert "tie" in claim(*evidence, strategy=strategy)["flags"]


def test_undated_evidence_is_as_old_as_the_oldest_in_the_case():
    too_weak_to_count = supports(0.1, published_at="2001-01-01")
    result = claim(supports(), refutes(published_at="2001-01-21"), too_weak_to_count, half_life_days=10)

    assert shares(result)["SUPPORTED"] == 0.2


def test_a_date_that_an_analyst_left_out_ages_nothing():
    case = {"evidence": [supports(), refutes(published_at="2001-01-21"), supports(published_at="1901-01-01")]}

    assert edited(case, {"half_life_days": 10}, left_out={"2": "Misdated."})["confidence"] == 0.5


def test_a_half_life_changes_nothing_without_dates():
    assert claim(supports(), refutes(0.6), half_life_days=1) == claim(supports(), refutes(0.6))


def test_age_and_source_weights_multiply():
    old, new = supports(published_at="2001-01-01", source="a"), refutes(published_at="2001-01-11")

    assert claim(old, new, half_life_days=10, **TRUSTED)["confidence"] == 0.6


def test_evidence_far_older_than_a_weak_new_passage_still_decides():
    old, new = supports(published_at="1901-01-01"), refutes(0.1, published_at="2001-01-01")

    assert claim(old, new, half_life_days=0.001)["verdict"] == "SUPPORTED"
