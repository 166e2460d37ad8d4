"""Deciding from all of a case's answers whether they are numbers, choices, maths or text."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto

from aggregation.answers.choices import mentioned_choice, read_choice
from aggregation.answers.edges import part_of
from aggregation.answers.equations import result_of_equation, shows_working
from aggregation.answers.last_values import last_quantity
from aggregation.answers.maths import looks_like_maths, without_presentation
from aggregation.answers.numbers import read_number, simple_amount
from aggregation.answers.quantities import stated_quantity
from aggregation.answers.values import EXPLICIT, YES_OR_NO, Found
from aggregation.cases import AnswerType

_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2,}")
_FUNCTIONS = frozenset(("sin", "cos", "tan", "log", "ln", "exp", "sqrt", "or", "and"))
_SENTENCE_WORDS = 3
_LONGEST_BARE_ANSWER = 2_000
# A few words that lead up to a number, unlike the name in "Apollo 11".
_CLAUSE = re.compile(
    r"(?:\b(?:is|equals|[Ii]t's|So|Thus|Therefore),?|[A-Za-z]{2} (?!and|mod)[a-z]{3,20}|[a-z]:) [-$\d]"
)
_REFUSAL = re.compile(
    r"(?:I(?:'\w+| \w+)|sorry|unfortunately|cannot|can't|unable|unknown|unsure|no idea|not sure)\b",
    re.IGNORECASE,
)
# Without an option beside them, "e" is a constant and "E. coli" is a name.
_UNLIKELY_OPTION = re.compile(r"[a-z]$|[A-Z]\. [a-z]|I, ")
_FIGURES = re.compile(r"[-\d.][-\d.,:;/ %]*+(?:(?:and|or|to) [-\d.]++|[ap]\.?m\.?)?", re.IGNORECASE)


class Shape(Enum):
    NUMBER = auto()
    CHOICE = auto()
    MATHS = auto()
    TEXT = auto()
    SENTENCE = auto()


def shape_of(text: str) -> Shape:
    if simple_amount(text):
        return Shape.NUMBER
    if len(text) > _LONGEST_BARE_ANSWER:
        return Shape.SENTENCE
    plain = without_presentation(text)
    if read_number(plain):
        return Shape.NUMBER
    if read_choice(plain) and not _UNLIKELY_OPTION.match(plain):
        return Shape.CHOICE
    words = sum(word not in _FUNCTIONS for word in _WORD.findall(plain))
    if words >= _SENTENCE_WORDS or _REFUSAL.match(plain) or _CLAUSE.search(plain):
        return Shape.SENTENCE
    is_maths = "\\" in text or looks_like_maths(plain) or _FIGURES.fullmatch(plain)
    return Shape.MATHS if is_maths else Shape.TEXT


def equation_result(found: Found) -> Found | None:
    """The number that "x = 5" or "9 * 2 = 18" comes to."""
    result = part_of(found, result_of_equation(found.text))
    return result if result and shape_of(result.text) is Shape.NUMBER else None


def is_refusal(text: str) -> bool:
    return _REFUSAL.match(text) is not None


def prevailing_type(answers: Iterable[Found]) -> AnswerType:
    """The type with the most support. Only counts matter, so the order of the candidates cannot."""
    support: Counter[AnswerType] = Counter()
    for found in answers:
        answer_type, weight = _support(found)
        support[answer_type] += weight
    if not support.total():
        return "text"
    by_priority: tuple[AnswerType, ...] = ("number", "choice", "math", "text")
    return max(by_priority, key=support.__getitem__)


def _support(found: Found) -> tuple[AnswerType, int]:
    """A bare answer counts double what a sentence suggests, and a refusal not at all."""
    if found.origin in YES_OR_NO:
        return "text", 2
    match shape_of(found.text):
        case Shape.NUMBER:
            return "number", 2
        case Shape.CHOICE:
            return "choice", 2
        case Shape.MATHS:  # A calculation on the last line is there for its result.
            is_working = found.origin not in EXPLICIT or shows_working(found.text)
            return "number" if is_working and equation_result(found) else "math", 2
        case Shape.TEXT:
            return "text", 2
    if mentioned_choice(found.text):
        return "choice", 1
    quantity = stated_quantity if found.origin in EXPLICIT else last_quantity
    if quantity(found.text):
        return "number", 1
    return "text", 0 if is_refusal(found.text) else 1
