from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.builders import claim, store, url_of, video
from tests.media import CLIP, IMAGE
from verdicts.models import Media, Role


@pytest.fixture
def case(videos):
    return store(videos, video())


def send(api, case, body, query="", content_type="application/octet-stream", **extra):
    return api.post(f"{url_of(case)}media/{query}", body, content_type=content_type, **extra)


@pytest.fixture
def address(api, case):
    return send(api, case, CLIP).json()["url"]


def test_a_raw_body_is_stored_under_the_type_of_its_content(api, case):
    sent = send(api, case, CLIP, "?name=harbour.png", "image/png").json()
    assert (sent["name"], sent["content_type"], sent["size"]) == ("harbour.png", "video/webm", len(CLIP))
    assert case.events.get(kind="uploaded").details == {"name": "harbour.png", "size": len(CLIP)}
    assert api.get(f"{url_of(case)}media/").json() == [sent]
    response = api.get(sent["url"])
    assert response.getvalue() == CLIP
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("video/webm", "nosniff")
    assert response["Cache-Control"] == "private, no-cache"


def test_a_form_can_carry_the_image_of_a_frame(api, case):
    key = case.frames.last().key
    form = {"file": SimpleUploadedFile("a.png", IMAGE), "frame": key}
    sent = api.post(f"{url_of(case)}media/", form, format="multipart").json()
    assert (sent["frame"], sent["content_type"]) == (key, "image/png")


@pytest.mark.parametrize(
    ("body", "query", "cause"),
    [
        (b"<html><script>alert(1)</script></html>", "", "should be a video"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "?frame=0", "should be an image"),
        (b"x", "", "should be a video"),
        (b"", "", "is required"),
        (IMAGE, "", "name the frame"),
        (CLIP, "?frame=0", "should be an image"),
        (IMAGE, "?frame=nowhere", "no frame 'nowhere'"),
    ],
    ids=["html", "svg", "one byte", "empty", "image as video", "video as image", "unknown frame"],
)
def test_what_is_not_the_right_media_is_refused_with_the_cause(api, case, body, query, cause):
    response = send(api, case, body, query)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert not Media.objects.exists()


def test_a_file_past_the_limit_is_refused_before_it_is_read(api, case):
    response = send(api, case, CLIP, CONTENT_LENGTH=str(2**30 + 1))
    assert (response.status_code, response.json()["detail"]) == (
        413,
        "The file is too large: the limit is 1 GiB.",
    )


def test_only_a_video_has_media(api, claims):
    assert send(api, store(claims, claim()), CLIP).status_code == 400


@pytest.mark.parametrize(
    ("header", "start", "stop"),
    [
        ("bytes=0-0", 0, 1),
        ("bytes=10-19", 10, 20),
        ("bytes=1000-", 1000, len(CLIP)),
        ("bytes=1000-999999", 1000, len(CLIP)),
        ("bytes=-5", len(CLIP) - 5, len(CLIP)),
        ("bytes=-999999", 0, len(CLIP)),
    ],
)
def test_a_range_gives_exactly_its_bytes(api, address, header, start, stop):
    response = api.get(address, HTTP_RANGE=header)
    assert (response.status_code, response.getvalue()) == (206, CLIP[start:stop])
    assert response["Content-Range"] == f"bytes {start}-{stop - 1}/{len(CLIP)}"
    assert response["Content-Length"] == str(stop - start)


@pytest.mark.parametrize("header", [f"bytes={len(CLIP)}-", "bytes=99999-100000"])
def test_a_range_that_holds_no_bytes_cannot_be_satisfied(api, address, header):
    response = api.get(address, HTTP_RANGE=header)
    assert (response.status_code, response["Content-Range"]) == (416, f"bytes */{len(CLIP)}")


@pytest.mark.parametrize(
    "headers",
    [
        {"Range": "bytes=x"},
        {"Range": "bytes=-"},
        {"Range": "bytes=5-1"},
        {"Range": "bytes=0-1,5-6"},
        {"Range": "bytes=0-1", "If-Range": '"another"'},
    ],
)
def test_a_range_that_does_not_apply_gives_the_whole_file(api, address, headers):
    response = api.get(address, headers=headers)
    assert (response.status_code, response.getvalue()) == (200, CLIP)


def test_head_gives_the_size_and_a_tag_that_spares_the_next_download(api, address):
    head = api.head(address)
    assert (head["Content-Length"], head["Accept-Ranges"], head.getvalue()) == (str(len(CLIP)), "bytes", b"")
    assert api.get(address, HTTP_IF_NONE_MATCH=head["ETag"]).status_code == 304


def test_a_name_stays_text_in_headers(api, case):
    address = send(api, case, CLIP, "?name=a%22%0D%0AX-Added: 1").json()["url"]
    assert api.head(address)["Content-Disposition"] == r'inline; filename="a\"X-Added: 1"'


def test_roles_decide_who_uploads_and_who_watches(api_as, case, address, claims):
    viewer, sender = api_as(case.project, Role.VIEWER, "v"), api_as(case.project, Role.INGEST, "s")
    assert (viewer.head(address).status_code, send(viewer, case, CLIP).status_code) == (200, 403)
    assert (sender.get(address).status_code, send(sender, case, CLIP).status_code) == (403, 201)
    assert api_as(claims, name="outsider").get(address).status_code == 404


def test_a_file_that_has_gone_from_the_disk_is_not_found(api, address):
    Path(Media.objects.get().file.path).unlink()
    assert api.get(address).status_code == 404
