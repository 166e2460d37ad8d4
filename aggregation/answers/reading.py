"""Reading the answers of a case's candidates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from aggregation.cases import AnswerType, Candidate

_EXPLICIT = re.compile(r'(?:"answer":|answer is:?|answer:|####|\\boxed\{)\s*([^\n}]+)', re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d{1,8})?")


@dataclass(frozen=True, slots=True)
class Answer:
    key: str
    spelling: str
    span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    answer_type: AnswerType
    answers: tuple[Answer | None, ...]


def read_answers(candidates: Sequence[Candidate], answer_type: AnswerType = "auto") -> Reading:
    resolved: AnswerType = "text" if answer_type == "auto" else answer_type
    return Reading(resolved, tuple(_read(candidate, resolved) for candidate in candidates))


def canonical(answer: str, answer_type: AnswerType) -> Answer | None:
    spelling = answer.strip(" \n\t*\"'.!$()")
    if _NUMBER.fullmatch(spelling):
        spelling = f"{Decimal(spelling).normalize():f}"
    return Answer(spelling.casefold(), spelling) if spelling else None


def matches_gold(answer: str, gold: str, answer_type: AnswerType) -> bool:
    ours, theirs = canonical(answer, answer_type), canonical(gold, answer_type)
    return ours is not None and theirs is not None and ours.key.rstrip("%") == theirs.key.rstrip("%")


def is_cut_off(candidate: Candidate) -> bool:
    return candidate.finish_reason in ("length", "content_filter")


def _read(candidate: Candidate, answer_type: AnswerType) -> Answer | None:
    if candidate.answer is not None:
        return canonical(candidate.answer, answer_type)
    text = candidate.text.rstrip()
    spans = [match.span(1) for match in _EXPLICIT.finditer(text)]
    if not spans and is_cut_off(candidate):
        return None
    start, end = spans[-1] if spans else (text.rfind("\n") + 1, len(text))
    answer = canonical(text[start:end], answer_type)
    return answer and replace(answer, span=(start, end))
