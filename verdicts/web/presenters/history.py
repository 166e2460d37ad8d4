"""A case's history, as a sentence for each entry."""

from collections.abc import Sequence

from django.template.defaultfilters import truncatechars
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst

from aggregation.answers.written import as_written
from aggregation.result import Result
from verdicts.kinds.claims import STANCES
from verdicts.models import Case, EventKind, Stage
from verdicts.usecases.review.history import RESULT, REVIEW, HistoryEntry
from verdicts.web.presenters import markup
from verdicts.web.presenters.judgment_names import judgment_names
from verdicts.web.wording import counted, judgment_noun, precise_percent, words

_OF_A_JUDGMENT = (EventKind.LEFT_OUT, EventKind.COUNTED_AGAIN)
_STAGES = {Stage.FIRST: "First review", Stage.SECOND: "Second review", Stage.LEAD: "Lead’s decision"}


def sentences(case: Case, entries: Sequence[HistoryEntry], result: Result | None) -> list[str]:
    """`result` is the case's latest, which knows how its answers are written."""
    names = judgment_names(
        case, {entry.details.get("key", "") for entry in entries if entry.kind in _OF_A_JUDGMENT}
    )
    return [
        _edit(entry, names[entry.details.get("key", "")])
        if entry.kind in _OF_A_JUDGMENT
        else sentence(entry, result, case.project.kind)
        for entry in entries
    ]


def _edit(entry: HistoryEntry, name: str) -> str:
    told = format_html(
        "<bdi>{}</bdi> <b>{}</b>", capfirst(truncatechars(name, 100)), words(entry.kind).lower()
    )
    return _joined(told, _if(entry.by, " by <bdi>{}</bdi>"))


def sentence(entry: HistoryEntry, result: Result | None, kind: str) -> str:
    details = entry.details
    if entry.kind == RESULT:
        if not (found := details.get("result")):
            return _bold("Failed")
        verdict = markup.verdict(as_written(found, found["verdict"]), kind)
        return format_html("<b>Aggregated</b> as {} under policy {}", verdict, details["policy_version"])
    if entry.kind == REVIEW:
        return _review(entry, result, kind)
    if entry.kind == EventKind.RECEIVED:
        return _received(entry, judgment_noun(kind))
    if entry.kind == EventKind.SIGNED:
        verdict = markup.verdict(as_written(result, details["verdict"]), kind)
        told = "<b>Signed off</b> as {}, in a batch with at most {} wrong"
        return format_html(told, verdict, precise_percent(details["error_bound"]))
    if entry.kind == EventKind.REOPENED:
        was, now = (markup.verdict(details.get(name), kind) for name in ("was", "now"))
        return format_html("<b>Reopened</b> when the machine’s verdict changed from {} to {}", was, now)
    return _joined(_event(entry, judgment_noun(kind)), _if(entry.by, " by <bdi>{}</bdi>"))


def decision_in(entry: HistoryEntry, result: Result | None, kind: str) -> str:
    said = entry.details.get
    return markup.decision(said("verdict"), said("typed"), said("rating"), result, kind)


def _review(entry: HistoryEntry, result: Result | None, kind: str) -> str:
    details, muted = entry.details, ' <span class="muted">{}</span>'
    return _joined(
        format_html("<b>{}</b> by <bdi>{}</bdi>: ", _STAGES.get(details["stage"], "Reviewed"), entry.by),
        format_html(muted, "hidden until the second review is in")
        if details["hidden"]
        else decision_in(entry, result, kind),
        " overruling the machine" if details.get("overrules") else "",
        format_html(muted, "(imported)") if details["imported"] else "",
    )


def _received(entry: HistoryEntry, noun: str) -> str:
    added, replaced = entry.details.get("added"), entry.details.get("replaced")
    previous = entry.details.get("previous") or {}
    text = previous.get("text") or ""
    return _joined(
        _bold("Received"),
        f" {counted(added, noun)}" if added else " the case" if entry.revision == 1 else " a change",
        f", replacing {counted(replaced, noun)}" if replaced else "",
        _if(entry.by, " from <bdi>{}</bdi>"),
        _if(truncatechars(text, 300), " <br>Its text had been “<bdi>{}</bdi>”"),
        format_html("<br>{}", "Its fields changed") if previous.get("fields") else "",
    )


def _event(entry: HistoryEntry, noun: str) -> str:
    def detail(name: str, length: int = 60) -> str:
        return truncatechars(entry.details.get(name, ""), length)

    match entry.kind:
        case EventKind.ASSIGNED:
            return _if(entry.details.get("to"), "<b>Assigned</b> to <bdi>{}</bdi>") or _bold("Unassigned")
        case EventKind.JUDGED:
            count = counted(entry.details.get("count", 0), noun)
            return format_html("<b>Judged</b> by <bdi>{}</bdi>: {}", entry.details.get("model", ""), count)
        case EventKind.ESCALATED:
            return _joined(_bold("Escalated"), " to a lead")
        case EventKind.SOURCE_ADDED:
            return format_html("Source <bdi>{}</bdi> <b>added</b>", detail("source"))
        case EventKind.STANCE_CHANGED:
            stance = dict(STANCES).get(entry.details["stance"], "").lower()
            return format_html(
                "Passage <bdi>{}</bdi>: <b>stance changed</b> to “{}”", detail("key", 40), stance
            )
        case EventKind.DRAFTED | EventKind.PUBLISHED | EventKind.CORRECTED | EventKind.WITHDRAWN:
            return format_html("Write-up <b>{}</b>", entry.kind)
        case EventKind.MERGED:
            told = "Answer “<bdi>{}</bdi>” <b>merged</b> into “<bdi>{}</bdi>”"
            return format_html(told, detail("answer"), detail("into"))
        case EventKind.SEPARATED:
            return format_html("Answer “<bdi>{}</bdi>” <b>separated</b> again", detail("answer"))
        case EventKind.UNDECIDABLE:
            return _bold("Given up as undecidable")
        case EventKind.UPLOADED:
            return _bold("Media uploaded")
    return _bold("Comment" if entry.kind == EventKind.COMMENTED else words(entry.kind))


def _bold(text: str) -> str:
    return format_html("<b>{}</b>", text)


def _if(value: object, layout: str) -> str:
    return format_html(layout, value) if value else ""


def _joined(*parts: str) -> str:
    return format_html_join("", "{}", zip(parts))
