import pytest

from tests.aggregation.builders import fake, real, reasons, unsure, video


def test_the_majority_has_the_mean_confidence_of_all_frames_however_weak():
    result = video(real(0.9), real(0.8), fake(0.1))

    assert (result["verdict"], result["confidence"], result["counted"]) == ("AUTHENTIC", 0.6, 3)
    assert (result["strategy"], result["confidence_basis"]) == ("majority_vote", "mean_confidence")


def test_a_policy_can_filter_frames_by_confidence():
    assert reasons(video({"score": 0.07}, {"score": 0.6}, min_confidence=0.93)) == {"1": "low_confidence"}


def test_a_frame_with_an_error_never_votes_even_with_a_label():
    result = video(fake(), real(error="out of\nmemory"), {"error": "timeout"})

    assert (result["verdict"], result["counted"]) == ("AI_GENERATED", 1)
    assert reasons(result) == {"1": "detector_error", "2": "detector_error"}
    assert result["excluded"][0]["detail"] == "The detector failed: out of memory"


@pytest.mark.parametrize("strategy", ["majority_vote", "weighted_vote"])
@pytest.mark.parametrize(
    ("frames", "verdict"),
    [
        ([real(), fake()], "AI_GENERATED"),
        ([unsure(), real(), fake()], "AI_GENERATED"),
        ([unsure(), real()], "AUTHENTIC"),
    ],
)
def test_ties_go_to_generated_and_then_to_authentic(strategy, frames, verdict):
    result = video(*frames, strategy=strategy)

    assert result["verdict"] == verdict
    assert "tie" in result["flags"]


def test_no_weight_at_all_is_not_a_tie_for_generated():
    result = video(fake(0), real(0), strategy="weighted_vote")

    assert (result["verdict"], result["flags"]) == ("UNCERTAIN", ["low_confidence", "undecided"])


def test_one_positive_frame_wins_without_a_tie():
    result = video(real(0.9), fake(0.6), strategy="any_positive")

    assert (result["verdict"], result["confidence"], result["flags"]) == ("AI_GENERATED", 0.6, ["conflict"])


def test_without_a_positive_frame_the_majority_decides_with_its_own_mean():
    result = video(real(0.9), real(0.7), unsure(0.1), strategy="any_positive")

    assert (result["verdict"], result["confidence"]) == ("AUTHENTIC", 0.8)
    assert "tie" in video(unsure(), real(), strategy="any_positive")["flags"]


def test_unanimous_frames_give_their_mean_and_split_ones_give_no_tie():
    assert video(fake(0.9), fake(0.7), strategy="unanimous")["confidence"] == 0.8
    assert video(fake(), real(), strategy="unanimous")["flags"] == ["conflict", "low_confidence", "undecided"]
    assert not video(*[fake()] * 9, real(), strategy="unanimous")["has_conflict"]


def test_a_share_under_uncertain_below_gives_uncertain():
    frames = [fake(), fake(), fake(), real()]
    assert video(*frames, uncertain_below=0.75)["verdict"] == "AI_GENERATED"

    result = video(*frames, uncertain_below=0.8)
    assert (result["verdict"], result["flags"]) == ("UNCERTAIN", ["undecided", "synthetic_segment"])
    assert "share of 75%, under the 80%" in result["explanation"]


def test_indicators_and_recommendations_of_all_frames_merge_in_first_seen_order():
    result = video(
        real(indicators=["blur"], recommendations=["ask the uploader"]),
        {"error": "timeout", "recommendations": ["run it again", "ask the uploader"]},
        fake(indicators=["flicker", "blur"]),
    )

    assert result["indicators"] == ["blur", "flicker"]
    assert result["recommendations"] == ["ask the uploader", "run it again"]
