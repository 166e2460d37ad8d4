import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.builders import claim, question, store, video
from tests.media import CLIP, IMAGE
from tests.pages.reading import case_url
from verdicts.usecases.work.aggregating import decide_all

SCORES = [0.1] * 8 + [0.9] * 4 + [0.1] * 8


def upload(tab, opener, content):
    tab.get_by_role("button", name=opener).click()
    tab.get_by_label("File").set_input_files({"name": "file", "mimeType": "text/plain", "buffer": content})
    with tab.expect_navigation():
        tab.get_by_role("button", name="Upload", exact=True).click()


def click_lane(tab, share):
    lane = tab.locator(".lane")
    lane.click(position={"x": lane.bounding_box()["width"] * share, "y": 20})


@pytest.fixture
def other_host():
    """Gives its host, and the Referer of each request that it gets."""
    referrers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            referrers.append(self.headers["Referer"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(CLIP if self.path == "/clip" else IMAGE)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", referrers
        server.shutdown()


def test_the_player_follows_the_timeline_a_segment_a_row_and_the_keys(tab, videos):
    tab.goto(case_url(store(videos, video("v", *SCORES))))
    upload(tab, "Upload the video", CLIP)
    player = tab.locator("video")
    expect(player).to_have_js_property("duration", 12)
    assert player.evaluate("video => video.paused && video.muted")
    click_lane(tab, 15.5 / 20)
    expect(player).to_have_js_property("currentTime", 7.5)
    expect(player).to_have_js_property("seeking", False)
    tab.keyboard.press("ArrowLeft")
    expect(player).to_have_js_property("currentTime", 7)
    tab.locator("#segments a").click()
    expect(player).to_have_js_property("currentTime", 4)
    expect(tab.locator(".moment")).to_contain_text("AI-generated")
    tab.locator("tr[data-frame]").nth(2).locator("td").nth(1).click()
    expect(player).to_have_js_property("currentTime", 1)
    tab.get_by_role("button", name="Play").click()
    expect(tab.locator(".moment h3")).not_to_have_text("At 0:01")


def test_a_frames_image_is_blurred_until_the_switch_is_turned_off_for_good(tab, videos):
    tab.goto(case_url(store(videos, video())))
    upload(tab, "Upload this frame's image", IMAGE)
    image = tab.locator(".stage img")
    expect(image).to_have_js_property("naturalWidth", 16)
    expect(image).not_to_have_css("filter", "none")
    tab.get_by_label("Blur").uncheck()
    tab.reload()
    expect(image).to_have_css("filter", "none")


def test_remote_media_loads_only_on_a_click_and_without_a_referrer(tab, videos, other_host):
    host, referrers = other_host
    case = video("v", *SCORES, media_url=f"http://{host}/clip")
    case["frames"][0]["image_url"] = f"http://{host}/frame"
    tab.goto(case_url(store(videos, case)), wait_until="networkidle")
    assert referrers == []
    tab.get_by_role("button", name=f"Load images from {host}").click()
    expect(tab.frame_locator("[data-still] iframe").locator("img")).to_have_js_property("naturalWidth", 16)
    tab.get_by_role("button", name=f"Load the video from {host}").click()
    expect(tab.frame_locator("iframe >> nth=0").locator("video")).to_have_js_property("videoWidth", 64)
    assert set(referrers) == {None}


def test_leaving_out_a_passage_updates_the_page_by_itself(tab, claims):
    tab.goto(case_url(store(claims, claim("c", "entailment", "contradiction"))))
    tab.get_by_role("button", name="Leave out passage 0").click()
    tab.keyboard.type("Satire, not news")
    with tab.expect_navigation():
        tab.keyboard.press("Control+Enter")
    decide_all()
    expect(tab.locator("#supporting")).to_contain_text("Left out by an analyst. Satire, not news")
    expect(tab.locator("#alternatives")).to_contain_text("Refuted")


def test_two_answers_are_merged_and_separated(tab, questions):
    tab.goto(case_url(store(questions, question("q", 1, 1, 2))))
    tab.get_by_role("button", name="Merge 2").click()
    tab.get_by_label("It means the same as").select_option(label="1 (2 votes)")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Merge", exact=True).click()
    decide_all()
    expect(tab.locator("#answer1")).to_contain_text("3 votes")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Separate 2").click()
    decide_all()
    expect(tab.locator("#answer1")).to_contain_text("2 votes")
