"""Finding the value that an unmarked sentence arrives at, whole and past what only adds to it."""

import re

from aggregation.answers.equations import ROUNDING, is_exact
from aggregation.answers.quantities import CIRCUMSTANCE, DATE, find_quantities, unless_qualified, words_before
from aggregation.answers.values import Span

_MEASURE = (
    r"(?: hour | hr | minute | min | day | week | month | year | foot | feet | ft | pound | lb | dollar ) s?"
)
# What makes two numbers parts of one answer.
_TOGETHER = re.compile(
    rf"""
      (?: \ [a-z]++ ){{0,2}}? ,? \ (?: and | or ) \ (?: [A-Za-z]\w? \ ?=\ ? )?
    | (?: \ [a-z]++ )?? \ (?: to | by | out\ of (?:\ a\ \w++ (?:\ of)? )? | of | through | remainder | R ) [ ]
    | (?: \ [a-z]++ )? ,? \ and\ (?:the\ )? [a-z]++ \ (?: is | = ) [ ]
    | [,;] \ (?: [A-Za-z]\w? \ ?=\ ? )?  |  \ {_MEASURE} ,? \  |  \ ? [-–+*/×÷·±] \ ?  |  \ [x:] [ ]
    """,
    re.VERBOSE,
)
_MEASURED = re.compile(rf"\d++ \ {_MEASURE} \b", re.VERBOSE)
_ITS_NAME = re.compile(r"\b[A-Za-z]\w? ?= ?\Z")
_ROUNDED = re.compile(rf"\ ? \(? {ROUNDING} \ ?", re.VERBOSE)
_SCALE = re.compile(r"\bscale (?:of|from) \Z|\bon an? \Z|\(\Z")
_RANGE = re.compile(r"[01](?:[-–]| to )(?:5|7|10|100)|\d++-(?:point|star)")
_EMPHASIS = re.compile(r"^(?:\*\*|\]\])(?=[ ,])|(?<= )\*\*\Z")
# A last number that says when, or of how many: "in 2 weeks", "across 3 shelves", "in 1990".
_SETTING = re.compile(
    r"""
    (?<!result\ ) (?<!results\ ) (?<!resulting\ ) (?<!resulted\ )
    \b (?: after | before | during | within | in | for | on | over | across | among | per | each | every
         | end\ of | course\ of )
    (?: \ (?: the | all | these | those | her | his | their ) ){0,2} \ \Z
    """,
    re.VERBOSE,
)
_NUMBERED_OR_DONE = re.compile(
    r"\b(?:(?:on|in|by) (?:day|week|month|year)|after [a-z]{1,12}ing(?: away| out| up)?) \Z"
)
_COUNT = re.compile(rf"\d++\ (?!dollar|euro|cent|pound)[a-z] | [12]\d{{3}}\b | {DATE}", re.VERBOSE)
# A reason or a remark after the result, up to the end of the line.
_AFTERTHOUGHT = re.compile(
    r"""
      (?<!and) (?<!but) (?<!so) (?<!So,) (?<!fore,) (?<!Thus,) \ (?: because | since | assuming ) [ ]
      (?: [^,.=] | [,.]\d ){1,200}+ \Z
    | (?<=[\w%*]) \ \( (?= [^()]{0,80}? [A-Za-z*×+] ) [^()=]{1,200}+ \) \Z
    """,
    re.VERBOSE,
)
_GIVEN = re.compile(r"\b(?:the|these|those|his|her|their) \Z", re.IGNORECASE)
_SENTENCE_BREAK = re.compile(r"[.!?] |\b(?:so|then)\b")


def last_quantity(text: str) -> Span | None:
    """The last number of a sentence with all that belongs to it, but not one that only sets the scene."""
    values = _values(text, find_quantities(text))
    if afterthought := len(values) > 1 and _AFTERTHOUGHT.search(text, values[0][1]):
        values = [span for span in values if span[1] <= afterthought.start()]
    while len(values) > 1 and _adds_to(text, values[-2], values[-1]):
        values.pop()
    return unless_qualified(text, values[-1]) if values else None


def _values(text: str, quantities: list[Span]) -> list[Span]:
    """The quantities, with those that make one list, range or sum taken as one."""
    values: list[Span] = []
    for start, end in quantities:
        if not values or not _belongs_with(text, values[-1], start):
            values.append((start, end))
            continue
        name = "=" in text[values[-1][1] : start] and _ITS_NAME.search(words_before(text, values[-1]))
        values[-1] = values[-1][0] - (len(name[0]) if name else 0), end
    return values


def _belongs_with(text: str, before: Span, start: int) -> bool:
    gap = _EMPHASIS.sub("", text[before[1] : start])
    if gap.endswith(", ") and CIRCUMSTANCE.search(words_before(text, before)):
        # "in 2 hours, 30 minutes", but not "In 2020, 18 left"
        return _MEASURED.match(text, start) is not None
    return _TOGETHER.fullmatch(gap) is not None


def _adds_to(text: str, result: Span, later: Span) -> bool:
    """Whether a later number only rounds the result, or gives its scale or its circumstances."""
    before = words_before(text, later)
    if _ROUNDED.fullmatch(text, result[1], later[0]):
        return "." in text[later[0] : later[1]] and is_exact(text[result[0] : result[1]])
    if _SCALE.search(before) and _RANGE.fullmatch(text, *later):
        return True
    # "The 42 kg bag lasts for 3 weeks" takes its 42 from the question.
    if _SENTENCE_BREAK.search(text, result[1], later[0]) or _GIVEN.search(words_before(text, result)):
        return False
    if _NUMBERED_OR_DONE.search(text, result[1], later[0]):
        return True
    return bool(_SETTING.search(before) and _COUNT.match(text, later[0]))
