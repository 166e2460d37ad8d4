import pytest

from aggregation import InvalidInput, aggregate


def supported(count, confidence=1.0, **policy):
    evidence = [{"label": "entailment", "confidence": confidence}] * count
    return aggregate({"evidence": evidence}, {"strategy": "bayesian", **policy})


def test_one_weak_passage_gives_a_wide_interval_and_no_certainty():
    result = supported(1, 0.51)

    assert (result["verdict"], result["probability"]) == ("SUPPORTED", None)
    assert result["confidence"] == pytest.approx(1.51 / 3.51)
    assert result["interval"] == pytest.approx([0.08, 0.83], abs=0.01)


def test_more_evidence_narrows_the_interval():
    low, high = supported(100)["interval"]

    assert 0.94 < low < 101 / 103 < high < 1


def test_the_prior_outweighs_a_little_evidence_and_yields_to_a_lot():
    assert [supported(count, prior={"refuted": 5})["verdict"] for count in (2, 8)] == ["REFUTED", "SUPPORTED"]


def test_a_question_keeps_room_for_answers_that_nobody_gave():
    assert aggregate({"candidates": [{"answer": "7"}]}, {"strategy": "bayesian"})["confidence"] < 0.7


def test_a_prior_for_an_unknown_verdict_is_refused():
    with pytest.raises(InvalidInput, match="prior: 'MAYBE' is not a verdict"):
        supported(1, prior={"MAYBE": 1})
