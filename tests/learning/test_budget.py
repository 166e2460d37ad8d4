import json
from random import Random

import numpy as np
import pytest

from aggregation import Policy, aggregate
from aggregation.learning.alarm import contradiction
from aggregation.learning.budget import Outcome, certify
from aggregation.learning.evaluation import score_policy
from aggregation.learning.fitting import fit
from tests.learning import worlds


@pytest.mark.parametrize("overconfidence", [1, 2])
def test_the_budget_is_broken_in_no_more_than_about_one_run_in_ten(overconfidence):
    """Claimed doubt is uniform from 0 to 0.3, so the true error that a threshold lets through is known exactly."""
    chance, runs, broken, certified = np.random.default_rng(0), 400, 0, 0
    for _ in range(runs):
        doubts = chance.uniform(0, 0.3, 1500)
        right = chance.random(1500) > doubts * overconfidence
        threshold = certify(list(map(Outcome, 1 - doubts, right)), 0.05).threshold
        if threshold is not None:
            certified += 1
            broken += (1 - threshold) / 2 * overconfidence > 0.05

    assert broken <= runs * 0.125
    assert certified > runs * 0.4


def test_a_judge_that_is_just_over_the_budget_everywhere_seldom_passes():
    chance, runs = np.random.default_rng(1), 400
    outcomes = (map(Outcome, chance.uniform(0.9, 1, 600), chance.random(600) > 0.051) for _ in range(runs))

    assert sum(certify(list(each), 0.05).threshold is not None for each in outcomes) <= runs * 0.125


@pytest.mark.parametrize("always", [[], ["conflict"]])
def test_the_promise_holds_from_fitting_to_new_cases(always):
    unseen, errors = worlds.examples(worlds.questions(1500, seed=99)), []
    for seed in range(10):
        model = fit(
            worlds.examples(worlds.questions(300, seed=seed)), Policy(always_review=always), max_error=0.1
        ).model
        errors.append(
            score_policy(unseen, Policy(strategy="learned", model=model, always_review=always))["review"][
                "error"
            ]
        )

    assert None not in errors
    assert sum(error > 0.1 for error in errors) <= 1


def test_the_bound_is_exact():
    assert certify([Outcome(0.99, True)] * 44, 0.05).threshold is None

    budget = certify([Outcome(0.99, True)] * 45, 0.05)
    assert (budget.threshold, budget.bound) == (0.99, pytest.approx(1 - 0.1 ** (1 / 45), abs=1e-6))


def test_too_few_labels_say_how_many_more_would_help():
    budget = certify([Outcome(0.99, True)] * 20, 0.05)

    assert "takes 45 random labels" in budget.reason
    assert certify([Outcome(0.99, True)] * (20 + budget.labels_wanted), 0.05).threshold == 0.99


def test_weak_judges_are_not_told_to_bring_more_labels():
    budget = certify([Outcome(0.7, number % 10 < 7) for number in range(500)], 0.05)

    assert (budget.threshold, budget.labels_wanted) == (None, None)
    assert "too weak" in budget.reason


def test_a_lucky_few_at_the_top_do_not_make_weak_judges_worth_more_labels():
    budget = certify(
        [Outcome(0.99, True)] * 2 + [Outcome(0.9 - number / 100, number % 4 == 0) for number in range(28)],
        0.15,
    )

    assert (budget.labels_wanted, "too weak" in budget.reason) == (None, True)


def _two_worlds(count, seed):
    """Where the judges conflict, the good one has spoken and is right. Where they agree, one in eight is wrong."""
    chance = Random(seed)
    for number in range(count):
        truth, other = chance.sample(worlds.LABELS, 2)
        said = other if chance.random() < 0.125 else truth
        votes = {"good": truth, "a": other} if chance.random() < 0.7 else {"b": said, "c": said}
        frames = [{"source": source, "label": label} for source, label in votes.items()]
        yield {"id": f"{seed}-{number}", "gold": truth, "frames": frames}


def test_cases_that_are_always_reviewed_do_not_vouch_for_those_that_are_cleared():
    labels, policy = worlds.examples(_two_worlds(1500, 0)), Policy(always_review=["conflict"])

    assert fit(labels, Policy(), max_error=0.05).model.budget.cleared > 600
    assert fit(labels, policy, max_error=0.05).model.budget.threshold is None


@pytest.mark.parametrize(
    ("fitted", "used", "clears"),
    [
        ({}, {"second_review": True, "conflict_threshold": 0.1}, True),
        ({"always_review": ["tie"]}, {"always_review": ["tie"]}, True),
        ({}, {"always_review": ["conflict"]}, False),
        ({"always_review": ["tie"]}, {}, False),
        (
            {"always_review": ["thin_evidence"]},
            {"always_review": ["thin_evidence"], "min_judgments": 3},
            False,
        ),
        ({}, {"source_weights": {"coin": 2}}, False),
    ],
)
def test_a_model_file_clears_only_under_the_rule_that_was_certified(fitted, used, clears):
    model = fit(worlds.examples(worlds.videos(200)), Policy(**fitted), max_error=0.15).model
    policy = used | {"strategy": "learned", "model": json.loads(model.model_dump_json())}

    results = [aggregate(case, policy) for case in worlds.videos(20, seed=1)]

    assert any(not result["needs_review"] for result in results) == clears


def test_a_model_that_does_not_name_its_rule_clears_nothing_beside_flags_that_are_always_reviewed():
    model = fit(worlds.examples(worlds.videos(200)), Policy(), max_error=0.15).model.model_dump(mode="json")
    del model["budget"]["conditions"]

    assert Policy(strategy="learned", model=model).budget.threshold
    assert Policy(strategy="learned", model=model, always_review=["tie"]).budget.threshold is None


def test_at_exactly_the_budget_a_long_run_raises_the_alarm_in_at_most_one_in_twenty():
    chance, runs = np.random.default_rng(2), 120

    assert (
        sum(bool(contradiction(0.05, (chance.random(5_000) > 0.05).tolist())) for _ in range(runs))
        <= runs / 20
    )


@pytest.mark.parametrize(
    ("earlier", "rate", "audits"), [(0, 0.25, 100), (1_000_000, 0.25, 300), (1_000_000, 1, 10)]
)
def test_a_drift_is_found_however_long_the_good_past(earlier, rate, audits):
    chance = np.random.default_rng(3)
    runs = ([True] * 200 + (chance.random(audits) > rate).tolist() for _ in range(20))

    assert sum(bool(contradiction(0.05, run, earlier=earlier)) for run in runs) >= 19


def test_the_alarm_names_the_stretch_that_went_wrong():
    assert contradiction(0.05, [True] * 50 + [False, None, False] * 5 + [True] * 50) == (10, 10)
