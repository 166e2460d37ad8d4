"""Videos on the desk."""

from typing import Any

from django import forms

from aggregation.labels import VIDEO_LABELS
from verdicts.kinds.desk_kind import DeskKind
from verdicts.kinds.forms import CaseForm, LongText, line, number, verdict


class VideoForm(CaseForm):
    text = LongText(label="Title", required=True, rows=1)
    media_url = line("Address of the video", "Optional. The server never fetches it.")
    gold = verdict("Known verdict", VIDEO_LABELS, "Not known")


class VideoToJudgeForm(VideoForm):
    file = forms.FileField(
        label="Video", required=False, help_text="MP4, WebM, MOV or MKV, of at most 1 GiB."
    )

    text = LongText(label="Title", rows=1, help_text="Optional with a video, whose name is then used.")

    field_order = ["file", "text"]

    def clean(self) -> dict[str, Any]:
        video = self.cleaned_data.get("file")
        self.cleaned_data["text"] = self.cleaned_data.get("text") or (video.name if video else "")
        if not self.cleaned_data["text"]:
            self.add_error("text", "Give a title or a video.")
        return self.cleaned_data


class FrameForm(forms.Form):
    time = number("Time", "Seconds")
    label = verdict("Verdict", VIDEO_LABELS, "From the score")
    confidence = number("Confidence", "0 to 1")
    score = number("Score", "1 is generated")
    source = line("Detector")
    indicators = LongText(label="Indicators, one to a line", rows=1)

    def clean_indicators(self) -> list[str] | None:
        return [line.strip() for line in self.cleaned_data["indicators"].splitlines() if line.strip()] or None


KIND = DeskKind(
    about="Clips that may be AI-generated. Each has frames that detectors judged.",
    table="Frame",
    presenter="verdicts.web.presenters.videos.present",
    demo="verdicts.demo.videos.VIDEOS",
    forms=(VideoForm, FrameForm),
    forms_with_a_judge=(VideoToJudgeForm, FrameForm),
    example={
        "text": "Quay camera",
        "frames": [{"time": time, "score": score} for time, score in enumerate((0.97, 0.91, 0.2))],
    },
    example_rating="Face swap",
    judgment_needs="a verdict or a score",
    has_media=True,
)
