"""No way leads round a second review, or round any review."""

from io import BytesIO

import pytest

from tests.builders import claim, make_person, make_project, question, store, url_of
from tests.learning.desk import change, work
from tests.pages.reading import case_url, text_of
from tests.pages.reviewing import doubtful, signed_in
from verdicts.models import Role
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.review.edits import leave_out, merge_answers
from verdicts.usecases.review.flags_and_assignments import flag_case
from verdicts.usecases.review.queue import escalate_case, lease_next
from verdicts.usecases.work.aggregating import decide_all

NOTE = "The archive says otherwise."


def fresh(case):
    decide_all()
    return case.project.cases.get(pk=case.pk)


def exported(client, project, extension="jsonl"):
    return client.get(f"/api/v1/projects/{project.slug}/export.{extension}").getvalue()


def restore(api, content, project):
    file = BytesIO(content)
    file.name = "export.jsonl"
    api.post(f"/api/v1/projects/{project.slug}/imports/", {"file": file}, format="multipart")
    work(project)
    return project.cases.get()


@pytest.fixture
def ana(claims):
    return make_person("ana", claims)


@pytest.fixture
def bo(claims):
    return make_person("bo", claims)


@pytest.fixture
def waiting(claims, ana):
    change(claims, second_review=True)
    return review_case(case=store(claims, doubtful()), by=ana, verdict="REFUTED", note=NOTE)


@pytest.mark.parametrize("before", ["The bridge opened in 1932.", ""])
def test_a_first_review_does_not_count_for_another_text(claims, ana, bo, api, before):
    change(claims, second_review=True)
    review_case(case=store(claims, doubtful(text=before)), by=ana, verdict="REFUTED", note=NOTE)

    case = store(claims, doubtful(text="The mayor took a bribe."), replace=True)
    assert NOTE not in signed_in("cy", claims).get(case_url(case)).text
    case = review_case(case=case, by=bo, verdict="REFUTED", note="So it is.")

    assert (case.status, exported(api, claims, "claimreview")) == ("needs_review", b"[]\n")
    assert review_case(case=case, by=ana, verdict="REFUTED", note=NOTE).status == "reviewed"


@pytest.mark.parametrize("way", ["disagreement", "escalation"])
def test_a_lead_does_not_settle_another_text_alone(waiting, claims, bo, way):
    if way == "disagreement":
        review_case(case=waiting, by=bo, verdict="SUPPORTED")
    else:
        escalate_case(case=waiting, reason="Hard.", by=bo)

    case = store(claims, doubtful(text="Another claim."), replace=True)

    assert "second_review" in review_case(case=case, by=make_person("lead"), verdict="SUPPORTED").holds


def test_a_lead_cannot_escalate_to_themselves_to_decide_alone(claims, bo):
    change(claims, second_review=True)
    lead = make_person("lead")
    case = escalate_case(case=store(claims, doubtful()), reason="Mine.", by=lead)

    assert review_case(case=case, by=lead, verdict="SUPPORTED").holds == ("second_review",)
    assert review_case(case=case, by=bo, verdict="SUPPORTED").status == "reviewed"


def test_leaving_a_judgment_out_clears_no_case(claims, ana):
    case = store(claims, claim("c", *["entailment", "contradiction"] * 2))

    case = fresh(leave_out(case=case, key="0", reason="Off topic.", by=ana))

    assert (case.verdict, case.doubts, case.review_reasons) == ("REFUTED", (), ("edited",))
    assert review_case(case=case, by=ana, verdict="REFUTED").status == "reviewed"


@pytest.mark.parametrize(("keys", "status"), [("5", "decided"), ("0123", "needs_review")])
def test_edits_send_a_cleared_case_to_review_if_they_change_its_verdict(questions, keys, status):
    case, ana = store(questions, question("q", 1, 1, 1, 1, 2, 2)), make_person("ana")

    for key in keys:
        case = fresh(leave_out(case=case, key=key, reason="Cut off.", by=ana))

    assert (case.status, "edited" in case.holds) == (status, status == "needs_review")


def test_merging_the_decided_answer_into_another_does_not_reopen_it(questions):
    ana = make_person("ana")
    case = review_case(case=store(questions, question("q", "NYC", "NYC", "New York")), by=ana, verdict="NYC")

    case = fresh(merge_answers(case=case, answer="NYC", into="New York", by=ana))

    assert (case.verdict, case.status, case.final_verdict) == ("New York", "reviewed", "NYC")


def test_after_a_restore_the_first_reviewer_cannot_be_the_second(waiting, claims, api):
    copy, ana = make_project("copy", "claim"), waiting.first_review.by
    copy.memberships.create(user=ana, role=Role.ANALYST)

    case = restore(api, exported(api, claims), copy)

    assert lease_next(project=copy, user=ana) is None
    assert review_case(case=case, by=ana, verdict="REFUTED", note="Again.").status == "needs_review"


def test_a_leads_export_seals_the_first_review_and_still_restores_it(waiting, claims, api, api_as):
    content = exported(api, claims)
    assert b"REFUTED" not in content.replace(b'"label": "REFUTED"', b"")
    assert NOTE.encode() not in content
    of_an_analyst = exported(api_as(claims, Role.ANALYST), claims)
    assert (b"sealed" in of_an_analyst, NOTE.encode() in of_an_analyst) == (False, False)

    assert restore(api, content, make_project("copy", "claim")).first_review.note == NOTE


def test_a_lead_reads_the_first_review_of_an_escalated_case(waiting, claims, bo):
    escalate_case(case=waiting, reason="Hard.", by=bo)

    page = signed_in("lead", claims, Role.LEAD).get(case_url(waiting))

    assert [entry.note for entry, _ in page.context["disagreeing"]] == [NOTE]


def test_evidence_that_came_between_the_two_reviews_is_marked(waiting, claims):
    case = store(claims, claim("c-1", "entailment", "neutral"))

    page = text_of(signed_in("cy", claims).get(case_url(case)))

    assert (page.count("New since the first review"), "Changed since the first review" in page) == (1, True)


def test_an_audit_keeps_a_waiting_first_review_and_its_secret(waiting, claims, bo, api):
    change(claims, learning=True, audit_rate=1.0)
    work(claims)

    assert fresh(waiting).holds == ("second_review", "audit")
    assert NOTE not in api.get(url_of(waiting)).text + signed_in("cy", claims).get(case_url(waiting)).text
    assert review_case(case=waiting, by=bo, verdict="REFUTED").status == "reviewed"


def test_the_overview_counts_by_the_verdict_that_the_reviewer_saw(claims, ana, api, browser_as):
    review_case(case=store(claims, doubtful()), by=ana, verdict="REFUTED", note=NOTE)
    store(claims, claim("c-1", "contradiction", "contradiction"), replace=True)

    rates = browser_as().get("/projects/claims/").context["overruling"]

    assert [(rate.verdict, rate.overruled.count) for rate in rates] == [("", 1), ("SUPPORTED", 1)]
    assert len(api.get(f"/api/v1{rates[1].overruled.url}").json()["results"]) == 1


def test_a_merge_does_not_turn_two_differing_reviews_into_agreement(questions):
    change(questions, second_review=True)
    ana, bo = make_person("ana", questions), make_person("bo", questions)
    case = review_case(case=store(questions, question("q", 64, 64, 65)), by=ana, verdict="65", note=NOTE)

    case = fresh(merge_answers(case=case, answer="65", into="64", by=bo))

    assert "disagreement" in review_case(case=case, by=bo, verdict="64").holds


def test_an_analyst_can_uphold_a_leads_decision_and_not_overturn_it(claims, ana):
    case = escalate_case(case=store(claims, doubtful()), reason="Hard.", by=ana)
    case = review_case(case=case, by=make_person("lead"), verdict="REFUTED", note=NOTE)

    upheld, overturned = (
        review_case(case=flag_case(case=case, reason="Sure?", by=ana), by=ana, verdict=verdict, note="Hm.")
        for verdict in ("REFUTED", "SUPPORTED")
    )

    assert (upheld.status, upheld.review) == ("reviewed", case.review)
    assert (overturned.final_verdict, overturned.is_for_a_lead) == ("REFUTED", True)


def test_a_decision_is_not_the_final_verdict_on_another_text(claims, ana, api):
    review_case(case=store(claims, doubtful()), by=ana, verdict="REFUTED", note=NOTE)

    case = store(claims, claim(text="Another claim."), replace=True)

    shown = api.get(url_of(case)).json()
    assert (shown["status"], shown["final_verdict"], shown["review"]) == ("needs_review", "SUPPORTED", None)
    assert api.get("/api/v1/projects/claims/stats/").json()["verdicts"]["REFUTED"] == 0
