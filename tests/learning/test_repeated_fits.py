"""The plain vote's threshold, and the budget's promise over a whole series of fits."""

from random import Random

import pytest

from aggregation import Policy, aggregate
from aggregation.explanations.estimates import describe_budget
from aggregation.learning.allowance import RISK, Allowance
from aggregation.learning.budget import Outcome, certify
from aggregation.learning.fitting import fit
from aggregation.learning.model import parse_model
from aggregation.learning.softmax import Spreads
from benchmarks.refits import share_ever_certified
from tests.builders import store
from tests.learning import worlds
from tests.learning.desk import work
from verdicts.models import Project
from verdicts.usecases.learning.refitting import start_fit


def test_a_series_of_fits_seldom_certifies_judges_that_are_just_over_the_budget():
    """Were each fit tested at the whole risk, these series would fail."""
    series = {"runs": 40, "max_error": 0.4, "sizes": range(12, 53, 4)}

    assert share_ever_certified(error=0.402, **series) <= RISK
    assert share_ever_certified(error=0.04, **series | {"runs": 5}) == 1


def test_the_tests_of_a_series_never_take_more_than_the_whole_risk():
    chance, allowance, spent = Random(0), Allowance(), 0.0
    for _ in range(500):
        allowance = allowance.after_test(chance.randrange(5_000), 0.05)
        spent += allowance.risk

    assert allowance.risk > 0
    assert spent < RISK


def test_the_plain_vote_is_certified_on_labels_that_are_too_few_to_halve():
    alike = {"skills": (0.97,) * 5}
    model = fit(worlds.examples(worlds.items(70, **alike)), Policy(), max_error=0.05, spreads=Spreads()).model
    policy = Policy(strategy="learned", model=parse_model(model.model_dump(mode="json")))

    results = [(aggregate(case, policy), aggregate(case)) for case in worlds.items(100, seed=1, **alike)]

    assert (model.budget.labels, model.sources) == (70, {})
    assert all(learned["verdict"] == plain["verdict"] for learned, plain in results)
    assert sum(not learned["needs_review"] for learned, _ in results) > 90


def test_a_taught_model_wins_where_the_judges_differ():
    model = fit(worlds.examples(worlds.videos(300)), Policy(), max_error=0.15).model

    assert (model.calibration, model.budget.cleared > 100) == (None, True)


@pytest.mark.parametrize(("errors", "is_open"), [(2, False), (4, True)])
def test_the_labels_still_needed_are_a_range(errors, is_open):
    budget = certify([Outcome(1 - errors / 100, number >= errors) for number in range(100)], 0.05)
    least, most = budget.labels_wanted_range

    assert least < budget.labels_wanted < (most or 10**9)
    assert (most is None) == is_open
    assert f"{least:,}" in describe_budget(budget)


def test_a_desk_pays_for_each_new_test_and_not_for_a_repeated_one(videos, offered):
    def refitted():
        start_fit(project=videos, by=None)
        work(videos)
        [allowance] = Project.objects.get(pk=videos.pk).allowances.values()
        return Allowance(*allowance)

    first = refitted()
    store(videos, *worlds.videos(30, seed=1, prefix="later"))
    second = refitted()

    assert (first.tests, second.tests) == (1, 2)
    assert second.left == pytest.approx(RISK - first.risk - second.risk)
