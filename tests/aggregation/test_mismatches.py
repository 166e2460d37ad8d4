import pytest

from aggregation import aggregate

CAUTION = "the label contradicts the scores"


@pytest.mark.parametrize(
    ("case", "is_mismatched"),
    [
        ({"frames": [{"label": "fake", "score": 0.04}]}, True),
        ({"frames": [{"label": "real", "score": 0.93, "confidence": 0.9}]}, True),
        ({"frames": [{"label": "real", "score": 0.5}, {"label": "unsure", "score": 0.9}]}, False),
        ({"frames": [{"score": 0.5}, {"score": 0.1}, {"label": "fake"}]}, False),
        ({"evidence": [{"label": "supports", "scores": {"entailment": 0.1, "contradiction": 0.9}}]}, True),
        ({"evidence": [{"label": "supports", "scores": {"contradiction": 0.6}}]}, True),
        ({"evidence": [{"label": "supports", "scores": {"contradiction": 0.3}}]}, False),
        ({"evidence": [{"scores": {"entailment": 0.5, "contradiction": 0.5}}]}, False),
    ],
)
def test_a_result_says_when_a_label_contradicts_its_scores(case, is_mismatched):
    result = aggregate(case)
    assert (CAUTION in result["explanation"]) is is_mismatched
    assert result.get("mismatched") == (["0"] if is_mismatched else None)
