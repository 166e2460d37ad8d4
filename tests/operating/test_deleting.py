from django.apps import apps
from django.core.files.base import ContentFile

from tests.builders import make_person, make_project, store, url_of, video
from tests.media import CLIP
from verdicts.models import Project, Role
from verdicts.usecases.operating.deleting import purge_some
from verdicts.usecases.projects.stats import project_stats
from verdicts.usecases.review.decisions import review_case
from verdicts.usecases.store.media import add_media


def reviewed_with_media(project, id_, by):
    case = store(project, video(id_))
    review_case(case=case, by=by, verdict="real", note="Filmed it")
    return case, add_media(case=case, file=ContentFile(CLIP, "clip.webm"), by=by).file


def rows():
    return {
        model.__name__: model._base_manager.count() for model in apps.get_app_config("verdicts").get_models()
    }


def test_a_case_goes_with_its_history_and_media_and_its_id_is_free(videos, api):
    ana = make_person("ana")
    _, kept_file = reviewed_with_media(videos, "kept", ana)
    before, stats = rows(), project_stats(videos)
    case, file = reviewed_with_media(videos, "doomed", ana)

    assert api.delete(url_of(case)).status_code == 204

    assert (file.storage.exists(file.name), file.storage.exists(kept_file.name)) == (False, True)
    assert (rows() | {"CaseCount": 0}, project_stats(videos)) == (before | {"CaseCount": 0}, stats)
    assert api.get(url_of(case)).status_code == 404
    assert store(videos, video("doomed")).revision == 1


def test_a_project_is_gone_at_once_and_a_worker_removes_the_rest(videos, api, api_as):
    ana = make_person("ana")
    _, kept_file = reviewed_with_media(videos, "kept", ana)
    before = rows()
    doomed = make_project("doomed", "video")
    its_key = api_as(doomed)
    _, file = reviewed_with_media(doomed, "a", ana)
    store(doomed, *(video(f"v{number}") for number in range(600)), decide=False)

    assert api.delete("/api/v1/projects/doomed/").status_code == 204

    assert [each["slug"] for each in api.get("/api/v1/projects/").json()["results"]] == ["videos"]
    assert its_key.get("/api/v1/projects/").status_code == 401
    assert [purge_some() for _ in range(4)] == [True, True, True, False]
    assert rows() == before | {"User": before["User"] + 1, "ApiKey": before["ApiKey"] + 1}
    assert (file.storage.exists(str(doomed.pk)), file.storage.exists(kept_file.name)) == (False, True)


def test_the_pages_ask_first(videos, browser_as):
    case, lead = store(videos, video()), browser_as(videos, Role.LEAD)
    path = f"/projects/videos/cases/{case.pk}/delete/"
    assert "cannot be undone" in lead.get(path).text
    assert videos.cases.exists()
    assert "v-1 is deleted" in lead.post(path, follow=True).text

    administrator, path = browser_as(username="root"), "/projects/videos/settings/delete/"
    assert "That is not its slug" in administrator.post(path, {"slug": "video"}).text
    assert "Videos is deleted" in administrator.post(path, {"slug": "videos"}, follow=True).text
    assert not Project.objects.exists()
    assert make_project("videos", "claim").pk != videos.pk
