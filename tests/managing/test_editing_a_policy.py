import re

import pytest

from tests.builders import claim, store
from tests.pages.reading import text_of
from verdicts.models import Status, User
from verdicts.usecases.projects import policy_preview
from verdicts.usecases.projects.configuring import set_policy
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.edits import leave_out
from verdicts.usecases.review.flags_and_assignments import flag_case
from verdicts.usecases.work.aggregating import decide_all, settle_as_failed

EDITOR = "/projects/claims/settings/policy/"
SPLIT = ("entailment", "entailment", "contradiction")


@pytest.fixture
def admin(browser_as, claims):
    return browser_as()


def opened(client, address=EDITOR):
    """What a browser would send if nothing were touched."""
    form = client.get(address).context["form"]
    fields = (
        field
        for part in (form, *form.weights.forms, *form.ratings.forms, *form.costs.forms)
        for field in part
    )
    return {field.html_name: field.value() for field in fields if field.value() is not None} | {
        "then": "save"
    }


def test_saving_keeps_what_is_not_shown_and_lists_what_changed(admin, claims):
    set_policy(project=claims, settings={"min_segment_frames": 9, "source_weights": {"": 3, "a": 2}}, by=None)
    rating = {"rating-0-name": "Partly true", "rating-0-value": "UNCERTAIN"}
    response = admin.post(EDITOR, opened(admin) | rating | {"review_below": "0.7"}, follow=True)
    old, new = (claims.policies.get(version=version).settings for version in (2, 3))
    assert new == old | {"review_below": 0.7, "ratings": {"Partly true": "UNCERTAIN"}}
    assert "Review conflicts under 0.6 → 0.7" in text_of(response)


def test_costs_and_capacity_are_set_in_the_editor(admin, claims):
    cost = {"cost-0-name": "REFUTED", "cost-0-value": "10"}
    refused = admin.post(EDITOR, opened(admin) | cost | {"cost-0-value": "0"})
    admin.post(EDITOR, opened(admin) | cost | {"reviews_per_day": "40", "max_risk": "0.1"})
    admin.post(EDITOR, opened(admin))

    rules = claims.policies.latest("version").rules
    assert list(refused.context["form"].costs.forms[0].errors) == ["value"]
    assert (rules.error_costs, rules.reviews_per_day, rules.max_risk) == ({"REFUTED": 10}, 40, 0.1)
    assert claims.policies.count() == 2


def test_an_untouched_form_makes_no_version(admin, videos, questions):
    for project in (videos, questions):
        address = f"/projects/{project.slug}/settings/policy/"
        assert admin.post(address, opened(admin, address)).status_code == 302
        assert project.policies.count() == 1


def test_a_newer_version_is_never_overwritten(admin, claims):
    form = opened(admin) | {"review_below": "0.7"}
    set_policy(project=claims, settings={"min_evidence": 3}, by=None)
    assert "after you opened version 1" in text_of(admin.post(EDITOR, form))
    assert claims.policies.count() == 2


@pytest.mark.parametrize(("name", "value"), [("review_below", "2"), ("explanation_template", "{nope}")])
def test_a_bad_setting_is_refused_beside_its_field(admin, name, value):
    assert list(admin.post(EDITOR, opened(admin) | {name: value}).context["form"].errors) == [name]


def test_the_preview_is_what_aggregating_again_then_does(admin, claims):
    by = User.objects.get()
    store(claims, claim("plain", *SPLIT))
    review_case(case=store(claims, claim("reviewed", *SPLIT)), by=by, verdict="SUPPORTED")
    leave_out(case=store(claims, claim("edited", *SPLIT)), key="2", reason="Off topic", by=by)
    flag_case(case=store(claims, claim("flagged")), reason="Look", by=by)
    form = opened(admin) | {"strategy": "strict_consensus", "explanation_template": "So: {verdict}"}
    response = admin.post(f"{EDITOR}preview/", form)
    found = response.context["preview"]
    assert "So: UNCERTAIN" in text_of(response)
    assert (found.is_exact, found.changed, found.waiting_before, found.waiting_after) == (True, 1, 1, 3)
    assert [case.external_id for case in found.reopened] == ["reviewed"]

    assert "0 of 4 aggregated" in text_of(admin.post(EDITOR, form | {"then": "aggregate"}, follow=True))
    decide_all()
    assert claims.cases.filter(status=Status.NEEDS_REVIEW).count() == found.waiting_after
    assert list(claims.cases.filter(final_verdict="UNCERTAIN")) == found.verdicts["SUPPORTED", "UNCERTAIN"]


@pytest.mark.parametrize(("limit", "size"), [("MAX_CASES", 3), ("MAX_JUDGMENTS", 7)])
def test_a_big_project_is_previewed_on_a_stated_sample(admin, claims, monkeypatch, limit, size):
    monkeypatch.setattr(policy_preview, limit, size)
    store(claims, *(claim(f"c-{number}") for number in range(8)))
    assert "random sample of 3 of 8 cases" in text_of(admin.post(f"{EDITOR}preview/", opened(admin)))


def test_only_failed_cases_are_retried(admin, claims):
    store(claims, claim("a"))
    settle_as_failed(store(claims, claim("b"), decide=False), "It broke.")
    assert "Retry failed cases" not in admin.get("/projects/claims/cases/").text
    assert "Retry failed cases" in admin.get("/projects/claims/cases/?status=failed").text
    admin.post("/projects/claims/cases/retry/?status=failed")
    assert claims.cases.pending().get().external_id == "b"


def open_folds(response):
    return re.findall(r"<details open class=\"card\">\s*<summary>\s*<h2>(.*?)</h2>", response.text)


@pytest.mark.parametrize(
    ("wrong", "title"),
    [
        ({"min_confidence": "7"}, "Thresholds"),
        ({"due_hours": "soon"}, "The queue"),
        ({"audit_rate": ""}, "Learning"),
        ({"explanation_template": "{nothing}"}, "Explanation"),
        ({"weight-0-name": "a", "weight-0-value": "-1"}, "Source weights"),
        ({"cost-0-name": "REFUTED", "cost-0-value": "0"}, "What mistakes cost"),
        ({"rating-0-name": "Mostly"}, "Rating words"),
    ],
)
def test_only_the_folded_section_with_an_error_opens(admin, wrong, title):
    assert open_folds(admin.post(EDITOR, opened(admin) | wrong)) == [title]


def test_a_folded_section_says_what_is_set_in_it(admin, claims):
    assert "Set:" not in text_of(admin.get(EDITOR))
    set_policy(project=claims, settings={"half_life_days": 30, "source_weights": {"a": 2}}, by=None)
    page = admin.get(EDITOR)
    assert "Thresholds Set: Half-life in days" in text_of(page)
    assert "Source weights Set: 1 weight" in text_of(page)
    assert open_folds(page) == []
