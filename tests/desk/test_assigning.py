"""An assignment never leaves a case where nobody is offered it, or nobody can take it back."""

import pytest

from tests.builders import claim, make_person, make_project, store
from tests.desk.test_second_review import exported, fresh, restore
from tests.learning.desk import change
from verdicts.models import Role
from verdicts.usecases.people.members import deactivate, remove_member
from verdicts.usecases.projects.stats import project_stats
from verdicts.usecases.review.bulk_actions import assign_many
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.queue import escalate_case, lease_next, skip_case


@pytest.fixture
def people(claims):
    return make_person("ana", claims), make_person("bo", claims), make_person("lead")


def assign(project, to, by):
    return assign_many(project=project, cases=project.cases.all(), to=to, by=by)


def test_a_case_is_not_assigned_to_its_first_reviewer(claims, people):
    ana, bo, lead = people
    change(claims, second_review=True)
    case = review_case(case=store(claims, claim()), by=ana, verdict="SUPPORTED")

    assert assign(claims, ana, lead) == (0, 1)
    assert lease_next(project=claims, user=bo) == case


def test_a_case_for_a_lead_is_not_assigned_to_an_analyst_and_the_page_says_so(claims, people, browser_as):
    ana, bo, _ = people
    case = escalate_case(case=store(claims, claim()), reason="Hard.", by=bo)

    page = browser_as(username="admin").post(
        "/projects/claims/cases/assign/", {"case": case.pk, "assignee": ana.pk}, follow=True
    )

    assert "Not assigned: 1 case" in page.text
    assert fresh(case).assignee is None


@pytest.mark.parametrize("way", ["skipped", "removed", "deactivated"])
def test_a_case_that_its_assignee_leaves_is_handed_back_and_can_be_unassigned(claims, people, way):
    ana, bo, lead = people
    case = store(claims, claim())
    assign(claims, ana, lead)

    {
        "skipped": lambda: skip_case(case=case, by=ana),
        "removed": lambda: remove_member(project=claims, user=ana, by=lead),
        "deactivated": lambda: deactivate(user=ana, by=lead),
    }[way]()

    assert lease_next(project=claims, user=bo).review_reasons == ("handed_back",)
    assert (project_stats(claims).flags["assigned"], project_stats(claims).flags["handed_back"]) == (0, 1)
    assert (assign(claims, None, lead).changed, fresh(case).status) == (1, "decided")


@pytest.mark.parametrize("is_a_member", [True, False])
def test_a_restore_assigns_to_the_member_of_that_name_or_hands_back(claims, people, api, is_a_member):
    ana, _, lead = people
    store(claims, claim())
    assign(claims, ana, lead)
    copy = make_project("copy", "claim")
    if is_a_member:
        copy.memberships.create(user=ana, role=Role.ANALYST)

    case = restore(api, exported(api, claims), copy)

    assert (case.assignee, case.holds) == ((ana, ("assigned",)) if is_a_member else (None, ("handed_back",)))
