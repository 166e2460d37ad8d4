"""Questions on the desk."""

from typing import Any, get_args

from django import forms

from aggregation.cases import AnswerType
from verdicts.kinds.columns import Columns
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
    columns=Columns(
        of_case="id question gold answer_type",
        of_judgment="candidate answer score tokens source created_at finish_reason key",
        synonyms={
            "id": "question id, problem id, prompt id, qid",
            "question": "question text, prompt, problem",
            "gold": "gold answer, correct answer, expected answer, reference answer, target",
            "candidate": "candidates, candidate text, completion, response, output, generation",
            "answer": "final answer, extracted answer, predicted answer, model answer, prediction",
            "score": "reward",
            "tokens": "token count, num tokens, n tokens, completion tokens",
            "created_at": "created",
            "finish_reason": "stop reason",
            "key": "candidate id",
        },
        judgment_text="candidate",
        voting=("candidate", "answer"),
        two_faced="answer",
        other_votes=("candidate",),
        vote_patterns={
            "(?:model|llm|generated)(?:output|response|completion|text)": "candidate",
            "(?!true|gold|ground|correct|expected|ref|right|target|has|is|no).+answer": None,
        },
        unused_options={"label_numbers", "label_order", "score_as", "scale"},
    ),
    forms=(QuestionForm, CandidateForm),
    forms_with_a_judge=(QuestionForm, CandidateForm),
    example={
        "text": "What is 8 times 9?",
        "candidates": [{"text": "The answer is 72."}, {"text": "Answer: 72"}, {"text": "Answer: 81"}],
    },
    judgment_needs="a completion or an answer",
)
