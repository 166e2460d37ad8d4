import pytest

from tests.aggregation.builders import claim, fake, neutral, question, real, refutes, says, supports, video

STRICT = {"strategy": "strict_consensus"}


def test_a_claim_is_explained_by_its_verdict_confidence_and_counts():
    assert claim(supports(), supports(), refutes())["explanation"] == (
        "SUPPORTED with 66.7% confidence (its share of the weight), by weighted vote. "
        ""
        "Based on 3 evidence items: 2 supporting, 1 refuting, 0 neutral. "
        "WARNING: Conflicting evidence, with 66.7% supporting and 33.3% refuting."
    )


@pytest.mark.parametrize(
    ("evidence", "policy", "fragments"),
    [
        ([supports(), supports(), refutes(0.2)], {}, ["2 evidence", "1 was excluded due to low confidence"]),
        ([supports(0.1), refutes(0.2)], {}, ["UNCERTAIN", "2 were excluded due to low confidence"]),
        ([supports(0.95), supports(0.85), neutral(0.6)], {}, ["75%", "High confidence"]),
        ([supports(), refutes(0.8), neutral(0.8)], {}, ["Low confidence", "gather more evidence"]),
        ([supports(0.51)], {}, ["1 evidence item:", "High confidence, but thin evidence"]),
        ([supports(0.6)], STRICT, ["unanimously agree", "thin evidence"]),
        ([supports(), supports()], STRICT, ["unanimously agree", "High confidence"]),
        ([supports(), neutral()], STRICT, ["disagreement", "WARNING", "Conflicting evidence"]),
        ([supports(0.3)], STRICT, ["minimum confidence threshold", "Low confidence", "thin evidence"]),
        ([supports(), refutes()], {}, ["The supporting and refuting sides are tied"]),
        ([neutral(), neutral()], {}, ["High confidence that the evidence does not settle the claim"]),
        ([neutral()], {"strategy": "decisive_evidence"}, ["1 was excluded as neutral"]),
        ([supports(0)], {"min_confidence": 0}, ["no weight at all"]),
    ],
)
def test_the_fragments_that_callers_match_on_are_kept(evidence, policy, fragments):
    explanation = claim(*evidence, **policy)["explanation"]

    assert [fragment for fragment in fragments if fragment not in explanation] == []


@pytest.mark.parametrize("confidence", [0.5, 0.74])
def test_a_middling_result_raises_no_false_alarm(confidence):
    explanation = claim(supports(confidence), supports(confidence), **STRICT)["explanation"]

    for fragment in ("High confidence", "Low confidence", "WARNING", "excluded", "thin", "disagreement"):
        assert fragment not in explanation


def test_a_video_is_explained_by_its_frames():
    assert video(fake(), real(0.7), {"error": "timeout"})["explanation"] == (
        "AI_GENERATED with 80% confidence (the judges' mean), by majority vote. "
        ""
        "Based on 2 frames: 1 AI_GENERATED, 1 AUTHENTIC, 0 UNCERTAIN. "
        "Of 3 frames in all, 1 was excluded after a detector error. "
        "AI_GENERATED and AUTHENTIC are tied, and such a tie goes to AI_GENERATED. "
        "WARNING: Conflicting evidence, with 50% for generated and 50% for authentic. "
        "High confidence from the detectors."
    )


def test_a_question_is_explained_by_its_leading_answers():
    answers = [says(answer) for answer in "1112345"]

    assert question(*answers, {"text": ""})["explanation"] == (
        "The answer is “1” with 37.5% confidence (its share of the votes), by majority vote. "
        ""
        "Based on 7 candidates: 3 for “1”, 1 for “2”, 1 for “3” and 2 for 2 other answers. "
        "Of 8 candidates in all, 1 was excluded for giving no readable answer. "
        "Low confidence: gather more candidates before relying on this."
    )


def test_raw_rewards_and_failures_are_put_into_words():
    assert (
        "score, 3.5. The scores are raw rewards"
        in question(says("1", 3.5), strategy="best_of_n")["explanation"]
    )
    assert (
        "no candidate with an answer has a score" in question(says("1"), strategy="best_of_n")["explanation"]
    )
    assert "best of N (50%) failed" in question(says("1"), strategy="ensemble")["explanation"]


def test_a_long_answer_is_shortened_in_the_explanation_only():
    answer = "a very long answer " * 200 + "indeed"
    result = question(says(answer), says(answer))

    assert result["verdict"] == answer
    assert "…" in result["explanation"]
    assert len(result["explanation"]) < 300
