import numpy as np
import pytest

from aggregation import Policy
from aggregation.learning.budget import certify, contradicts
from aggregation.learning.evaluation import score_policy
from aggregation.learning.fitting import fit
from aggregation.learning.model import Budget
from tests.learning import worlds


@pytest.mark.parametrize("overconfidence", [1, 2])
def test_the_budget_is_broken_in_no_more_than_about_one_run_in_ten(overconfidence):
    """Claimed doubt is uniform from 0 to 0.3, so the true error that a threshold lets through is known exactly."""
    chance, runs, broken, certified = np.random.default_rng(0), 400, 0, 0
    for _ in range(runs):
        doubts = chance.uniform(0, 0.3, 1500)
        right = chance.random(1500) > doubts * overconfidence
        threshold = certify(list(zip(1 - doubts, right, strict=True)), 0.05).threshold
        if threshold is not None:
            certified += 1
            broken += (1 - threshold) / 2 * overconfidence > 0.05

    assert broken <= runs * 0.125
    assert certified > runs * 0.4


def test_a_judge_that_is_just_over_the_budget_everywhere_seldom_passes():
    chance, runs = np.random.default_rng(1), 400
    outcomes = (
        zip(chance.uniform(0.9, 1, 600), chance.random(600) > 0.051, strict=True) for _ in range(runs)
    )

    assert sum(certify(list(each), 0.05).threshold is not None for each in outcomes) <= runs * 0.125


def test_the_promise_holds_from_fitting_to_new_cases():
    unseen, errors = worlds.examples(worlds.questions(1500, seed=99)), []
    for seed in range(10):
        model = fit(worlds.examples(worlds.questions(300, seed=seed)), Policy(), max_error=0.1).model
        errors.append(score_policy(unseen, Policy(strategy="learned", model=model))["review"]["error"])

    assert None not in errors
    assert sum(error > 0.1 for error in errors) <= 1


def test_the_bound_is_exact():
    assert certify([(0.99, True)] * 44, 0.05).threshold is None

    budget = certify([(0.99, True)] * 45, 0.05)
    assert (budget.threshold, budget.bound) == (0.99, pytest.approx(1 - 0.1 ** (1 / 45), abs=1e-6))


def test_too_few_labels_say_how_many_more_would_help():
    budget = certify([(0.99, True)] * 20, 0.05)

    assert "takes 45 held-out random labels" in budget.reason
    assert certify([(0.99, True)] * (20 + budget.labels_wanted), 0.05).threshold == 0.99


def test_weak_judges_are_not_told_to_bring_more_labels():
    budget = certify([(0.7, number % 10 < 7) for number in range(500)], 0.05)

    assert (budget.threshold, budget.labels_wanted) == (None, None)
    assert "too weak" in budget.reason


def test_a_lucky_few_at_the_top_do_not_make_weak_judges_worth_more_labels():
    budget = certify(
        [(0.99, True)] * 2 + [(0.9 - number / 100, number % 4 == 0) for number in range(28)], 0.15
    )

    assert (budget.labels_wanted, "too weak" in budget.reason) == (None, True)


@pytest.mark.parametrize(("rate", "least", "most"), [(0.05, 0, 0.1), (0.25, 0.95, 1)])
def test_audits_that_are_checked_after_every_error_raise_the_alarm_only_with_cause(rate, least, most):
    chance, budget, runs = np.random.default_rng(2), Budget(max_error=0.05, threshold=0.9), 100

    def alarmed():
        places = np.flatnonzero(chance.random(200) < rate) + 1
        return any(contradicts(budget, cleared=int(n), errors=k) for k, n in enumerate(places, 1))

    assert least <= sum(alarmed() for _ in range(runs)) / runs <= most
