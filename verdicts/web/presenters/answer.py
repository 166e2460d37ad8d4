"""The Quality page's one sentence on how good the verdicts are, and its one next step."""

from typing import Literal, NamedTuple, TypeAlias

from django.utils.dateformat import format as format_date

from aggregation.learning.report import Report
from verdicts.models import Project
from verdicts.usecases.learning.assurance import Assurance
from verdicts.usecases.learning.quality import Quality
from verdicts.web.presenters.sign_offs import as_percent, bound_of
from verdicts.web.wording import counted, percent, precise_percent

Step: TypeAlias = Literal["", "import", "review", "check", "sign_off", "watch", "adopt", "rates"]


class Answer(NamedTuple):
    sentence: str
    grounds: str
    step: Step


def answer_for(project: Project, known: Assurance, quality: Quality, *, has_proposal: bool) -> Answer:
    budget, signed = project.policy.rules.budget, known.signed
    if not known.cases:
        return Answer("There are no verdicts yet.", "", "import")
    if project.open_sign_off:
        return Answer(
            "A sign-off is finding out how good the verdicts are.", "It needs reviews to go on.", "watch"
        )
    if signed and known.unsigned <= known.cases / 2:
        sentence = f"At most {bound_of(signed)} of the {counted(signed.cases, 'signed verdict')} are wrong."
        day = format_date(signed.closed_at or signed.created_at, "j F Y")
        grounds = f"The sign-off of {day} shows it with {as_percent(signed.confidence)} confidence."
        if known.unsigned:
            return Answer(sentence, f"{grounds} Not signed: {counted(known.unsigned, 'case')}.", "sign_off")
        return Answer(sentence, grounds, "rates")
    is_busy: Step | None = "review" if known.audits_waiting else None
    step: Step = "adopt" if has_proposal else is_busy or "sign_off"
    if project.alarm:
        return Answer(
            "More of the cleared verdicts were wrong than the error budget allows.",
            "Random checks showed it.",
            step,
        )
    if budget and budget.threshold is not None:
        sentence = (
            f"At most {as_percent(budget.max_error)} of the verdicts that the machine clears are wrong."
        )
        return Answer(
            sentence,
            "Random checks show it with 90% confidence, for cases judged under this policy.",
            is_busy or "rates",
        )
    if quality.random:
        return Answer(*_measured(quality.random), step)
    if quality.is_measuring:
        return Answer("The verdicts are being measured.", "This page updates by itself.", "")
    grounds = (
        "Reviews of doubtful cases cannot tell, since the machine’s confident mistakes never reach a person."
    )
    return Answer("Nobody knows yet how many of the cleared verdicts are wrong.", grounds, is_busy or "check")


def _measured(report: Report) -> tuple[str, str]:
    from aggregation.learning.metrics import interval  # Loads scipy.

    score = next(each for each in report["strategies"] if each["strategy"] == report["strategy"])
    cleared = round(report["cases"] * (1 - score["review"]["reviewed"]))
    if not cleared:
        low, high = map(percent, score["interval"])
        grounds = (
            f"By {counted(report['cases'], 'checked case')}, none of them cleared, it is {low} to {high}."
        )
        return f"About {percent(score['accuracy'])} of the machine’s verdicts are right.", grounds
    wrong = round(cleared * (score["review"]["error"] or 0))
    low, high = map(precise_percent, interval(wrong, cleared))
    found = f"{wrong:,} of the {counted(cleared, 'such case')} that were checked were wrong"
    if not wrong:
        return (
            f"At most {high} of the verdicts that the machine clears are likely to be wrong.",
            f"So far {found}.",
        )
    sentence = f"About {percent(wrong / cleared)} of the verdicts that the machine clears are wrong."
    return sentence, f"So far {found}. On other cases like them it could be {low} to {high}."
