"""The fields of a case and of its judgments. They only gather values: `parse_case` does the checking."""

from typing import Any, get_args

from django import forms

from aggregation.cases import AnswerType
from aggregation.labels import VERDICTS, Kind, NLILabel
from verdicts.web.managing.forms import LongText
from verdicts.web.wording import verdict_words, words

_STANCES = [
    (NLILabel.ENTAILMENT.value, "Supports"),
    (NLILabel.CONTRADICTION.value, "Refutes"),
    (NLILabel.NEUTRAL.value, "Neutral"),
]


def _line(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(label=label, required=False, help_text=help_text)


def _number(label: str, hint: str = "") -> forms.FloatField:
    return forms.FloatField(label=label, required=False, widget=forms.NumberInput({"placeholder": hint}))


def _verdict(label: str, kind: Kind, blank: str) -> forms.ChoiceField:
    choices = [("", blank), *((verdict, verdict_words(verdict)) for verdict in VERDICTS[kind])]
    return forms.ChoiceField(label=label, required=False, choices=choices)


class CaseForm(forms.Form):
    id = _line("Your id for it", "Optional. One is made from the content.")

    field_order = ["text"]


class ClaimForm(CaseForm):
    text = LongText(label="Claim", required=True)
    gold = _verdict("Known verdict", Kind.CLAIM, "Not known")


class VideoForm(CaseForm):
    text = LongText(label="Title", required=True, rows=1)
    media_url = _line("Address of the video", "Optional. The server never fetches it.")
    gold = _verdict("Known verdict", Kind.VIDEO, "Not known")


class QuestionForm(CaseForm):
    text = LongText(label="Question", required=True)
    answer_type = forms.ChoiceField(
        label="Compare answers as",
        required=False,
        choices=[(name, words(name)) for name in get_args(AnswerType)],
    )
    gold = _line("Known answer", "Optional.")


class PassageForm(forms.Form):
    text = LongText(label="Passage")
    label = forms.ChoiceField(label="Stance", choices=[("", "Choose…"), *_STANCES])
    confidence = _number("Confidence", "0 to 1")
    source = _line("Source")
    url = _line("Link")
    published_at = forms.CharField(
        label="Published", required=False, widget=forms.TextInput({"type": "date"})
    )


class PassageToJudgeForm(PassageForm):
    label = forms.ChoiceField(label="Stance", required=False, choices=[("", "Ask the judge"), *_STANCES])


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
    time = _number("Time", "Seconds")
    label = _verdict("Verdict", Kind.VIDEO, "From the score")
    confidence = _number("Confidence", "0 to 1")
    score = _number("Score", "1 is generated")
    source = _line("Detector")
    indicators = LongText(label="Indicators, one to a line", rows=1)

    def clean_indicators(self) -> list[str] | None:
        return [line.strip() for line in self.cleaned_data["indicators"].splitlines() if line.strip()] or None


class CandidateForm(forms.Form):
    text = LongText(label="Completion", rows=3)
    answer = _line("Answer, if already extracted")
    source = _line("Model")
    score = _number("Score")

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("text") == self.cleaned_data.get("answer") == "":
            self.add_error("text", "Give the completion or its answer.")
        return self.cleaned_data


FORMS: dict[Kind, tuple[type[CaseForm], type[forms.Form]]] = {
    Kind.CLAIM: (ClaimForm, PassageForm),
    Kind.VIDEO: (VideoForm, FrameForm),
    Kind.QUESTION: (QuestionForm, CandidateForm),
}
FORMS_WITH_A_JUDGE = FORMS | {
    Kind.CLAIM: (ClaimForm, PassageToJudgeForm),
    Kind.VIDEO: (VideoToJudgeForm, FrameForm),
}
