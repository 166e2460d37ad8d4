import pytest

from tests.builders import claim, store, video
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.work import aggregating, project_turns
from verdicts.usecases.work.aggregating import decide_batch


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(aggregating, "BATCH_CASES", 2)
    monkeypatch.setattr(project_turns, "_last_turn", {})


def pending(project):
    return set(project.cases.pending().values_list("external_id", flat=True))


def test_a_new_case_goes_before_those_that_are_aggregated_again_in_any_project(claims, videos):
    store(claims, *(claim(f"old{n}") for n in range(20)))
    aggregate_again(project=claims)
    decide_batch()
    store(claims, claim("new"), decide=False)
    store(videos, video("new"), decide=False)

    assert (decide_batch(), decide_batch()) == (1, 1)
    assert ("new" in pending(claims), pending(videos)) == (False, set())


def test_aggregating_again_does_not_push_back_a_case_that_was_already_pending(claims):
    store(claims, *(claim(f"old{n}") for n in range(6)))
    store(claims, claim("new"), decide=False)

    aggregate_again(project=claims)
    decide_batch()

    assert "new" not in pending(claims)


def test_two_busy_projects_take_turns(claims, videos):
    store(claims, *(claim(n) for n in range(20)), decide=False)
    store(videos, *(video(n) for n in range(20)), decide=False)

    for _ in range(6):
        decide_batch()

    assert (len(pending(claims)), len(pending(videos))) == (14, 14)


def test_a_flood_of_new_cases_does_not_starve_another_projects_rerun(claims, videos):
    store(claims, claim())
    aggregate_again(project=claims)
    store(videos, *(video(n) for n in range(40)), decide=False)

    for _ in range(7):
        decide_batch()

    assert (pending(claims), bool(pending(videos))) == (set(), True)
