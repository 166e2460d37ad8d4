"""Finding the number that a sentence or a calculation arrives at."""

import re
from itertools import pairwise

from aggregation.answers.numbers import FALL_AFTER, FALL_BEFORE, SCALE_WORDS
from aggregation.answers.values import Span

_QUANTITY = re.compile(
    rf"""
      # Inline maths is taken whole. In "$5 or $6" the dollars are money.
      (?P<maths> \\\( (?: [^\\] | \\[^()] )++ \\\)  |  (?<!\\) \$ (?!\s) [^$]{{1,200}}+ (?<![\s\\]) \$ (?!\d) )
    | (?=[-−$€£\\.√\d])
      (?<![\w^{{\\]) (?<![\d)][-+*/×:.,])                    # not part of a name, a power or a longer figure
      (?: (?: [-−] (?<![\w)]-) )? [$€£]? -? | \\? \$ ) (?: \d++\ (?=\d++/\d) )?
      (?: \d++ | \.\d++ | \\[dt]?frac (?: \{{[^{{}}]*+\}} ){{2}} | \\sqrt \{{[^{{}}]*+\}} | √\d++ )
      (?: [-.,:/] \d++ | \{{,\}} \d++ | [eE] [-+]? \d++
        | (?:\ ?[×x]\ ?10)? \^ \{{? -? \d++ \}}? | [¼-¾⅐-⅞²³π] | \\pi )*+
      (?: \ ? (?: \\?% | percent\b | [ap]\.?m\b ) | \ (?:{SCALE_WORDS}) \b | [a-zKM] \b (?!-) )?
    """,
    re.VERBOSE,
)
# Words before a number that make it a bound, a denial or part of a name.
_QUALIFIED = re.compile(
    r"""
    (?: \b (?i: not | than | least | most | over | under | up\ to | minus | negative | root\ of | half\ of )
      | [<>≤≥≠±] ) \ ? \Z
    """,
    re.VERBOSE,
)
_FALL_BEFORE = re.compile(rf"{FALL_BEFORE} \Z", re.VERBOSE | re.IGNORECASE)
# Words before a number that make it a circumstance, as in "after 3 days".
_CIRCUMSTANCE = re.compile(
    r"\b(?:after|before|during|within|in|for|on|at|with|from|over|across|per|each|every)(?: the| all)? \Z",
    re.IGNORECASE,
)
_NAME = re.compile(r"\w\ [A-Z][a-z]++\ \Z")
_JOINED = re.compile(r",? (?:[a-z]++ )??(?:(?:and|or|to) )?")
_EQUALS = re.compile(r"(?<![<>!=])=|≈|\\approx")
# One name, or arithmetic on numbers and their units. "x + 1 = 0" says something else than "0".
_NAMED_VALUE = re.compile(r"\s*+(?:[^\W\d]\w*+|\\text\{[^{}]*+\}|[A-Za-z]{2,}+(?: [A-Za-z]++)++)\s*+")
_VARIABLE = re.compile(r"(?<![A-Za-z\\'])(?!x \$?\d)[A-Za-z](?![A-Za-z])")


def last_quantity(text: str) -> Span | None:
    quantities = _quantities(text)
    return _unless_qualified(text, quantities[-1]) if quantities else None


def stated_quantity(text: str) -> Span | None:
    """The only number in a sentence, the only one in bold, or the only one that is no circumstance."""
    quantities = _quantities(text)
    if len(quantities) > 1:
        bold = [span for span in quantities if text.endswith("**", 0, span[0])]
        quantities = bold or _without_circumstances(text, quantities)
    if len(quantities) != 1 or _NAME.search(_words_before(text, quantities[0])):
        return None
    return _unless_qualified(text, quantities[0])


def has_several_quantities(text: str) -> bool:
    return len(_quantities(text)) > 1


def result_of_equation(text: str) -> Span | None:
    """The right-hand side of "x = 5" or of "9 * 2 = 18"."""
    signs = list(_EQUALS.finditer(text))
    if not signs:
        return None
    first, rest = text[: signs[0].start()], text[signs[0].end() :]
    if _VARIABLE.search(rest) and len(signs) > 1:  # "x = 2, y = 3"
        return None
    if _NAMED_VALUE.fullmatch(first) or not _VARIABLE.search(first):
        return signs[-1].end(), len(text)
    return None


def _quantities(text: str) -> list[Span]:
    matches = _QUANTITY.finditer(text)
    return [match.span() for match in matches if not match["maths"] or not match[0].strip("$\\() ").isalpha()]


def _without_circumstances(text: str, quantities: list[Span]) -> list[Span]:
    """In "from 3 to 5" and "in 2 hours 30 minutes", the second number belongs with the first."""
    if any(_JOINED.fullmatch(text, one[1], other[0]) for one, other in pairwise(quantities)):
        return quantities
    return [span for span in quantities if not _CIRCUMSTANCE.search(_words_before(text, span))]


def _unless_qualified(text: str, span: Span) -> Span | None:
    """A word that turns the sign is taken along."""
    before = _words_before(text, span)
    if _QUALIFIED.search(before):
        return None
    if fall := _FALL_BEFORE.search(before):
        return span[0] - len(fall[0]), span[1]
    fall = FALL_AFTER.match(text, span[1])
    return (span[0], fall.end()) if fall else span


def _words_before(text: str, span: Span) -> str:
    return text[max(0, span[0] - 24) : span[0]]
