import gzip
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.builders import claim, make_project, store, url_of
from tests.importing.files import exported, lines
from verdicts.models import Role, Upload
from verdicts.tasks import run_jobs
from verdicts.usecases.projects.configuring import set_policy

IMPORTS = "/api/v1/projects/claims/imports/"
pytestmark = pytest.mark.django_db(transaction=True)


def send(api, content, query=""):
    """With the type that curl gives a body when it is not told one."""
    return api.post(f"{IMPORTS}?{query}", content, content_type="application/x-www-form-urlencoded")


def outcome_of(api, accepted):
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    run_jobs()
    return api.get(accepted["Location"]).json()


def test_a_raw_body_is_imported_in_the_background(claims, api_as):
    api = api_as(claims, Role.INGEST)
    outcome = outcome_of(api, send(api, gzip.compress(lines(claim("a"), claim("b")))))
    assert (outcome["status"], outcome["progress"], outcome["rejects"]) == ("done", 1, None)
    assert outcome["report"]["cases"]["added"] == claims.cases.count() == 2


def test_a_form_is_read_with_the_options_in_the_query(claims, api):
    table = SimpleUploadedFile("t.csv", b"ref,claim,evidence,said\n7,A,x,LABEL_0\n")
    query = "columns=ref=id&columns=said=label&label_order=contradiction,neutral,entailment"
    outcome = outcome_of(api, api.post(f"{IMPORTS}?{query}", {"file": table}, format="multipart"))
    assert (outcome["name"], outcome["status"]) == ("t.csv", "done")
    assert claims.cases.get(external_id="7").evidence.get().label == "contradiction"


@pytest.mark.parametrize(("query", "status", "stored"), [("", "refused", 0), ("skip_bad=true", "done", 1)])
def test_bad_cases_are_listed_and_can_be_fetched(claims, api, query, status, stored):
    outcome = outcome_of(api, send(api, lines(claim("a"), claim("b", "perhaps")), query))
    assert (outcome["status"], claims.cases.count()) == (status, stored)
    assert [(each["line"], each["case"]) for each in outcome["report"]["problems"]] == [(2, "b")]
    assert json.loads(api.get(outcome["rejects"]).getvalue())["id"] == "b"


def test_a_file_that_cannot_be_read_fails_with_the_cause(claims, api):
    outcome = outcome_of(api, send(api, b"%PDF-1.7"))
    assert (outcome["status"], outcome["report"], "a PDF" in outcome["failure"]) == ("failed", None, True)


@pytest.mark.parametrize(("content", "query"), [(b"", ""), (b"{}", "scale=7"), (b"{}", "skip-bad=true")])
def test_a_bad_request_keeps_no_upload(claims, api, content, query):
    assert (send(api, content, query).status_code, Upload.objects.count()) == (400, 0)


def test_past_the_limit_the_body_is_not_even_read(claims, api):
    refused = api.post(IMPORTS, b"{}", content_type="text/csv", CONTENT_LENGTH=str(2**30 + 1))
    assert (refused.status_code, "1 GiB" in refused.json()["detail"]) == (413, True)


def test_another_key_cannot_follow_an_import(claims, api_as):
    url = send(api_as(claims, Role.INGEST), lines(claim()))["Location"]
    assert api_as(claims, Role.ANALYST, "other").get(url).status_code == 404


def test_numbers_and_logits_are_read_by_the_options_and_doubts_are_reported(videos, api):
    query = "label_numbers=0=real,1=fake&scale=logit&columns=label=label"
    table = b"id,label,score\nv,1,-4.0"
    accepted = api.post(f"/api/v1/projects/videos/imports/?{query}", table, content_type="text/csv")
    assert "the label contradicts the scores" in outcome_of(api, accepted)["report"]["cautions"][0]
    assert videos.cases.get().frames.get().score == pytest.approx(0.017986, abs=1e-6)


def test_a_kind_that_is_not_the_projects_is_refused(claims, api):
    assert send(api, lines(claim()), "kind=video").status_code == 400


def test_an_exports_policy_is_offered_and_only_a_lead_takes_it(claims, api, api_as):
    source = make_project("source", "claim")
    set_policy(project=source, settings={"min_evidence": 3}, by=None)
    store(source, claim())
    content = lines(*exported(source))
    offered = outcome_of(api, send(api, content, "policy=project"))["report"]["policy"]
    assert offered == {"version": 2, "status": "offered", "differences": ["min_evidence"]}
    assert send(api_as(claims, Role.ANALYST), content, "policy=file").status_code == 403
    assert send(api, content, "policy=mine").status_code == 400
    assert outcome_of(api, send(api, content, "policy=file"))["report"]["policy"]["status"] == "restored"
    assert api.get("/api/v1/projects/claims/policy/").json()["min_evidence"] == 3


def test_only_a_tables_rejects_come_as_a_workbook(claims, api):
    of_a_table = outcome_of(api, send(api, b"id,label\nc,perhaps"))["rejects"]
    assert api.get(f"{of_a_table}?xlsx=true").getvalue().startswith(b"PK")
    of_json = outcome_of(api, send(api, lines(claim("b", "perhaps"))))["rejects"]
    assert api.get(f"{of_json}?xlsx=true").status_code == 400


def test_a_posted_label_that_contradicts_its_score_is_told_of_in_the_result_and_on_the_page(
    videos, api, browser_as
):
    case = store(videos, {"id": "v", "frames": [{"score": 0.9}, {"label": "fake", "score": 0.04}]})
    shown = api.get(url_of(case)).json()
    assert shown["result"]["mismatched"] == ["1"]
    assert "the label contradicts the scores" in browser_as().get(shown["page"]).text
