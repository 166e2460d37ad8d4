"""Finding the numbers in a sentence, and the one that it states."""

import re
from itertools import pairwise

from aggregation.answers.numbers import FALL_AFTER, FALL_BEFORE, SCALE_WORDS, SPACED_THOUSANDS
from aggregation.answers.units import DENIAL, MONTH
from aggregation.answers.values import Span

_DAY = r"\d{1,2} (?: st | nd | rd | th )? (?!\d)"
DATE = rf"""
    (?: {_DAY} \.? \ (?:of\ )? {MONTH} \b (?: [.,]?\ \d{{4}} )?
      | {MONTH} \.? \ (?: {_DAY} (?: ,?\ \d{{4}} )? | (?:of\ )? \d{{4}} )
      | \d{{1,2}} (?: \.\ [A-Z][a-zä]++ | \ (?i:{MONTH}) | \ de\ [a-z]++\ de ) \ \d{{4}} )
"""
_COORDINATE = r"[-−+]? [\w.√∞/^]{1,20}+"
_QUANTITY = re.compile(
    rf"""
      # Inline maths is taken whole. In "$5 or $6" the dollars are money.
      (?P<maths> \\\( (?: [^\\] | \\[^()] )++ \\\)  |  (?<!\\) \$ (?!\s) [^$]{{1,200}}+ (?<![\s\\]) \$ (?!\d) )
    | (?=[\dADFJMNOS]) \b {DATE}
    | (?<![\w)]) [(\[{{] \ ? {_COORDINATE} (?: [,;] \ ? {_COORDINATE} )++ \ ? [)\]}}]
    | (?=[-−$€£\\.√\d])
      (?<![\w^{{\\]) (?<![\d)][-+*/×:.,])                    # not part of a name, a power or a longer figure
      (?: (?: [-−] (?<![\w)]-) )? [$€£]? -? | \\? \$ ) (?: \d++\ (?=\d++/\d) )?
      (?: {SPACED_THOUSANDS} | \d++ | \.\d++ | \\[dt]?frac (?: \{{[^{{}}]*+\}} ){{2}} | \\sqrt \{{[^{{}}]*+\}} | √\d++ )
      (?: [-.,:/] \d++ | \{{,\}} \d++ | [eE] [-+]? \d++
        | (?:\ ?[×x]\ ?10)? \^ \{{? -? \d++ \}}? | [¼-¾⅐-⅞²³π] | \\pi )*+
      (?: \ ? (?: \\?% | percent\b | [ap]\.?m\b ) | \ (?:{SCALE_WORDS}) \b | [a-zKM] \b (?!-)
        | \ (?: BCE? | AD | CE ) \b | (?: - [a-z]++ )++ (?: -\d++ | - [a-z]++ )*+
        | (?: °\ ? | \ (?: degrees | [a-z]{{1,6}} ) \  | \  ) (?: north | south | east | west ) \b | °\ ?[NSEW]\b )?
    """,
    re.VERBOSE,
)
# Words before a number that make it a bound, a denial or part of a name.
_QUALIFIED = re.compile(
    r"""
    (?: \b (?i: not | than | least | most | over | under | (?<!add\ ) (?<!adds\ ) up\ to
          | minus | negative | root\ of | half\ of )
      | [<>≤≥≠±] | [<>!]= | \b [a-z] \ [-+] ) \ ? \Z
    """,
    re.VERBOSE,
)
# Brackets around words alone hold no value.
_VALUE = re.compile(r"^[^(\[{]|\d")
_FALL_BEFORE = re.compile(rf"{FALL_BEFORE} \Z", re.VERBOSE | re.IGNORECASE)
# Words before a number that make it a circumstance, as in "after 3 days".
CIRCUMSTANCE = re.compile(
    r"\b(?:after|before|during|within|in|for|on|at|with|from|over|across|per|each|every)(?: the| all)? \Z",
    re.IGNORECASE,
)
_NAME = re.compile(r"\w\ [A-Z][a-z]++\ \Z")
_JOINED = re.compile(r",? (?!(?:in|after|for|over|during|within|across) )(?:[a-z]++ )??(?:(?:and|or|to) )?")
_DENIED = re.compile(DENIAL, re.VERBOSE)


def stated_quantity(text: str) -> Span | None:
    """The only number in a sentence, the only one in bold, or the only one that is no circumstance."""
    quantities = find_quantities(text)
    if len(quantities) > 1:
        bold = [span for span in quantities if text.endswith("**", 0, span[0])]
        quantities = bold or _without_circumstances(text, quantities)
    if len(quantities) != 1 or _NAME.search(words_before(text, quantities[0])):
        return None
    return unless_qualified(text, quantities[0])


def has_several_quantities(text: str) -> bool:
    return len(find_quantities(text)) > 1


def has_quantity(text: str) -> bool:
    return _QUANTITY.search(text) is not None


def find_quantities(text: str) -> list[Span]:
    matches = _QUANTITY.finditer(text)
    return [
        match.span()
        for match in matches
        if _VALUE.search(match[0]) and not match[0].strip("$\\() ").isalpha()
    ]


def _without_circumstances(text: str, quantities: list[Span]) -> list[Span]:
    """In "from 3 to 5" and "in 2 hours 30 minutes", the second number belongs with the first."""
    if any(_JOINED.fullmatch(text, one[1], other[0]) for one, other in pairwise(quantities)):
        return quantities
    return [span for span in quantities if not CIRCUMSTANCE.search(words_before(text, span))]


def unless_qualified(text: str, span: Span) -> Span | None:
    """A word that turns the sign is taken along."""
    before = words_before(text, span)
    if _QUALIFIED.search(before) or _DENIED.match(text, span[1]):
        return None
    if fall := _FALL_BEFORE.search(before):
        return span[0] - len(fall[0]), span[1]
    fall = FALL_AFTER.match(text, span[1])
    return (span[0], fall.end()) if fall else span


def words_before(text: str, span: Span) -> str:
    return text[max(0, span[0] - 24) : span[0]]
