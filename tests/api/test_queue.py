from datetime import timedelta

import pytest
from django.utils import timezone

from tests.builders import claim, store
from tests.programs import in_threads
from verdicts.models import Case, Review, Role, User
from verdicts.usecases.review.flags_and_assignments import assign_cases
from verdicts.usecases.review.queue import LEASE

QUEUE = "/api/v1/projects/claims/queue/"


def split(id, supporting):
    return claim(
        id,
        evidence=[{"label": "supports", "confidence": supporting}, {"label": "refutes", "confidence": 0.7}],
    )


def next_case(api):
    leased = api.post(f"{QUEUE}next/")
    return leased.json() if leased.status_code == 200 else None


def confirm(api, case):
    assert api.post(f"{case['url']}reviews/", {"verdict": case["result"]["verdict"]}).status_code == 201


def drain(api):
    ids = []
    while case := next_case(api):
        ids.append(case["id"])
        confirm(api, case)
    return ids


def obstacles(api):
    return {name: count for name, count in api.get(QUEUE).json().items() if count}


@pytest.fixture
def one(api_as, claims):
    return api_as(claims, Role.ANALYST, "one")


@pytest.fixture
def other(api_as, claims):
    return api_as(claims, Role.ANALYST, "other")


@pytest.fixture
def later(monkeypatch):
    now = timezone.now
    return lambda by: monkeypatch.setattr(timezone, "now", lambda: now() + by)


def test_flags_come_first_then_the_most_doubtful(one, claims):
    clear = store(claims, split("wide", 0.99), split("narrow", 0.71), claim("never"), claim("flagged"))
    one.post(f"/api/v1/projects/claims/cases/{clear.pk}/flag/", {"reason": "Check"})
    assert drain(one) == ["flagged", "narrow", "wide"]
    assert obstacles(one) == {}


def test_a_case_that_has_waited_a_day_goes_before_any_newcomer(one, claims, later):
    store(claims, split("old", 0.99))
    later(timedelta(days=1))
    store(claims, split("tied", 0.7))
    assert drain(one) == ["old", "tied"]


def test_a_held_case_comes_back_to_its_holder_and_to_nobody_else(one, other, claims):
    store(claims, split("only", 0.8))
    case = next_case(one)
    assert (next_case(one)["id"], case["lease"]["by"]) == ("only", "one")
    assert (next_case(other), obstacles(other)) == (None, {"held_by_others": 1})
    for route, body in {
        "reviews": {"verdict": "SUPPORTED"},
        "lease": {},
        "skip": {},
        "escalate": {"reason": "x"},
    }.items():
        refused = other.post(f"{case['url']}{route}/", body)
        assert (refused.status_code, "one is reviewing" in refused.json()["detail"]) == (409, True)


def test_a_lease_runs_out_unless_it_is_renewed(one, other, claims, later):
    store(claims, split("only", 0.8))
    url = next_case(one)["url"]
    later(LEASE * 0.9)
    one.post(f"{url}lease/")
    later(LEASE * 1.5)
    assert next_case(other) is None
    later(LEASE * 2)
    assert next_case(other)["id"] == "only"


def test_only_its_holder_can_release_a_lease(one, other, claims):
    store(claims, split("only", 0.8))
    url = next_case(one)["url"]
    other.delete(f"{url}lease/")
    assert next_case(other) is None
    one.delete(f"{url}lease/")
    assert next_case(other)["id"] == "only"


def test_a_skipped_case_goes_to_others_and_not_back(one, other, claims):
    store(claims, split("only", 0.8))
    one.post(f"{next_case(one)['url']}skip/")
    assert (next_case(one), obstacles(one)) == (None, {"skipped": 1})
    assert drain(other) == ["only"]


def test_an_escalated_case_is_for_a_lead_alone(one, other, api, claims):
    store(claims, split("only", 0.8))
    url = next_case(one)["url"]
    one.post(f"{url}escalate/", {"reason": "Legal risk"})
    assert (next_case(other), obstacles(other)) == (None, {"for_a_lead": 1})
    assert other.post(f"{url}reviews/", {"verdict": "SUPPORTED"}).status_code == 403
    assert drain(api) == ["only"]
    assert other.post(f"{url}reviews/", {"verdict": "REFUTED", "note": "No"}).status_code == 403


def test_an_assigned_case_is_its_assignees_first_and_nobody_elses(one, other, claims):
    store(claims, split("doubtful", 0.71), claim("clear"))
    assignee = User.objects.get(key_name="one")
    assign_cases(project=claims, cases=Case.objects.filter(external_id="clear"), to=assignee, by=assignee)
    assert obstacles(other) == {"available": 1, "assigned_to_others": 1}
    assert drain(one) == ["clear", "doubtful"]


def test_a_case_leaves_the_queue_while_it_is_aggregated_again(one, api, claims):
    store(claims, split("only", 0.8))
    api.post("/api/v1/projects/claims/aggregate-again/")
    assert (next_case(one), obstacles(one)) == (None, {"pending": 1})


@pytest.mark.django_db(transaction=True)
def test_eight_reviewers_at_once_drain_200_cases_with_none_given_twice(api_as, claims):
    store(claims, *(split(number, 0.8) for number in range(200)))
    reviewers = [api_as(claims, Role.ANALYST, f"reviewer {number}") for number in range(8)]
    given = [id for ids in in_threads(lambda number: drain(reviewers[number]), 8) for id in ids]
    assert (len(given), len(set(given)), Review.objects.count()) == (200, 200, 200)
    assert Review.objects.values("by").distinct().count() > 1
