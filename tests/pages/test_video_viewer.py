import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.builders import store, video
from tests.pages.reading import case_url, text_of


@pytest.fixture
def person(browser_as):
    return browser_as()


@pytest.mark.parametrize(
    ("query", "at"),
    [
        ("at=0.6", 0.5),
        ("at=0.5&step=1", 1),
        ("at=0.5&step=-1", 0),
        ("at=9&step=1", 1),
        ("at=nan&frame=%00", 0),
    ],
)
def test_a_point_leads_to_the_nearest_frame_or_its_neighbour(person, videos, query, at):
    assert person.get(f"{case_url(store(videos, video()), 'case-moment')}?{query}").context["moment"].at == at


def test_the_timeline_follows_a_new_revision(person, videos):
    for scores in ([0.1] * 3, [0.1] * 5):
        case = store(videos, video("v", *scores), replace=True)
        assert person.get(case_url(case)).context["judgments"]["frames"].total == len(scores)


def test_only_the_framed_page_lets_in_the_remote_host(person, videos):
    case = store(videos, video(media_url="https://media.example/a.mp4"))
    assert "media.example" not in person.get(case_url(case))["Content-Security-Policy"]
    framed = person.get(case_url(case, "case-remote"))
    assert "media-src https://media.example" in framed["Content-Security-Policy"].split("; ")
    assert framed["Referrer-Policy"] == "no-referrer"


@pytest.mark.parametrize(
    "address",
    ["javascript:alert(1)", "https://a.example;script-src */", "https://*/", "http://a\\@b.example/"],
)
def test_an_address_that_names_no_plain_web_host_is_never_offered(person, videos, address):
    case = store(videos, video(media_url=address))
    assert "Load the video" not in text_of(person.get(case_url(case)))
    assert person.get(case_url(case, "case-remote")).status_code == 404


def test_a_refused_upload_says_why(person, videos):
    file = SimpleUploadedFile("clip.mp4", b"<html></html>")
    response = person.post(case_url(store(videos, video()), "case-upload"), {"file": file})
    assert response.status_code == 400
    assert "It should be a video" in text_of(response)
