"""Markers that do not give the answer: one that heads the working, and one that answers a supposition."""

import re

from aggregation.answers.choices import read_choice
from aggregation.answers.quantities import stated_quantity
from aggregation.answers.values import Found

# A label may head the whole solution rather than its result.
_WORKING = re.compile(
    r"""
      Let (?: ['’]s | \ us | \ me ) \ (?: think | solve | break | start | work | find | calculate | analy[sz]e )
    | To\ (?: find | solve | determine | calculate | answer ) \b | We\ (?: need | refer | are\ given ) \b
    | First,\  | Step\ 1\b | 1\.\ [A-Z*].{20} | as\ follows
    """,
    re.VERBOSE,
)
_SENTENCE = re.compile(r"(?:[^\W\d]{2,}+\W++(?:\d\S*+ )*+){2}[^\W\d]")
_NUMBER = re.compile(r"\d[\d,.]*+")
_CONCLUSION = re.compile(
    r"""
    (?: \n | [.!]\  ) [ \t*]*+
    (?: So | Thus | Therefore | Hence | Altogether | In\ (?: total | all )
      | That\ (?: makes | gives | leaves ) ) \b (.*+)
    """,
    re.VERBOSE,
)
_NEXT_STEP = re.compile(
    r".*+ \n (?P<gap> \s++ )? (?! \W*+ (?: Check | Verif | Expla | Note | Because | Since | This ) ) [^\n\d]*+ \d",
    re.VERBOSE,
)
_SUPPOSING = re.compile(
    r"""
    (?: ^ | [.!?;:(] \ ? | \n ) [ *_]*+ (?: (?: but | and | however | note (?:\ that)? ) ,? \  )?
    (?: if | had | were | unless | otherwise | suppos\w++ | without | in\ that\ case
      | (?: some | one | you | many ) \ (?: \w++\ )? (?: might | may | would ) )
    \b (?: [^.!?\n] | \.\d )*+ \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
# These suppose something only before "would be": "For an ideal gas, the answer would be A".
_ANOTHER_CASE = re.compile(r"(?:^|[.!?] |\n)(?:For|With|Under|When|In) [^.!?\n]*+\Z")
# What somebody else takes the answer to be, and the result of something else: "Check result: 36".
_ATTRIBUTED = re.compile(
    r"""
    (?: \b (?: thinks | believes | assumes | claims | (?: many | some | people | students | mistakenly | wrongly )
               \ (?: think | believe | assume | say | conclude ) s? ) \ (?: that\  )? the
      | \b (?: check | test | verification | intermediate | partial ) ) \ \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CONDITION = re.compile(r" (?:if|had|were)\b")
_LONGEST_CLAUSE = 200


def opens_working(marker: re.Match[str], found: Found, limit: int) -> bool:
    """Whether what follows a label is the first step of a solution, whose result comes later."""
    if _WORKING.match(found.text):
        return True
    if marker.lastgroup not in ("label", "heading") or found.text.isalnum() or read_choice(found.text):
        return False
    text, clause = marker.string, found.text[:_LONGEST_CLAUSE]
    is_sentence, is_sum = _SENTENCE.search(clause) is not None, "=" in clause
    is_below, has_numbers = "\n" in text[marker.end() : found.start], len(_NUMBER.findall(clause)) > 1
    step = _NEXT_STEP.match(text, found.end, limit) if is_below and has_numbers else None
    if step and (not step["gap"] if is_sum else is_sentence and not stated_quantity(clause)):
        return True
    conclusion = _CONCLUSION.search(text, found.end, limit) if is_sentence or is_sum else None
    if conclusion is None:
        return False
    if _NUMBER.search(clause):
        return (is_below or has_numbers) and _NUMBER.search(conclusion[1]) is not None
    return is_below and text.startswith(".", found.end)


def is_supposed(marker: re.Match[str], found: Found) -> bool:
    """As in "If the gas were ideal, the answer would be A"."""
    if _ATTRIBUTED.search(marker.string, max(0, marker.start() - 32), marker.start()):
        return marker.lastgroup == "said" or marker[0].lower().startswith("result")
    if marker.lastgroup != "said":
        return False
    start = max(0, marker.start() - _LONGEST_CLAUSE)
    if _SUPPOSING.search(marker.string, start, marker.start()):
        return True
    return "would" in marker[0] and bool(
        _ANOTHER_CASE.search(marker.string, start, marker.start())
        or _CONDITION.search(marker.string, found.start, found.end + 6)
    )
