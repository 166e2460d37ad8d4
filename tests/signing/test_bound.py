from itertools import combinations

import pytest

from aggregation.signing.bound import most_wrong
from aggregation.signing.progress import Finding, Progress, Role, Step, risk_of

RIGHT, WRONG, OPEN = (
    Step(Role.SAMPLE, finding, 0.6) for finding in (Finding.RIGHT, Finding.WRONG, Finding.OPEN)
)


def bound(steps, cases=1000, risk=0.1):
    return most_wrong(Progress(0.05, risk, cases, 0, steps, cases - len(steps)))


@pytest.mark.parametrize("errors", [2, 3, 5])
def test_over_every_order_the_bound_is_ever_too_low_with_at_most_its_risk(errors):
    cases, risk = 12, 0.3
    orders = list(combinations(range(cases), errors))
    misses = 0
    for places in orders:
        steps = [WRONG if turn in places else RIGHT for turn in range(cases)]
        misses += any(bound(steps[:seen], cases, risk) < steps[seen:].count(WRONG) for seen in range(cases))
    assert 0 < misses <= risk * len(orders)


def test_the_sample_ends_at_a_case_that_waits():
    assert bound([RIGHT] * 20 + [OPEN] + [RIGHT] * 100) == bound([RIGHT] * 20) > bound([RIGHT] * 120)


def test_doubtful_cases_are_no_sample():
    assert bound([Step(Role.DOUBTFUL, Finding.RIGHT)] * 200) == 800


@pytest.mark.parametrize("finding", [Finding.UNKNOWN, Finding.UNDECIDABLE])
def test_a_sampled_case_with_no_decision_is_no_better_than_a_wrong_one(finding):
    assert bound([WRONG._replace(finding=finding), *[RIGHT] * 100]) >= bound([WRONG, *[RIGHT] * 100])


def test_a_doubtful_case_that_is_passed_over_counts_as_wrong():
    waiting, done = (Step(Role.DOUBTFUL, finding) for finding in (Finding.OPEN, Finding.RIGHT))
    assert bound([waiting, *[RIGHT] * 100]) == bound([done, *[RIGHT] * 100]) + 1


def test_all_attempts_share_one_risk():
    assert sum(risk_of(0.9, earlier) for earlier in range(12)) == pytest.approx(0.1)
