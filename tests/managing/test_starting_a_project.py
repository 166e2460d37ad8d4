import shlex

import pytest
from django.test import Client

from tests.builders import claim, make_project, store
from tests.pages.reading import text_of
from verdicts.models import Project
from verdicts.usecases.work.aggregating import decide_all

NEW_CLAIM = "/projects/claims/cases/new/"


def test_a_project_is_created_once_and_can_be_renamed(browser_as):
    admin, form = browser_as(), {"name": "City Hall", "kind": "video"}
    assert admin.post("/new-project/", form).url == "/projects/city-hall/"
    assert "There is already a project" in text_of(admin.post("/new-project/", form))
    admin.post("/projects/city-hall/settings/", {"name": "Town Hall"})
    assert Project.objects.values_list("name", "kind").get() == ("Town Hall", "video")


@pytest.mark.parametrize(
    ("kind", "row", "verdict"),
    [
        ("claim", {"label": "contradiction", "published_at": "2026-03-04"}, "REFUTED"),
        ("video", {"score": "0", "indicators": "grain\r\nshake"}, "AUTHENTIC"),
        ("question", {"text": "Answer: 72"}, "72"),
    ],
)
def test_each_kind_is_added_by_form_and_by_the_curl_line(browser_as, settings, kind, row, verdict):
    settings.PUBLIC_URL = "https://desk.example"
    project, admin = make_project("p", kind), browser_as()
    assert "curl https://desk.example/api/v1/projects/p/cases/" in text_of(admin.get("/projects/p/"))
    rows = {f"judgment-7-{name}": value for name, value in row.items()} | {"judgment-2-source": ""}
    admin.post("/projects/p/cases/new/", {"text": "Something"} | rows)
    decide_all()
    assert project.cases.values_list("verdict", "judgment_count").get() == (verdict, 1)

    line = admin.post("/projects/p/settings/keys/", {"name": "pipeline", "role": "ingest"}).context["curl"]
    _, address, _, key, _, _, _, body = shlex.split(line.replace("\\\n", ""))
    path = address.removeprefix(settings.PUBLIC_URL)
    Client().post(path, body, "application/json", headers=dict([key.split(": ")]))
    assert project.cases.count() == 2


def test_an_error_stands_beside_its_field_and_input_is_kept(browser_as, claims):
    form = {
        "text": "Kept",
        "judgment-0-text": "",
        "judgment-3-label": "neutral",
        "judgment-3-confidence": "7",
    }
    response = browser_as().post(NEW_CLAIM, form)
    assert [list(row.errors) for row in response.context["rows"].forms] == [[], ["confidence"]]
    assert "Kept" in response.text
    assert not claims.cases.exists()


def test_a_taken_id_is_refused(browser_as, claims):
    store(claims, claim("a"))
    response = browser_as().post(NEW_CLAIM, {"id": "a", "text": "New", "judgment-0-label": "neutral"})
    assert "There is already a case" in text_of(response)
