"""`reviews_per_day`: the riskiest cases get the day's places, and the others are deferred in plain sight."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.builders import make_person, make_project, store, url_of
from tests.importing.files import exported, lines, run_import
from tests.learning import worlds
from tests.learning.desk import change, work
from tests.pages.reading import text_of
from tests.programs import in_threads
from tests.signing.desk import CASES, begin, review
from verdicts.models import Project, Status
from verdicts.usecases.projects.configuring import aggregate_again
from verdicts.usecases.projects.stats import project_stats
from verdicts.usecases.review.flags_and_assignments import assign_cases, flag_case
from verdicts.usecases.review.queue import lease_next
from verdicts.usecases.store.case_counts import recount
from verdicts.usecases.work import aggregating
from verdicts.usecases.work.aggregating import decide_all
from verdicts.usecases.work.capacity import share_out_places

API = "/api/v1/projects/videos/"


def doubtful(name, lead):
    """The smaller the lead, from 1 to 9, the riskier."""
    labels = ["AUTHENTIC"] * (25 + lead) + ["AI_GENERATED"] * 25
    return {"id": name, "frames": [{"label": label} for label in labels]}


def ids(project, status=Status.NEEDS_REVIEW):
    return set(project.cases.filter(status=status).values_list("external_id", flat=True))


def sweep():
    while share_out_places():
        pass


def decide(api, project, name):
    reply = api.post(url_of(project.cases.get(external_id=name)) + "reviews/", {"verdict": "AUTHENTIC"})
    assert reply.status_code < 300


@pytest.fixture
def full(videos):
    change(videos, reviews_per_day=2)
    sure = {"id": "sure", "frames": [{"label": "AUTHENTIC"}] * 3}
    store(videos, sure, *(doubtful(f"d{lead}", lead) for lead in (6, 5, 2, 4, 3)))
    return videos


def test_a_burst_gives_its_places_to_the_riskiest(full, api):
    stats = api.get(API + "stats/").json()

    assert (ids(full), ids(full, Status.DEFERRED)) == ({"d2", "d3"}, {"d4", "d5", "d6"})
    assert (stats["decided"], stats["needs_review"], stats["deferred"]) == (1, 2, 3)
    kept = project_stats(full)
    recount(full)
    assert project_stats(full) == kept


@pytest.mark.django_db(transaction=True)
def test_several_workers_share_out_the_places_once(videos, monkeypatch):
    monkeypatch.setattr(aggregating, "BATCH_CASES", 3)
    change(videos, reviews_per_day=4)
    store(
        videos,
        *(doubtful(f"d{lead}-{copy}", lead) for lead in range(9, 0, -1) for copy in "ab"),
        decide=False,
    )

    in_threads(lambda _: (decide_all(), sweep()), 3)

    assert ids(videos) == {"d1-a", "d1-b", "d2-a", "d2-b"}
    assert project_stats(videos).statuses["deferred"] == 14


def test_a_riskier_latecomer_takes_a_place_but_not_from_under_a_reviewer(full):
    first, second = make_person("ana", full), make_person("bo", full)
    assert lease_next(project=full, user=first).external_id == "d2"

    store(full, doubtful("late", 1))
    assert ids(full) == {"d2", "late"}

    lease_next(project=full, user=second)
    store(full, doubtful("later", 0))
    assert ids(full) == {"d2", "late"}


def test_reviews_use_up_the_day_and_the_next_day_has_new_places(full, api, monkeypatch):
    decide(api, full, "d2")
    decide(api, full, "d3")
    store(full, doubtful("late", 1))
    sweep()
    assert ids(full) == set()

    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert lease_next(project=full, user=make_person("ana", full)) is not None
    assert ids(full) == {"late", "d4"}


def test_what_people_ask_for_always_gets_in(full):
    ana = make_person("ana", full)
    for name in ("d6", "sure"):
        flag_case(case=full.cases.get(external_id=name), reason="Look", by=ana)
    assign_cases(project=full, cases=full.cases.filter(external_id="d5"), to=ana, by=ana)
    sweep()

    assert ids(full) == {"d5", "d6", "sure"}


def test_audits_take_places_first_in_order_of_arrival(full, api):
    change(full, learning=True, audit_rate=1.0)
    work(full)
    sweep()

    assert ids(full) == {"sure", "d6"}
    assert api.get(API + "learning/").json()["capacity"]["deferred_audits"] == 4


@pytest.mark.parametrize(("limit", "queued"), [(0, 0), (4, 4), (None, 5)])
def test_a_new_limit_applies_to_stored_cases(full, limit, queued):
    change(full, reviews_per_day=limit)
    sweep()
    assert len(ids(full)) == queued

    aggregate_again(project=full)
    decide_all()
    assert (len(ids(full)), len(ids(full, Status.DEFERRED))) == (queued, 5 - queued)


def test_a_deferred_case_that_is_replaced_or_decided_is_deferred_no_more(full, api):
    store(full, {"id": "d6", "frames": [{"label": "AUTHENTIC"}] * 3}, replace=True)
    decide(api, full, "d5")

    assert ids(full, Status.DECIDED) == {"sure", "d6"}
    assert ids(full, Status.REVIEWED) == {"d5"}


def test_a_restore_keeps_a_case_deferred_and_the_pages_say_so(full, browser_as):
    copy = make_project("copy", "video")
    change(copy, reviews_per_day=2)
    run_import(copy, lines(*exported(full)))
    browser, case = browser_as(), copy.cases.get(external_id="d6")

    assert (ids(copy), ids(copy, Status.DEFERRED)) == (ids(full), ids(full, Status.DEFERRED))
    assert "It is not cleared." in browser.get(f"/projects/copy/cases/{case.pk}/").text
    assert browser.get("/projects/copy/cases/?status=deferred").text.count("status-deferred") >= 3
    assert "3 cases did not fit" in browser.get("/projects/copy/quality/").text


def test_a_budget_clears_the_same_cases_and_the_rest_has_an_expected_error(videos, api):
    change(videos, gold_is_random=True, max_error=0.1, learning=True, audit_rate=0.0)
    store(videos, *worlds.videos(500, skills=(("a", 0.85), ("b", 0.8), ("c", 0.7))))
    work(videos)
    api.post(API + "learning/adopt/", {"proposal": api.get(API + "learning/").json()["proposal"]["id"]})
    videos = Project.objects.get(pk=videos.pk)
    aggregate_again(project=videos)
    decide_all()
    cleared = ids(videos, Status.DECIDED)

    change(videos, reviews_per_day=10)
    sweep()

    capacity = api.get(API + "learning/").json()["capacity"]
    rest = videos.cases.exclude(status=Status.NEEDS_REVIEW)
    assert ids(videos, Status.DECIDED) == cleared != set()
    assert (capacity["queued"], capacity["deferred"]) == (10, 490 - len(cleared))
    assert capacity["expected_error"] == pytest.approx(
        sum(1 - case.confidence for case in rest) / 490, abs=1e-5
    )
    assert capacity["deferred_error"] > capacity["expected_error"]


def test_the_home_page_counts_the_deferred_cases(full, browser_as):
    assert "3 deferred" in text_of(browser_as().get("/"))


def test_a_blind_check_keeps_to_the_days_places_and_says_so(full, browser_as):
    page = browser_as().post("/projects/videos/quality/check/", follow=True)

    assert (len(ids(full)), len(ids(full, Status.DEFERRED))) == (2, 4)
    assert "They count towards the 2 reviews a day" in text_of(page)


def test_no_audit_stays_deferred_in_a_signed_batch(items, one_seed):
    change(items, reviews_per_day=1, learning=True, audit_rate=0.5)
    store(items, *CASES[:60])
    sign_off = begin(items, ana := make_person("ana"), 0.4)
    review(items, ana)
    sweep()

    sign_off.refresh_from_db()
    audits = items.cases.filter(is_audited=True, review=None)
    assert (sign_off.state, ids(items, Status.DEFERRED)) == ("signed", set())
    assert {case.status for case in audits} == {Status.NEEDS_REVIEW}
