"""Finding the value in an answer that also names it, works it out or rounds it."""

import re

from aggregation.answers.maths import without_presentation
from aggregation.answers.numbers import read_number
from aggregation.answers.values import Span

_EQUALS = re.compile(r"(?<![<>!=])=|≈|\\approx")
# One name, or arithmetic on numbers and their units. "x + 1 = 0" says something else than "0".
_NAMED_VALUE = re.compile(r"\s*+(?:[^\W\d]\w*+|\\text\{[^{}]*+\}|[A-Za-z]{2,}+(?: [A-Za-z]++)++)\s*+")
_VARIABLE = re.compile(r"(?<![A-Za-z\\'])(?!x \$?\d)[A-Za-z](?![A-Za-z])")
_NEXT_EQUATION = re.compile(r"(?:[,;]|\b(?:and|or)) (?:the )?(?!total)[A-Za-z]\w*+ ?=")
_ARITHMETIC = re.compile(r"[\d)] ?[-+*/×·÷^] ?[\d(]|\\(?:times|cdot|div|d?frac)")
_LEFT_SIDE = re.compile(
    r"""
    (?P<name> \( [A-Za-z] (?: ,\ ? [A-Za-z] )++ \) | [A-Za-z] (?: _?\d | \([a-z]\) )? )
    \ ? [=∈] (?P<value> [^=∈<>≤≥]++ )
    """,
    re.VERBOSE,
)
_NAMING_SIGN = re.compile(r"=|∈|\\in(?![a-z])")
_LETTER = re.compile(r"(?<![A-Za-z\\])[A-Za-z](?![A-Za-z])")
ROUNDING = (
    r"(?: ≈ | \\approx | ~ | ,?\ (?: or | which\ is ) \ (?: about | approximately | roughly | around ) )"
)
_ROUNDED = re.compile(
    rf"\(? {ROUNDING} \ ? -? (?: \d*+ \.\d++ (?: \ ?\\?% )? | \d++ \\?% ) (?: \ [a-z]++ ){{0,2}} \)? \Z",
    re.VERBOSE,
)
_IRRATIONAL = re.compile(r"[√π]|\b(?:sqrt|pi|ln)\b|\be\^")


def result_of_equation(text: str) -> Span | None:
    """The right-hand side of "x = 5", of "9 * 2 = 18" or of "p + q = 41 + 17 = 58"."""
    signs = list(_EQUALS.finditer(text))
    if not signs:
        return None
    first, rest = text[: signs[0].start()], text[signs[0].end() :]
    if len(signs) > 1 and (_VARIABLE.search(rest) or _NEXT_EQUATION.search(rest)):
        return None  # "x = 2, y = 3"
    if _NAMED_VALUE.fullmatch(first) or not _VARIABLE.search(first) or shows_working(text):
        return signs[-1].end(), len(text)
    return None


def shows_working(text: str) -> bool:
    """Whether something with a name is set equal to a sum, and that to its result."""
    sides = _EQUALS.split(text)
    return len(sides) > 2 and bool(_VARIABLE.search(sides[0]) and _ARITHMETIC.search(sides[-2]))


def before_rounding(text: str) -> Span | None:
    """The "2/3" of "2/3 ≈ 0.67". A sum that is followed by its rounded result has no such part."""
    rounded = _ROUNDED.search(text)
    if rounded is None:
        return None
    return (0, rounded.start()) if is_exact(_EQUALS.split(text[: rounded.start()])[-1]) else None


def is_exact(value: str) -> bool:
    """Whether it is a fraction or an irrational number, which a decimal can only come near."""
    plain = without_presentation(value)
    return bool(_IRRATIONAL.search(plain) or (("/" in plain or "\\frac" in plain) and read_number(plain)))


def named_value(text: str) -> tuple[str, Span] | None:
    """The name in "y = 2x + 1" or "(a, b) = (4, 1)", and where its value is."""
    sign = _NAMING_SIGN.search(text)
    match = sign and _LEFT_SIDE.fullmatch(without_presentation(text))
    if sign is None or match is None:
        return None
    name = match["name"].replace(" ", "")
    letters = _LETTER.findall(name) if name[0] == "(" else [name[0]]
    # The order of (b, a) says something, and x = 2x + 1 has yet to be solved.
    if letters != sorted(letters) or not set(letters).isdisjoint(_LETTER.findall(match["value"])):
        return None
    return name, (sign.end(), len(text))
