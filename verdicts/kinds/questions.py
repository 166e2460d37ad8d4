"""Questions on the desk."""

from typing import Any, get_args

from django import forms

from aggregation.cases import AnswerType
from verdicts.kinds.desk_kind import DeskKind
from verdicts.kinds.forms import CaseForm, LongText, line, number


class QuestionForm(CaseForm):
    text = LongText(label="Question", required=True)
    answer_type = forms.ChoiceField(
        label="Compare answers as",
        required=False,
        choices=[(name, name.capitalize()) for name in get_args(AnswerType)],
    )
    gold = line("Known answer", "Optional.")


class CandidateForm(forms.Form):
    text = LongText(label="Completion", rows=3)
    answer = line("Answer, if already extracted")
    source = line("Model")
    score = number("Score")

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("text") == self.cleaned_data.get("answer") == "":
            self.add_error("text", "Give the completion or its answer.")
        return self.cleaned_data


KIND = DeskKind(
    about="Questions that models answered several times. One answer is picked for each.",
    table="Candidate",
    presenter="verdicts.web.presenters.questions.present",
    demo="verdicts.demo.questions.QUESTIONS",
    forms=(QuestionForm, CandidateForm),
    forms_with_a_judge=(QuestionForm, CandidateForm),
    example={
        "text": "What is 8 times 9?",
        "candidates": [{"text": "The answer is 72."}, {"text": "Answer: 72"}, {"text": "Answer: 81"}],
    },
    judgment_needs="a completion or an answer",
)
