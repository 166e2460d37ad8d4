import pytest

from aggregation import AnalysisResult, Verdict, aggregate_results


def test_frames_combine_into_one_analysis():
    result = aggregate_results(
        [
            AnalysisResult(Verdict.AI_GENERATED, 0.9, "Hands.", ["warped hands"], ["check the source"]),
            AnalysisResult("fake", 0.9, "Light.", ["flicker", "warped hands"], ["check the source"]),
            AnalysisResult(Verdict.AUTHENTIC, 0.6, indicators="grain"),
        ]
    )

    assert result.verdict is Verdict.AI_GENERATED
    assert result.confidence == 0.8
    assert "3 frames: 2 AI_GENERATED, 1 AUTHENTIC, 0 UNCERTAIN" in result.reasoning
    assert result.indicators == ["warped hands", "flicker", "grain"]
    assert result.recommendations == ["check the source"]


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([], "Analysis results list cannot be empty"),
        ([{"verdict": "fake"}], "Result at index 0 is not an AnalysisResult"),
        ([AnalysisResult("fake", 90)], "Result at index 0 has invalid confidence: 90"),
        ([AnalysisResult("maybe", 0.9)], "Result at index 0 has invalid verdict: 'maybe'"),
    ],
)
def test_bad_frames_are_refused_by_position(results, message):
    with pytest.raises(ValueError, match=message):
        aggregate_results(results)
