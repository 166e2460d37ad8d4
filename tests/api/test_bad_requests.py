import json

import pytest
from django.db import OperationalError

from tests.builders import claim, video
from verdicts.models import Case
from verdicts.usecases.store import ingest

CASES = "/api/v1/projects/claims/cases/"
pytestmark = pytest.mark.usefixtures("claims")


def post_raw(api, body, route=CASES):
    return api.generic("POST", route, body, content_type="application/json")


def test_every_bad_case_is_named_with_its_field_and_nothing_is_stored(api):
    refused = api.post(CASES, [claim("good"), claim("bad", "maybe"), 3])
    assert refused.status_code == 400
    assert [(each["case"], each["path"]) for each in refused.json()["errors"]] == [
        ("bad", "[1].evidence[0].label"),
        (None, "[2]"),
    ]
    assert not Case.objects.exists()


def test_a_case_of_another_kind_is_refused(api):
    [error] = api.post(CASES, video()).json()["errors"]
    assert (error["path"], error["message"]) == (
        "frames",
        "makes this a video, and project 'claims' takes claims",
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "no body"),
        (b'{"id": 1,\n "evidence": [}', "line 2: not valid JSON"),
        (b'{"text": "\xff"}', "not valid UTF-8"),
        (b"[" * 100_000, "nested too deep"),
        (b'{"id": ' + b"9" * 5000 + b"}", "too many digits"),
        (
            b'{"evidence": [{"label": "neutral", "confidence": 1e999}]}',
            "evidence[0].confidence: should be a finite",
        ),
        (b'{"evidence": [{"label": "\\ud800"}]}', "evidence[0].label"),
        (b"null", "should be an object, not null"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("route", [CASES, "/api/v1/aggregate/"])
def test_a_broken_body_gets_its_reason(api, route, body, words):
    refused = post_raw(api, body, route)
    assert (refused.status_code, words in refused.json()["detail"]) == (400, True), refused.json()


def test_a_request_past_a_limit_is_refused_by_name(api):
    too_large = post_raw(api, json.dumps(claim()) + " " * 32 * 2**20)
    assert (too_large.status_code, "32 MiB" in too_large.json()["detail"]) == (413, True)
    assert "limit is 5,000" in api.post(CASES, [{}] * 5001).json()["detail"]


def test_a_form_is_told_to_send_json(api):
    refused = api.post(CASES, {"id": "1"}, format="multipart")
    assert (refused.status_code, "application/json" in refused.json()["detail"]) == (415, True)


@pytest.mark.parametrize("query", ["replace=perhaps", "label_order=a,b", "replce=true"])
def test_a_bad_option_is_named(api, query):
    assert api.post(f"{CASES}?{query}", claim()).json()["errors"][0]["path"] == query.partition("=")[0]


@pytest.mark.parametrize(
    ("route", "words"),
    [
        (CASES.rstrip("/"), "Add a slash"),
        ("/api/v1/nothing/", "/api/docs/"),
        (f"{CASES}{10**30}/", "no such case"),
        ("/api/v1/projects/other/stats/", "no project 'other'"),
    ],
)
def test_what_does_not_exist_is_a_404_in_json(api, route, words):
    missing = api.get(route)
    assert (missing.status_code, words in missing.json()["detail"], missing.json()["errors"]) == (
        404,
        True,
        [],
    )


def test_a_database_that_fails_halfway_gives_a_503_and_keeps_nothing(api, monkeypatch):
    def fail(*_):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(ingest, "_record", fail)
    assert api.post(CASES, claim()).status_code == 503
    assert not Case.objects.exists()
