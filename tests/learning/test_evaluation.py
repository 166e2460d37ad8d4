import json

import pytest
from pydantic import TypeAdapter

from aggregation import Policy
from aggregation.learning.evaluation import evaluate
from aggregation.learning.metrics import Mark, calibration_error, interval, reliability, review_curve
from aggregation.learning.report import Report
from tests.builders import claim, question
from tests.learning import worlds
from tests.learning.worlds import examples


def by_name(rows, field):
    return {row[field]: row for row in rows}


def test_the_figures_of_four_claims_are_those_worked_out_on_paper():
    said = [("entailment", "true"), ("entailment", "true"), ("entailment", "false"), ("neutral", "true")]
    cases = [claim(f"c{n}", label, label, gold=gold) for n, (label, gold) in enumerate(said)]

    report = evaluate(examples(cases), Policy())

    vote = by_name(report["strategies"], "strategy")["weighted_vote"]
    assert (vote["accuracy"], vote["macro_f1"]) == (0.5, pytest.approx(1 / 3, abs=1e-6))
    assert vote["confusion"]["SUPPORTED"] == {"SUPPORTED": 2, "REFUTED": 0, "UNCERTAIN": 1}
    assert vote["review"] == {"reviewed": 0.25, "error": pytest.approx(1 / 3, abs=1e-6)}
    assert (report["baseline"]["label"], report["baseline"]["accuracy"]) == ("SUPPORTED", 0.75)
    assert TypeAdapter(Report).validate_json(json.dumps(report)) == report


def test_intervals_match_the_published_exact_ones():
    assert interval(5, 10) == pytest.approx([0.1871, 0.8129], abs=1e-4)
    assert (interval(0, 10), interval(0, 0)) == (pytest.approx([0, 0.3085], abs=1e-4), [0, 1])


def test_calibration_uses_ten_bins_of_equal_size():
    marks = [Mark("", "", n % 2 == 0, 0.9 if n < 10 else 0.5) for n in range(20)]

    bins = reliability(marks)

    assert ([each["cases"] for each in bins], calibration_error(bins)) == ([2] * 10, 0.2)
    assert review_curve(marks) == [{"reviewed": 0, "error": 0.5}, {"reviewed": 0.5, "error": 0.5}]


def test_the_learned_strategy_is_never_tried_on_what_it_was_fitted_on():
    noise = [(f"coin{n}", 0.5) for n in range(30)]

    report = evaluate(examples(worlds.videos(100, skills=noise)), Policy())

    assert by_name(report["strategies"], "strategy")["learned"]["interval"][0] < 0.5


def test_each_source_is_scored_by_itself():
    sources = by_name(evaluate(examples(worlds.videos(300)), Policy())["sources"], "source")

    for name, skill in (("good", 0.95), ("coin", 0.5), ("liar", 0.3)):
        assert sources[name]["accuracy"] == pytest.approx(skill, abs=0.07)


def test_questions_show_outvoted_answers_and_what_more_candidates_add():
    cases = [
        question("won", 1, 1, 2, gold=1),
        question("lost", 1, 1, 2, gold=2),
        question("none", 1, 1, 1, gold=5),
    ]

    report = evaluate(examples(cases), Policy())

    assert report["outvoted"] == [
        {"id": "lost", "gold": "2", "gold_votes": 1, "verdict": "1", "verdict_votes": 2}
    ]
    assert report["by_candidates"][-1] == {
        "candidates": 3,
        "cases": 3,
        "accuracy": 0.333333,
        "interval": [0.008404, 0.905701],
        "best_of_n": None,
        "best_of_n_interval": None,
        "any_right": 0.666667,
        "any_right_interval": [0.094299, 0.991596],
    }
    assert report["strategies"][0]["confusion"]["no candidate is right"]["wrong"] == 1
    assert "best_of_n and weighted_vote could not run" in report["notes"][-1]
