"""Other tools' files on their way into a project, by page, API and command."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils.html import strip_tags

from tests.builders import make_project
from tests.formats.tool_files import SAMPLES, rows
from verdicts.tasks import run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


def counts(project):
    return sorted(project.cases.values_list("judgment_count", flat=True))


@pytest.mark.parametrize(
    ("name", "choice", "stored"),
    [("label-studio-controls.json", "topics=Price", [3]), ("inspect-scales.eval", "match", [1, 1, 1])],
)
def test_the_preview_asks_which_votes_count(browser_as, name, choice, stored):
    browser = browser_as(project := make_project("p", "item"))
    file = SimpleUploadedFile("f", (SAMPLES / name).read_bytes())
    page = browser.post("/projects/p/import/", {"file": file}).url
    asked = browser.get(page).text
    assert '<a href="#id_votes_from">' in asked
    assert f'<option value="{choice}">' in asked
    assert " option" not in strip_tags(asked)
    assert 'name="start"' not in asked
    assert (
        f'<option value="{choice}" selected>' in browser.post(page, {"votes_from": choice}, follow=True).text
    )
    browser.post(page, {"votes_from": choice, "start": "1"})
    run_jobs()
    assert counts(project) == stored


def test_a_second_runs_graders_join_the_same_outputs(api_as):
    api = api_as(project := make_project("p", "item"))
    for query in ("", "", "source=again&votes_from=contains"):
        content = (SAMPLES / "promptfoo.json").read_bytes()
        accepted = api.post(f"/api/v1/projects/p/imports/?{query}", content, content_type="application/json")
        run_jobs()
        assert api.get(accepted["Location"]).json()["status"] == "done"
    assert counts(project) == [2, 2, 3, 5, 5]


@pytest.mark.parametrize(("kind", "stored"), [("question", [6] * 3), ("item", [3] * 16)])
def test_a_second_model_joins_the_questions_but_has_its_own_items(tmp_path, kind, stored):
    project, [log] = make_project("p", kind), rows("inspect-epochs.json")
    log["eval"]["model"] = "mockllm/large"
    (other := tmp_path / "large.json").write_text(json.dumps(log))
    for file in (SAMPLES / "inspect-epochs.eval", SAMPLES / "inspect-epochs.json", other):
        call_command("import_cases", str(file), "--project", "p")
    assert counts(project) == stored
