"""The sources that analysts add to a claim, and the stances that they give its passages.

Both are edits, kept apart from the judgments. So senders, judges, learning and sign-offs see only the machine's
evidence, and only the case's own result counts the analysts'.
"""

from collections.abc import Iterable
from dataclasses import replace

from aggregation import cases as values
from verdicts.formats.fact_checks import AddedSource, Stance
from verdicts.models import Case

SOURCES, STANCES = "sources", "stances"
_REWORDED = "The claim was reworded after this source was added."


def has_analysts_evidence(case: Case) -> bool:
    return bool(case.edits.get(SOURCES) or case.edits.get(STANCES))


def sources_of(case: Case) -> dict[str, AddedSource]:
    return {key: AddedSource(**each) for key, each in case.edits.get(SOURCES, {}).items()}


def stances_of(case: Case) -> dict[str, Stance]:
    return {key: Stance(**each) for key, each in case.edits.get(STANCES, {}).items()}


def passage_of(key: str, source: AddedSource) -> values.Evidence:
    """With the label that a judge has suggested, if one has."""
    passage = values.Evidence(None, text=source.text, url=source.url, key=key, source=source.source)
    if not (suggested := source.suggestion):
        return passage
    scores = {label.value: score for label, score in (suggested.scores or {}).items()} or None
    return replace(passage, label=suggested.label, confidence=suggested.confidence, scores=scores)


def sources_to_judge(case: Case) -> list[values.Evidence]:
    stances = stances_of(case)
    unlabelled = (each for each in sources_of(case).items() if not each[1].suggestion)
    return [passage_of(key, source) for key, source in unlabelled if key not in stances]


def as_edited(case: Case, value: values.Case) -> tuple[values.Case, values.Edits]:
    """What the case's result is worked out from. A person's stance has no confidence, and so counts as 1."""
    if not case.edits:
        return value, values.NO_EDITS
    edits = values.Edits(case.edits.get("left_out", {}), case.edits.get("merged", {}))
    if not has_analysts_evidence(case):
        return value, edits
    stances, added = stances_of(case), (passage_of(*each) for each in sources_of(case).items())
    passages = (
        replace(each, label=stances[each.key].label, confidence=None, scores=None)
        if isinstance(each, values.Evidence) and each.key in stances
        else each
        for each in (*value.judgments, *added)
    )
    return replace(value, judgments=tuple(passages)), edits


def carry_stances(case: Case, replaced: Iterable[values.Judgment], new: Iterable[values.Judgment]) -> None:
    """A stance was taken on a passage's words, so it follows them through a replace, and goes when they do."""
    if not (stances := case.edits.get(STANCES)):
        return
    by_words = {_words(each): stances.pop(each.key) for each in replaced if each.key in stances}
    for passage in new:
        if any(words := _words(passage)) and words in by_words:
            stances.setdefault(passage.key, by_words[words])


def _words(judgment: values.Judgment) -> tuple[str, str]:
    return (judgment.text, judgment.url) if isinstance(judgment, values.Evidence) else ("", "")


def set_aside_after_rewording(case: Case) -> None:
    """They were about another claim. The sources stay on the page, where one press counts each again."""
    sources = case.edits.get(SOURCES, {})
    for key in sources:
        case.edits.setdefault("left_out", {}).setdefault(key, _REWORDED)
    if stances := case.edits.get(STANCES):
        case.edits[STANCES] = {key: stance for key, stance in stances.items() if key in sources}
