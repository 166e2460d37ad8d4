"""The error budget on a desk, after it was certified."""

import csv
from datetime import timedelta
from io import BytesIO, StringIO

import pytest
from django.db.models import F

from tests.builders import make_person, make_project, store, url_of
from tests.learning import worlds
from tests.learning.desk import change, work
from tests.pages.reading import case_url, text_of
from verdicts.models import Role, Status
from verdicts.tasks import aggregate_pending
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.work.aggregating import decide_all

API = "/api/v1/projects/videos/"
PAGE = "/projects/videos/quality/"
BROKEN = [("good", 0.0), ("coin", 0.5), ("liar", 0.3)]


def learning(api):
    return api.get(API + "learning/").json()


def drift(project, count=30, **options):
    store(project, *worlds.videos(count, skills=BROKEN, **{"prefix": "drift"} | options), replace=True)
    work(project)


def clears(project, prefix):
    store(project, *worlds.without_gold(worlds.videos(10, prefix=prefix)))
    return project.cases.filter(external_id__startswith=prefix, status=Status.DECIDED).exists()


def test_replacing_the_judgments_of_stored_cases_raises_the_alarm(adopted, api):
    drift(adopted, 100, prefix="v")

    assert "Audits contradict it" in learning(api)["alarm"]
    assert not clears(adopted, "new")


def test_gold_that_comes_later_for_cases_from_before_the_model_raises_the_alarm(videos, api):
    wrong = list(worlds.videos(30, prefix="early", skills=BROKEN))
    change(videos, learning=True, audit_rate=0.0, gold_is_random=True, max_error=0.15)
    store(videos, *worlds.videos(200), *worlds.without_gold(wrong))
    work(videos)
    api.post(API + "learning/adopt/", {"proposal": learning(api)["proposal"]["id"]})
    work(videos)
    assert learning(api)["alarm"] is None

    store(videos, *wrong)
    work(videos)

    assert learning(api)["alarm"]


def test_sending_the_same_cases_or_aggregating_them_again_is_no_new_evidence(adopted, api, browser_as):
    store(adopted, *(case | {"metadata": {"run": 2}} for case in worlds.videos(200)), replace=True)
    api.post(API + "aggregate-again/")
    decide_all()
    work(adopted)

    assert "Since then" not in text_of(browser_as().get(PAGE))


def test_labels_that_came_between_the_fit_and_its_adoption_count_against_it(offered, videos, api):
    drift(videos, 15)
    api.post(API + "learning/adopt/", {"proposal": offered["id"]})
    work(videos)

    assert learning(api)["alarm"]


def test_a_model_from_before_the_alarm_cannot_start_the_clearing_again(adopted, api):
    store(adopted, *worlds.videos(100, seed=1, prefix="more"))
    work(adopted)
    first = api.get(API + "policy/").json()
    api.post(API + "learning/adopt/", {"proposal": learning(api)["proposal"]["id"]})
    store(adopted, *worlds.videos(150, seed=2, prefix="yet"))
    work(adopted)
    stale = learning(api)["proposal"]
    assert stale["budget"]["threshold"]

    drift(adopted)

    assert api.post(API + "learning/adopt/", {"proposal": stale["id"]}).status_code == 409
    for attempt in (lambda: api.post(API + "learning/roll-back/"), lambda: api.put(API + "policy/", first)):
        assert attempt().status_code == 200
        assert learning(api)["alarm"]
        assert not clears(adopted, f"after-{learning(api)['policy_version']}-")


def test_only_cases_judged_since_the_alarm_end_it(adopted, api):
    drift(adopted)
    work(adopted)
    too_soon = learning(api)["proposal"]
    assert too_soon["budget"]["labels"] == 0
    assert api.post(API + "learning/adopt/", {"proposal": too_soon["id"]}).json()["alarm"]

    store(adopted, *worlds.videos(300, seed=5, prefix="mended"))
    work(adopted)

    assert (
        api.post(API + "learning/adopt/", {"proposal": learning(api)["proposal"]["id"]}).json()["alarm"]
        is None
    )
    assert clears(adopted, "new")


def test_the_watch_counts_only_what_is_really_cleared(videos, api):
    change(
        videos,
        learning=True,
        audit_rate=0.0,
        gold_is_random=True,
        max_error=0.15,
        always_review=["thin_evidence"],
    )
    store(videos, *worlds.videos(200))
    work(videos)
    api.post(API + "learning/adopt/", {"proposal": learning(api)["proposal"]["id"]})

    store(videos, *worlds.videos(30, prefix="thin", skills=BROKEN[:1]))
    work(videos)

    assert learning(api)["alarm"] is None
    assert clears(videos, "new")


def test_a_flag_that_becomes_always_reviewed_withdraws_the_threshold_and_a_new_model_comes(adopted, api):
    change(adopted, always_review=["tie"])
    assert "which flags are always reviewed" in learning(api)["warning"]
    assert not clears(adopted, "new")

    work(adopted)

    assert learning(api)["proposal"]["budget"]["conditions"]["always_review"] == ["tie"]


def test_the_alarm_is_on_every_page_of_the_project_and_on_the_home_page(adopted, browser_as):
    drift(adopted)
    client, start = browser_as(adopted, Role.LEAD), "/projects/videos/"

    tabs = [start + tab for tab in ("", "cases/", "queue/", "quality/", "import/", "settings/")]
    for page in ("/", case_url(adopted.cases.first()), *tabs):
        assert "no longer cleared automatically" in text_of(client.get(page)), page


@pytest.mark.parametrize(("settings", "warns"), [({"learning": False}, True), ({"audit_rate": 0.1}, False)])
def test_a_budget_with_audits_off_is_warned_of(adopted, api, browser_as, settings, warns):
    change(adopted, **settings)

    assert bool(learning(api)["warning"]) == warns
    assert ("with audits off" in text_of(browser_as().get("/projects/videos/"))) == warns


def test_a_proposal_can_be_dismissed_twice_and_is_then_not_adopted(offered, videos, api):
    for _ in range(2):
        assert api.post(API + "learning/dismiss/", {"proposal": offered["id"]}).json()["proposal"] is None
    work(videos)

    assert learning(api)["proposal"] is None
    assert api.post(API + "learning/adopt/", {"proposal": offered["id"]}).status_code == 409


def test_a_proposal_says_how_many_reviewed_cases_it_would_reopen(offered, videos, api, browser_as):
    ana = make_person("ana")
    for case in videos.cases.order_by("pk")[:40]:
        review_case(case=case, by=ana, verdict=case.verdict)
    api.post(API + "learning/fit/")
    work(videos)
    proposal = learning(api)["proposal"]
    assert f"would reopen {proposal['reopens']} reviewed cases" in text_of(browser_as().get(PAGE))

    api.post(API + "learning/adopt/", {"proposal": proposal["id"]})
    api.post(API + "aggregate-again/")
    decide_all()

    assert videos.cases.filter(holds__has="reopened").count() == proposal["reopens"] > 0


def test_no_model_is_offered_from_a_handful_of_labels(videos, api):
    store(videos, *worlds.videos(8))
    api.post(API + "learning/fit/")
    work(videos)

    assert learning(api)["proposal"] is None
    assert "needs 20 labels" in learning(api)["too_few_labels"]


def test_a_roll_back_that_names_its_version_happens_once(adopted, api):
    store(adopted, *worlds.videos(100, seed=1, prefix="more"))
    work(adopted)
    to = api.post(API + "learning/adopt/", {"proposal": learning(api)["proposal"]["id"]}).json()[
        "roll_back_to"
    ]

    assert [api.post(f"{API}learning/roll-back/?to={to}").status_code for _ in range(2)] == [200, 409]


def test_quality_forgets_deleted_cases(videos, api):
    store(videos, *worlds.videos(2))
    for left in (2, 1, None):
        api.get(API + "quality/")
        work(videos)
        report = api.get(API + "quality/").json()["all_labels"]
        assert (report and report["cases"]) == left
        if left:
            assert "without analysts’ edits" in " ".join(report["notes"])
            api.delete(url_of(videos.cases.first()))


def test_the_quality_pages_accuracy_can_be_checked_from_an_export(adopted, api):
    api.post(API + "aggregate-again/")
    decide_all()
    api.get(API + "quality/")
    work(adopted)

    rows = csv.DictReader(StringIO(api.get(API + "export.csv").getvalue().decode("utf-8-sig")))
    marks = [
        row["verdict"] == row["gold"]
        for row in rows
        if row["is_random_label"] == row["is_held_out"] == "true"
    ]

    report = api.get(API + "quality/").json()["random"]
    [score] = (each for each in report["strategies"] if each["strategy"] == "learned")
    assert (len(marks), sum(marks) / len(marks)) == (
        report["cases"],
        pytest.approx(score["accuracy"], abs=1e-5),
    )


def test_the_watch_does_not_wait_for_a_busy_jobs_worker(adopted, api):
    work(adopted)
    store(adopted, *worlds.videos(30, prefix="drift", skills=BROKEN))
    adopted.jobs.filter(status="queued").update(due_at=F("due_at") - timedelta(seconds=5))

    aggregate_pending()

    assert learning(api)["alarm"]


def test_stored_cases_that_are_judged_anew_after_the_alarm_bring_a_new_model_by_themselves(adopted, api):
    drift(adopted, 100, prefix="v")
    work(adopted)

    store(adopted, *worlds.videos(200, seed=7), replace=True)
    work(adopted)

    assert learning(api)["proposal"]["budget"]["threshold"]


def test_the_alarm_outlasts_a_roll_back_until_the_budget_is_dropped(adopted, api, browser_as):
    drift(adopted)

    assert api.post(API + "learning/roll-back/").json()["alarm"]
    assert "Flags now clear cases" in text_of(browser_as().get("/projects/videos/cases/"))
    change(adopted, max_error=None)
    assert learning(api)["alarm"] is None


@pytest.mark.parametrize("is_rolled_back", [False, True])
def test_a_restore_keeps_the_alarm_and_lets_no_older_label_certify(adopted, api, is_rolled_back):
    drift(adopted, 15)
    if is_rolled_back:
        api.post(API + "learning/roll-back/")
    file, copy = BytesIO(api.get(API + "export.jsonl").getvalue()), make_project("copy", "video")
    file.name = "export.jsonl"

    api.post("/api/v1/projects/copy/imports/", {"file": file}, format="multipart")
    work(copy)
    work(copy)

    restored = api.get("/api/v1/projects/copy/learning/").json()
    assert restored["alarm"] == learning(api)["alarm"] is not None
    assert restored["proposal"]["budget"]["labels"] == 0


def test_a_smaller_budget_that_is_not_in_force_yet_is_warned_of(adopted, api):
    change(adopted, max_error=0.01, audit_rate=0.1)

    assert "earlier error budget of 15%" in learning(api)["warning"]
