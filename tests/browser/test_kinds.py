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
    tab.locator("tr[data-frame]").nth(2).locator("td").click()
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
    tab.get_by_label("Change or inspect passage 0").click()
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


def test_a_frame_is_left_out_at_the_playhead_and_the_player_and_the_scroll_stay(tab, videos):
    tab.goto(case_url(store(videos, video("v", *SCORES))))
    upload(tab, "Upload the video", CLIP)
    player, moment = tab.locator("video"), tab.locator(".moment")
    expect(player).to_have_js_property("duration", 12)
    tab.locator("#segments a").click()
    expect(player).to_have_js_property("currentTime", 4)
    player.evaluate("video => { video.isTheSame = true; scrollTo(0, 300) }")
    top = player.bounding_box()["y"]
    for _ in range(2):
        tab.get_by_role("button", name="Leave out frame 0:04 (detector-a)").click()
        expect(tab.locator("#leave-out-title")).to_have_text("Leave out frame 0:04 (detector-a)")
        tab.keyboard.type("A title card")
        tab.keyboard.press("Control+Enter")
        expect(tab.locator("#outcome")).to_contain_text("Being aggregated")
        decide_all()
        expect(moment).to_contain_text("Left out by an analyst. A title card")
        expect(tab.locator("tr.is-chosen")).to_contain_text("Left out")
        assert player.bounding_box()["y"] == pytest.approx(top, abs=1)
        tab.get_by_role("button", name="Count again: frame 0:04 (detector-a)").click()
        expect(tab.locator("#outcome")).to_contain_text("Being aggregated")
        decide_all()
        expect(tab.locator("#outcome")).not_to_contain_text("Being aggregated")
    expect(tab.locator("#history")).to_contain_text("Frame 0:04 (detector-a) left out by admin")
    assert player.evaluate("video => [video.isTheSame, video.currentTime]") == [True, 4]


def test_a_refused_edit_of_a_frame_says_why_and_keeps_its_reason(other_tab, videos):
    tab, case = other_tab(), store(videos, video())
    tab.goto(case_url(case))
    tab.get_by_role("button", name="Leave out frame 0:00").click()
    tab.keyboard.type("A title card")
    store(videos, video(frames=[{"key": "other", "score": 0.1}]), replace=True)
    with tab.expect_navigation():
        tab.keyboard.press("Control+Enter")
    expect(tab.get_by_role("alert")).to_contain_text("has no judgment")
    expect(tab.get_by_label("Why should it not count?")).to_have_value("A title card")


def test_on_a_phone_the_verdict_and_the_video_start_in_view_and_no_keys_are_advised(tab, videos):
    tab.goto(case_url(store(videos, video())))
    upload(tab, "Upload the video", CLIP)
    tab.set_viewport_size({"width": 390, "height": 800})
    tops = [tab.locator(each).bounding_box()["y"] for each in ("h1", ".breakdown", "video", "#decision")]
    assert tops == sorted(tops)
    assert tops[2] < 800
    expect(tab.locator("kbd:visible, .keys-only:visible")).to_have_count(0)
