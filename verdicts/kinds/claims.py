"""Claims on the desk."""

from django import forms

from aggregation.labels import CLAIM_LABELS, NLILabel
from verdicts.kinds.desk_kind import DeskKind
from verdicts.kinds.forms import CaseForm, LongText, line, number, verdict

STANCES = [
    (NLILabel.ENTAILMENT.value, "Supports"),
    (NLILabel.CONTRADICTION.value, "Refutes"),
    (NLILabel.NEUTRAL.value, "Neutral"),
]


class ClaimForm(CaseForm):
    text = LongText(label="Claim", required=True)
    gold = verdict("Known verdict", CLAIM_LABELS, "Not known")


class PassageForm(forms.Form):
    text = LongText(label="Passage")
    label = forms.ChoiceField(label="Stance", choices=[("", "Choose…"), *STANCES])
    confidence = number("Confidence", "0 to 1")
    source = line("Source")
    url = line("Link")
    published_at = forms.CharField(
        label="Published", required=False, widget=forms.TextInput({"type": "date"})
    )


class PassageToJudgeForm(PassageForm):
    label = forms.ChoiceField(label="Stance", required=False, choices=[("", "Ask the judge"), *STANCES])


KIND = DeskKind(
    about="Statements to check. Each has passages that a model judged to support or refute it.",
    table="Evidence",
    presenter="verdicts.web.presenters.claims.present",
    demo="verdicts.demo.claims.CLAIMS",
    forms=(ClaimForm, PassageForm),
    forms_with_a_judge=(ClaimForm, PassageToJudgeForm),
    example={
        "text": "The ferry runs all year.",
        "evidence": [
            {"label": "supports", "confidence": 0.9, "text": "Sailings are daily, in every season."},
            {"label": "refutes", "confidence": 0.7, "text": "The ferry is laid up in January."},
        ],
    },
    example_rating="Missing context",
    judgment_needs="a stance",
    has_library=True,
    is_fact_checked=True,
    own_exports=("claimreview",),
)
