"""Finding the number that a sentence or a calculation arrives at."""

import re
from itertools import pairwise

from aggregation.answers.equations import ROUNDING, is_exact
from aggregation.answers.numbers import FALL_AFTER, FALL_BEFORE, SCALE_WORDS, SPACED_THOUSANDS
from aggregation.answers.units import DENIAL, MONTH
from aggregation.answers.values import Span

_DAY = r"\d{1,2} (?: st | nd | rd | th )? (?!\d)"
_DATE = rf"""
    (?: {_DAY} \.? \ (?:of\ )? {MONTH} \b (?: [.,]?\ \d{{4}} )?
      | {MONTH} \.? \ (?: {_DAY} (?: ,?\ \d{{4}} )? | (?:of\ )? \d{{4}} )
      | \d{{1,2}} (?: \.\ [A-Z][a-zä]++ | \ de\ [a-z]++\ de ) \ \d{{4}} )
"""
_COORDINATE = r"[-−+]? [\w.√∞/^]{1,20}+"
_QUANTITY = re.compile(
    rf"""
      # Inline maths is taken whole. In "$5 or $6" the dollars are money.
      (?P<maths> \\\( (?: [^\\] | \\[^()] )++ \\\)  |  (?<!\\) \$ (?!\s) [^$]{{1,200}}+ (?<![\s\\]) \$ (?!\d) )
    | (?=[\dADFJMNOS]) \b {_DATE}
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
    (?: \b (?i: not | than | least | most | over | under | up\ to | minus | negative | root\ of | half\ of )
      | [<>≤≥≠±] | [<>!]= | \b [a-z] \ [-+] ) \ ? \Z
    """,
    re.VERBOSE,
)
# Brackets around words alone hold no value.
_VALUE = re.compile(r"^[^(\[{]|\d")
_FALL_BEFORE = re.compile(rf"{FALL_BEFORE} \Z", re.VERBOSE | re.IGNORECASE)
# Words before a number that make it a circumstance, as in "after 3 days".
_CIRCUMSTANCE = re.compile(
    r"\b(?:after|before|during|within|in|for|on|at|with|from|over|across|per|each|every)(?: the| all)? \Z",
    re.IGNORECASE,
)
_NAME = re.compile(r"\w\ [A-Z][a-z]++\ \Z")
_JOINED = re.compile(r",? (?:[a-z]++ )??(?:(?:and|or|to) )?")
_MEASURE = (
    r"(?: hour | hr | minute | min | day | week | month | year | foot | feet | ft | pound | lb | dollar ) s?"
)
# What makes two numbers parts of one answer.
_TOGETHER = re.compile(
    rf"""
      (?: \ [a-z]++ ){{0,2}}? ,? \ (?: and | or ) \ (?: [A-Za-z]\w? \ ?=\ ? )?
    | (?: \ [a-z]++ )?? \ (?: to | by | out\ of | of | through ) [ ]
    | (?: \ [a-z]++ )? ,? \ and\ (?:the\ )? [a-z]++ \ (?: is | = ) [ ]
    | [,;] \ (?: [A-Za-z]\w? \ ?=\ ? )?  |  \ {_MEASURE} ,? \  |  \ ? [-+*/×÷·±] \ ?  |  \ [x:] [ ]
    """,
    re.VERBOSE,
)
_ITS_NAME = re.compile(r"\b[A-Za-z]\w? ?= ?\Z")
_ROUNDED = re.compile(rf"\ ? \(? {ROUNDING} \ ?", re.VERBOSE)
_SCALE = re.compile(r"\bscale (?:of|from) \Z|\(\Z")
_RANGE = re.compile(r"[01](?:-| to )(?:5|7|10|100)")
# A last number that says when, or of how many: "in 2 weeks", "across 3 shelves", "in 1990".
_SETTING = re.compile(
    r"""
    (?<!result\ ) (?<!results\ ) (?<!resulting\ ) (?<!resulted\ )
    \b (?: after | before | during | within | in | for | on | over | across | among | per | each | every )
    (?: \ (?: the | all | these | those | her | his | their ) ){0,2} \ \Z
    """,
    re.VERBOSE,
)
_COUNT = re.compile(rf"\d++\ (?!dollar|euro|cent|pound)[a-z] | [12]\d{{3}}\b | {_DATE}", re.VERBOSE)
# A reason or a remark after the result, up to the end of the line.
_AFTERTHOUGHT = re.compile(
    r"""
      (?<!and) (?<!but) (?<!so) (?<!So,) (?<!fore,) (?<!Thus,) \ (?: because | since | assuming | given ) [ ]
      (?: [^,.] | [,.]\d ){1,200}+ \Z
    | (?<=[\w%*]) \ \( (?= [^()]{0,80}? [A-Za-z=*×+] ) [^()]{1,200}+ \) \Z
    """,
    re.VERBOSE,
)
_DENIED = re.compile(DENIAL, re.VERBOSE)
_SENTENCE_BREAK = re.compile(r"[.!?] |\b(?:so|then)\b")


def last_quantity(text: str) -> Span | None:
    """The last number of a sentence with all that belongs to it, but not one that only sets the scene."""
    values = _values(text, _quantities(text))
    if afterthought := len(values) > 1 and _AFTERTHOUGHT.search(text, values[0][1]):
        values = [span for span in values if span[1] <= afterthought.start()]
    while len(values) > 1 and _adds_to(text, values[-2], values[-1]):
        values.pop()
    return _unless_qualified(text, values[-1]) if values else None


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


def has_quantity(text: str) -> bool:
    return _QUANTITY.search(text) is not None


def _values(text: str, quantities: list[Span]) -> list[Span]:
    """The quantities, with those that make one list, range or sum taken as one."""
    values: list[Span] = []
    for start, end in quantities:
        if (
            not values
            or not _TOGETHER.fullmatch(text, values[-1][1], start)
            or _ends_opening(text, values[-1], start)
        ):
            values.append((start, end))
            continue
        name = (
            _ITS_NAME.search(_words_before(text, values[-1])) if "=" in text[values[-1][1] : start] else None
        )
        values[-1] = values[-1][0] - (len(name[0]) if name else 0), end
    return values


def _ends_opening(text: str, before: Span, start: int) -> bool:
    """As the comma does in "After 3 days, 18 are left"."""
    return text.endswith(", ", 0, start) and _CIRCUMSTANCE.search(_words_before(text, before)) is not None


def _adds_to(text: str, result: Span, later: Span) -> bool:
    """Whether a later number only rounds the result, or gives its scale or its circumstances."""
    before = _words_before(text, later)
    if _ROUNDED.fullmatch(text, result[1], later[0]):
        return "." in text[later[0] : later[1]] and is_exact(text[result[0] : result[1]])
    if _SCALE.search(before) and _RANGE.fullmatch(text, *later):
        return True
    if _SENTENCE_BREAK.search(text, result[1], later[0]):
        return False
    return bool(_SETTING.search(before) and _COUNT.match(text, later[0]))


def _quantities(text: str) -> list[Span]:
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
    return [span for span in quantities if not _CIRCUMSTANCE.search(_words_before(text, span))]


def _unless_qualified(text: str, span: Span) -> Span | None:
    """A word that turns the sign is taken along."""
    before = _words_before(text, span)
    if _QUALIFIED.search(before) or _DENIED.match(text, span[1]):
        return None
    if fall := _FALL_BEFORE.search(before):
        return span[0] - len(fall[0]), span[1]
    fall = FALL_AFTER.match(text, span[1])
    return (span[0], fall.end()) if fall else span


def _words_before(text: str, span: Span) -> str:
    return text[max(0, span[0] - 24) : span[0]]
