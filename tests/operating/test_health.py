import json
import logging
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.builders import claim, store
from verdicts.models import Job, Project
from verdicts.site import logs
from verdicts.usecases.work.aggregating import decide_all

WARNING = "No worker is"
LONG_AGO = timezone.now() - timedelta(minutes=2)


def test_pages_and_metrics_warn_when_cases_wait_and_nothing_is_aggregated(claims, browser_as, api):
    browser = browser_as()
    store(claims, claim(), decide=False)
    assert WARNING not in browser.get("/projects/claims/").text

    claims.cases.update(updated_at=LONG_AGO)

    assert "No worker is aggregating" in browser.get("/projects/claims/").text
    assert browser.get("/readyz").json() == {"status": "ok", "stalled": "aggregation"}
    metrics = dict(line.split() for line in api.get("/metrics").text.splitlines() if line[0] != "#")
    assert float(metrics["verdicts_backlog_age_seconds"]) >= 120
    assert (
        metrics["verdicts_stalled"] == metrics['verdicts_cases{project="claims",status="pending"}'] == "1.0"
    )
    decide_all()
    assert WARNING not in browser.get("/projects/claims/").text


def test_a_backlog_that_is_draining_is_no_stall(claims, browser_as):
    store(claims, claim("done"))
    store(claims, claim("waiting"), decide=False)
    claims.cases.update(updated_at=LONG_AGO)

    assert WARNING not in browser_as().get("/").text


def test_a_job_that_waits_behind_a_running_one_is_no_stall(claims, browser_as):
    browser = browser_as()
    Job.objects.create(project=claims, kind="fit", due_at=LONG_AGO)
    assert "No worker is running imports" in browser.get("/").text

    Job.objects.create(
        project=claims, kind="fit", status="running", due_at=timezone.now() + timedelta(hours=1)
    )

    assert WARNING not in browser.get("/").text


@pytest.mark.parametrize("formatter", [logs.Text, logs.Json])
def test_secrets_are_taken_out_of_messages_and_tracebacks(formatter, monkeypatch, request):
    monkeypatch.setenv("VERDICTS_OIDC_CLIENT_SECRET", "hush+hush+hush")
    logs._secrets.cache_clear()
    request.addfinalizer(logs._secrets.cache_clear)
    error = OSError("redis://:hush@localhost/0 and postgres://desk:hush@db/desk with hush+hush+hush")
    message = f"/join/hush-hush/ failed for vd_{'hush' * 8}"

    line = formatter().format(logging.makeLogRecord({"msg": message, "exc_info": (OSError, error, None)}))

    assert ("hush" in line, line.count("[hidden]"), "postgres://desk:" in line) == (False, 5, True)
    assert formatter is logs.Text or "OSError" in json.loads(line)["traceback"]


def test_a_deleted_project_that_nobody_removes_is_a_stall(claims, client):
    Project.objects.update(deleting_at=LONG_AGO)

    assert client.get("/readyz").json()["stalled"] == "jobs"
