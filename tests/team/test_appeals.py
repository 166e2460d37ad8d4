import pytest
from django.core.exceptions import PermissionDenied

from tests.builders import claim, make_person, store, url_of
from tests.learning.desk import change
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import doubtful, press
from tests.team.steps import browser_of, copy_of, rule
from verdicts.models import Role
from verdicts.usecases.review.appeals import appeal_case, withdraw_appeal
from verdicts.usecases.review.flags_and_assignments import assign_cases, flag_case
from verdicts.usecases.review.queue import escalate_case, lease_next, queue_state, renew_lease

WHY = "The poster has sent the original."


@pytest.fixture
def appealed(claims, ana, lea):
    return appeal_case(case=rule(store(claims, doubtful()), ana), reason=WHY, by=lea)


def test_an_appeal_goes_to_someone_who_has_not_decided_the_case(claims, api_as):
    first, second = (api_as(claims, Role.ANALYST, name) for name in ("first", "second"))
    url, queue = url_of(store(claims, doubtful())), "/api/v1/projects/claims/queue/"
    first.post(url + "reviews/", {"verdict": "REFUTED", "note": "Fake."})

    reply = first.post(url + "appeal/", {"reason": WHY}).json()

    assert (reply["status"], reply["review_reasons"], reply["final_verdict"]) == (
        "needs_review",
        ["appealed"],
        "REFUTED",
    )
    assert first.post(queue + "next/").status_code == 204
    assert first.get(queue).json()["appealed_against_you"] == 1
    assert first.post(url + "reviews/", {"verdict": "REFUTED", "note": "Fake."}).status_code == 403
    assert first.post(url + "lease/").status_code == 403
    assert second.post(queue + "next/").json()["url"].endswith(url)
    assert second.post(url + "reviews/", {"verdict": "SUPPORTED"}).json()["status"] == "reviewed"
    assert [each["note"] for each in first.get(url).json()["history"] if each["kind"] == "appealed"] == [WHY]


def test_a_cleared_case_can_be_appealed_and_one_that_waits_cannot(claims, api):
    waiting, cleared = store(claims, doubtful("a")), store(claims, claim("b"))
    assert api.post(url_of(waiting) + "appeal/", {"reason": WHY}).status_code == 409
    assert api.post(url_of(cleared) + "appeal/", {"reason": " "}).status_code == 400
    for _ in range(2):
        assert api.post(url_of(cleared) + "appeal/", {"reason": WHY}).status_code == 200
    assert cleared.events.filter(kind="appealed").count() == 1
    assert api.post("/api/v1/projects/claims/queue/next/").json()["id"] == "b"


def test_the_first_reviewer_cannot_undo_the_appeals_outcome(appealed, claims, ana, bo):
    case = rule(appealed, bo, "SUPPORTED")
    with pytest.raises(PermissionDenied):
        rule(case, ana, note="No, really.")
    flag_case(case=case, reason="Again.", by=ana)
    assert lease_next(project=claims, user=ana) is None
    assert rule(case, bo, "UNCERTAIN").final_verdict == "UNCERTAIN"


def test_a_second_appeal_needs_a_third_person(appealed, claims, bo, lea):
    case = appeal_case(case=rule(appealed, bo), reason=WHY, by=lea)
    assert lease_next(project=claims, user=bo) is None
    assert lease_next(project=claims, user=lea) == case


def test_it_is_taken_from_its_decider_and_cannot_be_assigned_back(claims, ana, bo, lea):
    case = rule(store(claims, doubtful()), ana)
    assign_cases(project=claims, cases=claims.cases.all(), to=ana, by=lea)
    renew_lease(case=case, user=ana)
    appeal_case(case=case, reason=WHY, by=lea)
    assert assign_cases(project=claims, cases=claims.cases.all(), to=ana, by=lea).passed_over == 1
    assert lease_next(project=claims, user=bo) == case


def test_a_lead_does_not_hear_the_appeal_against_their_own_ruling(claims, ana, bo, lea):
    case = rule(escalate_case(case=store(claims, doubtful()), reason="Hard.", by=ana), lea)
    case = rule(appeal_case(case=case, reason=WHY, by=ana), bo, "SUPPORTED")
    assert (case.final_verdict, lease_next(project=claims, user=lea)) == ("REFUTED", None)
    assert rule(case, make_person("max", claims, Role.LEAD), "SUPPORTED").status == "reviewed"


def test_under_second_review_an_appeal_needs_two_new_people(appealed, claims, bo, lea):
    change(claims, second_review=True)
    case = rule(claims.cases.get(), bo, "SUPPORTED")
    assert (case.status, case.final_verdict) == ("needs_review", "REFUTED")
    assert rule(case, lea, "SUPPORTED").final_verdict == "SUPPORTED"


def test_an_appeal_outlasts_an_export(appealed, claims, ana, bo):
    copy = copy_of(claims)
    assert queue_state(project=copy, user=ana).appealed_against_you == 1
    assert lease_next(project=copy, user=bo).holds == ("appealed",)


def test_the_page_appeals_and_a_lead_can_withdraw(claims, ana, lea):
    case = rule(store(claims, doubtful()), ana)
    page = text_of(press(browser_of(ana).get(case_url(case)), "appeal-case", note=WHY))
    assert f"Appealed by ana {WHY}" in page
    assert ("only someone else can decide it" in page, "Withdraw appeal" in page) == (True, False)

    page = press(browser_of(lea).get(case_url(case)), "withdraw-appeal", note="A slip.")

    assert (page.context["case"].status, "Appeal withdrawn by lea" in text_of(page)) == ("reviewed", True)
    assert rule(copy_of(claims).cases.get(), ana, "UNCERTAIN").final_verdict == "UNCERTAIN"


def test_a_lead_closes_an_appeal_against_their_own_decision_only_if_no_colleague_is_left(claims, ana, lea):
    case = appeal_case(case=rule(store(claims, doubtful()), lea), reason=WHY, by=ana)
    with pytest.raises(PermissionDenied, match="a colleague can still decide it"):
        withdraw_appeal(case=case, reason="I was right.", by=lea)
    claims.memberships.filter(user=ana).delete()
    assert withdraw_appeal(case=case, reason="Nobody is left.", by=lea).status == "reviewed"


def test_a_lead_takes_back_an_appeal_that_they_made_themselves(claims, ana, lea):
    case = appeal_case(case=rule(store(claims, doubtful()), lea), reason=WHY, by=lea)
    assert withdraw_appeal(case=case, reason="A slip.", by=lea).status == "reviewed"
