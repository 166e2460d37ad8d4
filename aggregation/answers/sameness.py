"""Comparing a person's verdict with the machine's, or with another person's."""

import re
from collections.abc import Mapping
from unicodedata import normalize

from aggregation.answers import canonical
from aggregation.cases import AnswerType
from aggregation.labels import Kind, Labels
from aggregation.own_labels import label_key
from aggregation.result import Result

_LATEX_COMMAND = re.compile(r"\\[a-zA-Z]+")
_WORD_OR_SIGN = re.compile(r"[^\W\d_]+|[%‰¢°]")


def _answer_type(result: Result | None) -> AnswerType:
    return result.get("answer_type", "auto") if result else "auto"


def _key(verdict: str | None, answer_type: AnswerType) -> str | None:
    answer = canonical(verdict, answer_type) if verdict else None
    return answer.key if answer else verdict or None


def same_verdict(one: str | None, other: str | None, result: Result | None) -> bool:
    """Answers are read in the way that the result's candidates were."""
    if result and not Kind(result["kind"]).spec.has_answers:
        return same_label(one, other)
    return same_answer(one, other, _answer_type(result))


def same_label(one: str | None, other: str | None) -> bool:
    return one == other or label_key(one or "") == label_key(other or "")


def same_answer(one: str | None, other: str | None, answer_type: AnswerType) -> bool:
    return one == other or _key(one, answer_type) == _key(other, answer_type)


def plainly_same(one: str | None, other: str | None, result: Result | None) -> bool:
    """The same with no word dropped. A unit after a model's number is noise, but a person may mean `64 cents`."""
    return same_verdict(one, other, result) and _words(one) == _words(other)


def _words(verdict: str | None) -> list[str]:
    return sorted(_WORD_OR_SIGN.findall(_LATEX_COMMAND.sub(" ", normalize("NFKC", verdict or "")).casefold()))


def counted_as(answer: str | None, merged: Mapping[str, str]) -> str | None:
    """The answer that an analyst has merged this one into, or else itself."""
    passed = set()
    while answer and answer in merged and answer not in passed:
        passed.add(answer)
        answer = merged[answer]
    return answer


def lookalike(typed: str | None, result: Result | None) -> str | None:
    """The result's answer that this would be counted as if a model had written it, though its words differ."""
    given = [share["label"] for share in result["breakdown"]] if result and typed else []
    alike = [label for label in given if same_verdict(typed, label, result)]
    return alike[0] if alike and not any(plainly_same(typed, label, result) for label in alike) else None


def read_verdict(kind: Kind, labels: Labels, written: str | None, result: Result | None) -> str | None:
    """A verdict as the result spells it, or an answer as it was typed. A question with no right answer has none."""
    written = (written or "").strip()
    if not kind.spec.has_answers:
        return labels.read(written, "verdict")
    if not written:
        return None
    given = [share["label"] for share in result["breakdown"]] if result else []
    if written in given:
        return written
    return next((label for label in given if plainly_same(written, label, result)), written)
