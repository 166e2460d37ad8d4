import json
from math import exp
from pathlib import Path

import pytest

from aggregation import InvalidInput, Policy, aggregate
from aggregation.learning.evaluation import score_policy
from aggregation.learning.examples import is_held_out
from aggregation.learning.fitting import fit
from aggregation.learning.model import parse_model
from tests.learning import worlds
from tests.learning.worlds import examples


def learned(cases, **options):
    return Policy(strategy="learned", model=fit(examples(cases), Policy(), **options).model)


@pytest.mark.parametrize(
    ("world", "gain"),
    [(worlds.videos, 0.2), (worlds.claims, 0.5), (worlds.questions, -0.02), (worlds.items, 0.1)],
)
def test_on_new_cases_it_is_calibrated_and_beats_a_vote_that_is_misled(world, gain):
    unseen = examples(world(1000, seed=1))

    score, vote = score_policy(unseen, learned(world(400))), score_policy(unseen, Policy())

    assert score["accuracy"] > vote["accuracy"] + gain
    assert score["calibration_error"] < 0.05


def test_it_names_the_source_that_moved_the_verdict_against_the_majority():
    frames = [
        {"source": "good", "label": "fake"},
        *({"source": name, "label": "real"} for name in ("coin", "liar")),
    ]

    result = aggregate({"frames": frames}, learned(worlds.videos(300)))

    assert (result["verdict"], result["influences"][0]["source"]) == ("AI_GENERATED", "good")
    assert "overrules the majority" in result["explanation"]
    assert "from “good” favours AI_GENERATED" in result["explanation"]


def test_the_influences_add_up_to_the_odds():
    result = aggregate({"candidates": [{"answer": "1"}] * 3}, learned(worlds.questions(200)))

    odds = result["probability"] / (1 - result["probability"])
    assert exp(sum(each["effect"] for each in result["influences"])) == pytest.approx(odds, rel=1e-4)


def test_with_few_labels_it_follows_the_plain_vote():
    policy = learned(worlds.videos(3))

    for case in worlds.videos(50, seed=1):
        assert aggregate(case, policy)["verdict"] == aggregate(case)["verdict"]


def test_sources_that_it_has_never_met_are_given_a_plain_vote():
    skills = [("a", 0.9), ("b", 0.8), ("c", 0.7)]
    frames = [
        {"source": name, "label": label} for name, label in zip("xyz", ("fake", "real", "real"), strict=True)
    ]

    assert aggregate({"frames": frames}, learned(worlds.videos(300, skills=skills)))["verdict"] == "AUTHENTIC"


def test_a_useless_detector_does_not_sound_sure_when_the_others_drop_out():
    policy = learned(worlds.videos(200), hold_out=True)

    alone = aggregate({"frames": [{"source": "coin", "label": "real"}]}, policy)

    assert alone["probability"] < 0.75


def test_scattered_answers_are_probably_all_wrong():
    result = aggregate({"candidates": [{"answer": str(n)} for n in range(5)]}, learned(worlds.questions(400)))

    assert result["probability"] < 0.2
    assert "no candidate is right" in result["explanation"]


def test_the_number_of_frames_teaches_nothing():
    cases = list(worlds.videos(200, skills=[("coin", 0.5)]))
    for case in cases:
        case["frames"] *= 8 if case["gold"] == "AUTHENTIC" else 2
    policy = learned(cases)

    short, long = (aggregate({"frames": [{"source": "coin", "label": "real"}] * n}, policy) for n in (2, 8))

    assert short["probability"] == pytest.approx(long["probability"])


def test_the_order_of_the_labels_changes_nothing():
    cases = list(worlds.claims(100))

    assert learned(cases, max_error=0.2) == learned(cases[::-1], max_error=0.2)


def test_held_out_labels_never_reach_the_weights():
    cases = list(worlds.videos(200))
    flipped = [case | {"gold": "UNCERTAIN"} if is_held_out(case["id"]) else case for case in cases]

    honest, poisoned = learned(cases, max_error=0.2).model, learned(flipped, max_error=0.2).model

    assert honest.weighs_like(poisoned)
    assert (honest.budget.threshold is None, poisoned.budget.threshold is None) == (False, True)


def test_labels_that_are_not_random_certify_nothing():
    budget = fit(examples(worlds.questions(400), is_random=False), Policy(), max_error=0.1).model.budget

    assert (budget.threshold, budget.labels) == (None, 0)
    assert "Too few labels" in budget.reason


def test_a_budget_decides_review_in_place_of_the_flags_except_those_always_reviewed():
    policy = learned(worlds.videos(600), max_error=0.1)
    frames = [{"source": "good", "label": "fake"}, {"source": "liar", "label": "real"}]

    cleared = aggregate({"frames": frames}, policy)
    strict = Policy(always_review=["conflict"])
    certified = policy.budget.model_copy(update={"conditions": strict.clearing_conditions(policy.model.kind)})
    model = policy.model.model_copy(update={"budget": certified})
    kept = aggregate({"frames": frames}, strict.model_copy(update={"strategy": "learned", "model": model}))
    unsure = aggregate({"frames": [{"source": "coin", "label": "fake"}] * 2}, policy)

    assert (cleared["flags"], cleared["review_reasons"]) == (["conflict"], [])
    assert kept["review_reasons"] == ["conflict"]
    assert unsure["review_reasons"] == ["over_budget"]


def test_a_model_of_the_first_format_gives_the_results_that_it_always_gave():
    for stored in json.loads(Path(__file__).with_name("model-format-1.json").read_text()):
        result = aggregate(stored["case"], Policy(strategy="learned", model=parse_model(stored["model"])))

        assert result["verdict"] == stored["verdict"]
        assert result["probability"] == pytest.approx(stored["probability"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "this is not a model"),
        ({"format": 2}, "needs a newer release"),
        ({"format": 1, "kind": "claim", "labels": 1, "weights": {"luck": 1.0}}, "'luck' is not a weight"),
        ({"format": 1, "kind": "claim", "labels": 1, "weights": {"vote": "1"}}, "weights.vote"),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(data, message):
    with pytest.raises(InvalidInput, match=message):
        parse_model(data)
