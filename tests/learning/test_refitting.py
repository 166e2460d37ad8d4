from io import BytesIO

import pytest

from aggregation.engine import aggregate_case
from tests.builders import make_person, make_project, store
from tests.learning import worlds
from tests.learning.desk import change, work
from tests.pages.reading import case_url, text_of
from verdicts.models import JobKind, Role
from verdicts.usecases.learning.labels import count_labels
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.store.case_values import load_value

API = "/api/v1/projects/videos/"
PAGE = "/projects/videos/quality/"


def audit(project, cases):
    change(project, audit_rate=0.0)
    store(project, *worlds.without_gold(cases))
    reviewer = make_person(f"ana-{cases[0]['id']}")
    stored = project.cases.filter(external_id__in=[case["id"] for case in cases])
    stored.update(is_audited=True)
    for row, case in zip(stored.order_by("pk"), cases, strict=True):
        review_case(case=row, by=reviewer, verdict=case["gold"], note="Seen")
    work(project)


def test_a_model_is_fitted_when_enough_new_labels_have_come_and_not_before(videos):
    change(videos, learning=True, audit_rate=0.0)
    fits = []
    for count in (19, 20, 39, 40):
        store(videos, *worlds.videos(count))
        work(videos)
        fits.append(
            [job.outcome["labels"]["total"] for job in videos.jobs.filter(kind=JobKind.FIT).order_by("pk")]
        )

    assert fits == [[], [20], [20], [20, 40]]


def test_a_new_model_is_shown_beside_the_current_policy_and_changes_nothing_by_itself(offered, api):
    current, proposed = offered["comparison"]["current"], offered["comparison"]["proposed"]

    assert current["cases"] == proposed["cases"] == 200 - offered["labels"]
    assert proposed["accuracy"] > 0.85 > current["accuracy"]
    assert api.get(API + "policy/").json()["strategy"] == "majority_vote"


def test_adopting_and_rolling_back_are_new_versions_and_old_results_stay_reproducible(adopted, api):
    case = store(adopted, *worlds.videos(1, prefix="new"))

    back = api.post(API + "learning/roll-back/").json()

    stored = case.latest_result
    assert (stored.policy.version, back["policy_version"], back["budget"]) == (3, 4, None)
    assert stored.data["probability"] > 0.5
    assert aggregate_case(load_value(case), stored.policy.rules) == stored.data
    assert api.post(API + "learning/roll-back/").status_code == 409


def test_a_model_that_was_fitted_for_other_settings_cannot_be_adopted(offered, videos, api):
    change(videos, max_error=0.01)
    assert api.post(API + "learning/adopt/", {"proposal": offered["id"]}).status_code == 409

    work(videos)
    budget = api.get(API + "learning/").json()["proposal"]["budget"]
    assert (budget["max_error"], budget["threshold"]) == (0.01, None)


def test_counting_otherwise_withdraws_the_threshold(adopted):
    assert change(adopted, second_review=True).rules.budget.threshold
    assert change(adopted, source_weights={"good": 0}).rules.budget.threshold is None


def test_audits_that_contradict_the_budget_stop_the_clearing_and_warn(adopted, api, browser_as):
    audit(adopted, list(worlds.videos(30, seed=1, prefix="same")))
    assert api.get(API + "learning/").json()["alarm"] is None

    broken = [("good", 0.2), ("coin", 0.5), ("liar", 0.3)]
    audit(adopted, list(worlds.videos(30, seed=2, prefix="drifted", skills=broken)))

    assert "Audits contradict it" in api.get(API + "learning/").json()["alarm"]
    assert store(adopted, *worlds.videos(1, prefix="new")).review_reasons == ("over_budget",)
    assert "no longer cleared automatically" in text_of(browser_as().get("/projects/videos/"))
    # The labels from before the drift must not certify its successor: only the new case may.
    api.post(API + "learning/fit/")
    work(adopted)
    assert api.get(API + "learning/").json()["proposal"]["budget"]["labels"] == 1


def test_the_projects_accuracy_comes_from_random_labels_only(videos, api, browser_as):
    store(videos, *worlds.videos(12), *worlds.without_gold(worlds.videos(1, prefix="bare")))
    assert api.get(API + "quality/").json()["is_measuring"]
    work(videos)

    quality, client = api.get(API + "quality/").json(), browser_as(videos, Role.VIEWER)
    assert (quality["random"], quality["all_labels"]["cases"]) == (None, 12)
    assert "Nobody knows yet how many" in text_of(client.get(PAGE))
    assert "This is not the project’s accuracy" in text_of(client.get(PAGE + "?labels=all"))


def test_a_lead_adopts_on_the_page_and_the_case_says_what_moved_it(offered, videos, browser_as):
    client = browser_as(videos, Role.LEAD)
    assert "A new model" in text_of(client.get(PAGE))

    reply = client.post(PAGE + "adopt/", {"proposal": offered["id"], "aggregate": ""}, follow=True)
    assert "200 cases will be aggregated again" in text_of(reply)
    case = store(videos, *worlds.videos(1))
    work(videos)

    assert "What moved the verdict good +" in text_of(client.get(case_url(case)))
    page = text_of(client.get(PAGE))
    assert all(part in page for part in ("held-out half", "Reliability", "Budget of 15.0%", "Roll back"))


def test_an_export_keeps_learned_results_and_audits(adopted, api):
    change(adopted, audit_rate=1.0)
    case = store(adopted, *worlds.without_gold(worlds.videos(1, prefix="new", skills=[("coin", 1)])))
    review_case(case=case, by=make_person("ana"), verdict="AUTHENTIC")
    exported = BytesIO(api.get(API + "export.jsonl?id=new0").getvalue())
    exported.name, copy = "export.jsonl", make_project("copy", "video")

    api.post("/api/v1/projects/copy/imports/", {"file": exported}, format="multipart")
    work(copy)

    assert copy.cases.get().latest_result.data == case.latest_result.data
    assert (case.doubts, count_labels(copy).random) == (("over_budget",), 1)


def test_there_is_nothing_to_fit_without_labels(videos, api):
    assert "nothing to learn from" in api.post(API + "learning/fit/").json()["detail"]


def test_random_gold_that_contradicts_the_budget_stops_the_clearing(adopted, api):
    store(adopted, *worlds.videos(30, prefix="drift", skills=[("good", 0.1), ("coin", 0.5), ("liar", 0.3)]))

    work(adopted)

    assert "sampled cases that it cleared were wrong" in api.get(API + "learning/").json()["alarm"]


def test_taking_back_the_declaration_withdraws_the_threshold_and_audits_the_gold(adopted):
    change(adopted, audit_rate=0.5)
    work(adopted)
    assert not adopted.cases.filter(is_audited=True).exists()

    change(adopted, gold_is_random=False)
    work(adopted)

    assert (adopted.policy.rules.budget.threshold, adopted.cases.filter(is_audited=True).exists()) == (
        None,
        True,
    )


@pytest.mark.parametrize("changes", [{"strategy": "majority_vote"}, {}])
def test_the_page_says_when_a_budget_is_named_but_not_kept(adopted, browser_as, changes):
    change(adopted, **changes)

    assert ("is not in force" in text_of(browser_as().get(PAGE))) == bool(changes)


def test_a_budget_that_clears_nothing_says_that_earlier_results_stay_cleared(videos, api):
    change(videos, learning=True, gold_is_random=True, max_error=0.01, audit_rate=0.0)
    store(videos, *worlds.videos(60))
    work(videos)

    api.post(API + "learning/adopt/", {"proposal": api.get(API + "learning/").json()["proposal"]["id"]})

    assert videos.cases.filter(status="decided").exists()
    assert "stays cleared until it is aggregated again" in api.get(API + "learning/").json()["warning"]
