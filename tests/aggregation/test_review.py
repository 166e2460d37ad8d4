import pytest

from aggregation.flags import Flag
from tests.aggregation.builders import claim, fake, neutral, question, real, refutes, says, supports, video

RAISING = {
    "conflict": (claim, [supports(0.9), refutes(0.8)]),
    "tie": (video, [real(), {"label": "UNCERTAIN"}]),
    "low_confidence": (video, [real(0.4), real(0.4)]),
    "thin_evidence": (claim, [supports()]),
    "undecided": (claim, [neutral(), neutral()]),
    "synthetic_segment": (video, [fake()] * 3 + [real()] * 9),
    "guessed": (question, [{"text": "She is owed 18 dollars."}, {"text": "She owes 18 dollars."}]),
}


@pytest.mark.parametrize("flag", Flag)
def test_each_flag_sends_a_case_to_review_until_the_policy_switches_it_off(flag):
    decide, judgments = RAISING[flag]
    default = decide(*judgments)
    others = [other for other in Flag if other != flag]
    relaxed = decide(*judgments, review_flags=others, review_guesses=flag != Flag.GUESSED)

    assert (default["flags"], default["review_reasons"], default["needs_review"]) == ([flag], [flag], True)
    assert (relaxed["flags"], relaxed["review_reasons"], relaxed["needs_review"]) == ([flag], [], False)


def test_a_conflict_goes_to_review_only_under_review_below():
    evidence = [supports(0.7)] * 3 + [refutes(0.7)] * 2

    assert (claim(*evidence)["flags"], claim(*evidence)["needs_review"]) == (["conflict"], False)
    assert claim(*evidence, review_below=0.61)["review_reasons"] == ["conflict"]


def test_it_is_the_winners_share_and_not_the_confidence_that_clears_a_conflict():
    assert video(*[real(0.99)] * 3, *[fake(0.99)] * 2, real(0.99), fake(0.99))["review_reasons"] == [
        "conflict"
    ]
    assert video(real(), real(), fake(), strategy="any_positive")["review_reasons"] == ["conflict"]
    outvoted = question(says("1", 0.1), says("1", 0.1), says("2", 0.99), strategy="best_of_n")
    assert outvoted["review_reasons"] == ["conflict"]


def test_a_confidence_of_exactly_one_half_is_not_low():
    assert video(real(0.1), real(0.7), real(0.7))["flags"] == []
    assert video(real(0.1), real(0.7), real(0.69))["flags"] == ["low_confidence"]


def test_the_policy_says_how_many_judgments_are_thin():
    assert claim(supports(), supports(), min_judgments=3)["flags"] == ["thin_evidence"]
