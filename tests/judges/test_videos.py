import json
from io import BytesIO

import av
import pytest
from django.core.management import call_command
from PIL import Image

from tests.judges.desk import let_time_pass, send, with_judge, work
from tests.judges.endpoint import refuses, says
from tests.media import CLIP
from tests.pages.reading import text_of
from verdicts.judges.base import JudgeError
from verdicts.judges.stills import sample_stills
from verdicts.judges.vision import read_reply
from verdicts.models import Case

FAKE = {"verdict": "AI_GENERATED", "confidence": 0.9, "reasoning": "Six fingers.", "indicators": ["hands"]}


def film(path, frames=100, codec="mpeg4", **options):
    """Ten frames a second, each as light as twice its number."""
    with av.open(path, "w", container_options=options) as container:
        stream = container.add_stream(codec, rate=10, width=64, height=48)
        for number in range(frames):
            container.mux(
                stream.encode(av.VideoFrame.from_image(Image.new("RGB", (64, 48), (2 * number,) * 3)))
            )
        container.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {}),
        ("a.mov", {"codec": "h264"}),
        ("a.webm", {"codec": "vp9", "live": "1"}),
    ],
)
def test_frames_are_sampled_evenly_and_show_their_moment(tmp_path, name, options):
    stills = sample_stills(film(tmp_path / name, **options), 5)

    assert [still.time for still in stills] == [1, 3, 5, 7, 9]
    lightness = [Image.open(BytesIO(still.jpeg)).getpixel((9, 9))[0] for still in stills]
    assert lightness == pytest.approx([20, 60, 100, 140, 180], abs=6)


def test_a_short_video_gives_each_frame_once(tmp_path):
    assert [still.time for still in sample_stills(film(tmp_path / "a.mp4", 2), 5)] == [0, 0.1]


def test_a_title_that_is_not_utf_8_does_no_harm(tmp_path):
    content = film(tmp_path / "a.mp4", 2).read_bytes()
    assert b"Lavf" in content
    (tmp_path / "a.mp4").write_bytes(content.replace(b"Lavf", "Café".encode("cp1252")))

    assert len(sample_stills(tmp_path / "a.mp4", 2)) == 2


def test_a_bad_video_gets_a_clear_error(tmp_path):
    whole = film(tmp_path / "a.mkv").read_bytes()
    playlist = b"ffconcat version 1.0\nfile a.mkv\n"
    for content, words in [
        (b"", "cannot be read"),
        (playlist, "cannot be read"),
        (whole[: len(whole) // 2], "cut short"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(JudgeError, match=words):
            sample_stills(tmp_path / "bad", 5)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "This is not authentic.",
        '{"verdict": "AUTHENTIC", "confidence": 0.',
        '{"verdict": "not authentic"}',
        '{"verdict": null}',
        '{"verdict": "AUTHENTIC", "confidence": "high"}',
        '{"verdict": "AUTHENTIC"} or {"verdict": "AI_GENERATED"}',
        '<think>It may be {"verdict": "AUTHENTIC"}',
        '{"a":' * 5000,
    ],
    ids=lambda reply: reply[:40],
)
def test_a_reply_that_cannot_be_read_is_an_error_frame(reply):
    assert read_reply(reply).keys() == {"error", "reasoning"}


def test_a_reply_is_found_among_words():
    frame = read_reply('Here {it is}:\n```json\n{"Verdict": "fake", "confidence": 85}\n```')

    assert (frame["label"], frame["confidence"]) == ("AI_GENERATED", 0.85)


def test_a_video_waits_for_its_upload_and_ends_with_images_on_its_timeline(videos, api, endpoint, browser_as):
    case, browser = send(api, with_judge(videos, "vision", frames=3), {"id": "v"}), browser_as()
    work()
    assert "It needs a video" in text_of(browser.get(case["page"]))

    endpoint.script = [says(json.dumps(FAKE)), *[refuses(503)] * 3, says("A street."), says(json.dumps(FAKE))]
    api.post(case["url"] + "media/", CLIP, content_type="video/webm")
    work()
    let_time_pass()
    work()

    stored = api.get(case["url"]).json()
    assert [frame.get("label") for frame in stored["frames"]] == ["AI_GENERATED", None, "AI_GENERATED"]
    assert (stored["final_verdict"], stored["result"]["indicators"]) == ("AI_GENERATED", ["hands"])
    assert endpoint.requests[0]["messages"][0]["content"][0]["image_url"]["url"].startswith("data:image/jpeg")
    image = Case.objects.get().media.get(frame_key="frame-1")
    assert f"/media/{image.pk}/" in browser.get(case["page"]).text


def test_a_corrupt_video_fails_and_a_new_upload_is_judged(videos, browser_as, endpoint):
    with_judge(videos, "vision", frames=1)
    browser = browser_as()
    page = browser.post("/projects/videos/cases/new/", {"text": "Clip", "file": BytesIO(CLIP[:200])})[
        "Location"
    ]
    work()
    assert "could not be judged. The video" in text_of(browser.get(page))

    endpoint.script = [says(json.dumps(FAKE))]
    browser.post(page + "media/", {"file": BytesIO(CLIP)})
    work()

    assert Case.objects.get().verdict == "AI_GENERATED"
    endpoint.script = [says('{"verdict": "real"}')]
    browser.post(page + "media/", {"file": BytesIO(CLIP)})
    work()
    assert (Case.objects.get().verdict, "Judge again" in browser.get(page).text) == ("AUTHENTIC", True)


@pytest.mark.xdist_group("models")
def test_a_classifiers_labels_are_mapped_by_the_operator(real_models, tmp_path, capsys):
    import torch
    from transformers import ViTConfig, ViTForImageClassification

    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = ViTForImageClassification(ViTConfig(id2label={0: "human", 1: "artificial"}, **shape))
    model.classifier.weight.data.zero_()
    model.classifier.bias.data = torch.tensor([0.2, 0.8]).log()
    model.save_pretrained(tmp_path / "detector")
    (tmp_path / "detector" / "preprocessor_config.json").write_text(
        '{"image_processor_type": "ViTImageProcessor"}'
    )

    def judge(labels):
        options = {"classifier_model": str(tmp_path / "detector"), "classifier_labels": labels, "frames": 1}
        call_command("judge", str(film(tmp_path / "a.mp4")), **options)
        [frame] = json.loads(capsys.readouterr().out)["frames"]
        return frame["label"], frame["score"], frame["source"]

    assert judge("artificial=fake,human=real") == ("AI_GENERATED", 0.8, "detector")
    assert judge("artificial=real,human=fake") == ("AUTHENTIC", 0.2, "detector")
    with pytest.raises(Exception, match="Its labels are: human, artificial"):
        judge("fake=fake,real=real")
