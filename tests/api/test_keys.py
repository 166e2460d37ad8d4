import pytest
from django.core import serializers
from django.utils import timezone
from rest_framework.test import APIClient

from verdicts.models import ApiKey, User
from verdicts.usecases.people.keys import create_key

PROJECTS = "/api/v1/projects/"


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer vd_wrong", "Basic YTpi", "Bearer é"])
def test_without_a_good_key_the_answer_is_401(db, header):
    refused = APIClient(HTTP_AUTHORIZATION=header).get(PROJECTS)
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")


def test_a_browser_session_is_not_a_key(browser_as):
    assert browser_as().get(PROJECTS).status_code == 401


def test_a_key_is_not_stored_and_its_account_cannot_sign_in(db):
    key = create_key(name="pipeline", project=None)
    assert key not in serializers.serialize("json", [*ApiKey.objects.all(), *User.objects.all()])
    assert not User.objects.get().has_usable_password()


def test_a_revoked_key_stops_working(api):
    ApiKey.objects.update(revoked_at=timezone.now())
    assert api.get(PROJECTS).status_code == 401


def test_a_projects_key_sees_no_other_project_and_creates_none(api_as, claims, videos):
    api = api_as(claims)
    assert [each["slug"] for each in api.get(PROJECTS).json()["results"]] == ["claims"]
    assert api.get(f"{PROJECTS}videos/cases/").status_code == 404
    assert api.post(PROJECTS, {"slug": "new", "kind": "claim"}).status_code == 403
