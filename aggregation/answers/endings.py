"""Finding an answer that nothing marks, in how the completion ends."""

import re
from collections.abc import Iterator

from aggregation.answers.choices import mentioned_choice
from aggregation.answers.extents import answer_span
from aggregation.answers.markers import is_empty_marker
from aggregation.answers.openings import leading_verdict
from aggregation.answers.shapes import Shape, shape_of
from aggregation.answers.values import Found, Origin

_CONCLUSION = re.compile(r"^[ \t#*_>]*+(?:therefore|thus|so)[*_]{0,3}:", re.IGNORECASE | re.MULTILINE)
_QUOTED = re.compile(
    r"""
      (?<!\w) " ([^"]++) " (?! \w | \ ?: )          # neither inches nor a JSON key
    | “ ([^“”]++) ”
    | (?<![\w)}]) ' ([^']++) ' (?! \w | \ ?: )      # not apostrophes
    """,
    re.VERBOSE,
)
# Closing fences, tags, brackets and rules end a block, and say nothing themselves.
_SAYS_NOTHING = re.compile(r"[\s`$*_=#\\\]})\-.,]*+|\s*+(?:</\w++>|\\end\{[a-z*]++\}|```\w++)\s*+")
_LIST_JOINT = re.compile(r",? (?:(?:and|or) )?")
_OPTION_LINE = re.compile(r"\s*+\(?([A-Z])[.)] ")
_LIST_NUMBER = re.compile(r"\s*+(\d{1,2})[.)] ")
_LONE_LIST_NUMBER = re.compile(r"[\s*]*+(\d{1,2})[.)][\s*]*+")
_MAX_SIGN_OFFS = 3
_SIGN_OFF = re.compile(
    r"""
    (?: \W*+ (?: (?:I\ )? hope\ (?: this | that | it ) | (?:please\ )? (?: let\ me\ know | feel\ free )
               | if\ you\ (?: have\ (?:any|more|other|further) | need\ (?:any|more|further) )
               | would\ you\ like | is\ there\ anything | good\ luck | happy\ to\ help | thanks\ for
               | (?: that | this ) \ (?: settles | concludes | completes )
                 \ (?: it | the\ (?: question | proof | matter ) ) )
        \b [^.!?:]*+ )++ \W*+
    """,
    re.VERBOSE | re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"""
    \W*+ (?: (?: (?:I['’]m\ | I\ am\ )? sorry | I\ apologi[sz]e | unfortunately | as\ an\ AI [a-z ]*+ )
             [,.]? \ (?:but\ )? )?
    I (?: \ (?: can['’]?t | cannot | won['’]t | do\ not | don['’]t ) | (?:['’]m|\ am)\ (?: unable | not\ able )\ to )
    \ (?: help | assist | answer | provide | comply | determine | solve | know ) \b
    (?! .* \b (?: but | however | guess | answer\ is ) \b )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OPENING_ANSWER = re.compile(
    r"\s*+(?P<answer>[*(]{0,3}(?:(?:[A-Z]|\$?\d[\d,]*+(?:\.\d++)?)[*).]{0,4}|[A-Z][.)]\*{0,2} [^\n]++))[ \r]*+\n"
)
_ANY_OPTION_LINE = re.compile(r"^[ *(]{0,4}[A-Z][.)]", re.MULTILINE)


def concluded_answer(text: str) -> Found | None:
    """What follows the last "Therefore:", "Thus:" or "So:" that starts a line."""
    conclusions = list(_CONCLUSION.finditer(text))
    if not conclusions:
        return None
    start, end = answer_span(text, conclusions[-1].end(), len(text))
    return Found(text[start:end], start, end, Origin.CONCLUSION)


def last_line(text: str) -> Found | None:
    """The last line that says something, unless it only ends a list of options."""
    end = len(text)
    while end > 0:
        start = text.rfind("\n", 0, end) + 1
        line = text[start:end]
        if not _SAYS_NOTHING.fullmatch(line) and not is_empty_marker(line):
            return None if _continues_options(text, start) else Found(line, start, end, Origin.LAST_LINE)
        end = start - 1
    return None


def unmarked_answers(text: str) -> Iterator[Found]:
    if conclusion := concluded_answer(text):
        yield conclusion
    line = last_line(text)
    for _ in range(_MAX_SIGN_OFFS):
        if line is None or not _SIGN_OFF.fullmatch(line.text):
            break
        sign_off, line = line, last_line(text[: line.start])
        if line is None or line.text.rstrip().endswith(":"):
            yield from _courtesies(sign_off)
    if line and _REFUSAL.match(line.text):
        yield from _courtesies(line)
    elif line:
        yield from _first_and_last_line(text, _without_list_number(line, text))


def _first_and_last_line(text: str, line: Found) -> Iterator[Found]:
    if verdict := leading_verdict(Found(text, 0, len(text), Origin.LAST_LINE)) or leading_verdict(line):
        yield verdict
        if verdict.start >= line.start:
            return  # "No, 91 is not prime" does not answer 91.
    match = _OPENING_ANSWER.match(text)
    if match is None or _ANY_OPTION_LINE.search(text, match.end()) or is_list_number(match["answer"], text):
        yield from _readings(line)
        return
    opening = Found(match["answer"], *match.span("answer"), Origin.LAST_LINE)
    yield from (opening, line) if only_comments(line) else (*_readings(line), opening)


def only_comments(line: Found) -> bool:
    """Whether a line is a sentence with no number, option or quotation to offer."""
    if any(map(str.isdigit, line.text)) or _QUOTED.search(line.text) or mentioned_choice(line.text):
        return False
    return shape_of(line.text.strip()) is Shape.SENTENCE


def is_list_number(line: str, text: str) -> bool:
    """Whether the line is only a number such as "2.", and the one before or after it starts a line too."""
    number = _LONE_LIST_NUMBER.fullmatch(line)
    if number is None:
        return False
    neighbours = f"{int(number[1]) - 1}|{int(number[1]) + 1}"
    return re.search(rf"(?m)^[ *]{{0,8}}(?:{neighbours})[.)][\s*]", text) is not None


def _readings(line: Found) -> Iterator[Found]:
    if quotations := list(_QUOTED.finditer(line.text)):
        first = last = quotations.pop()
        while quotations and _LIST_JOINT.fullmatch(line.text, quotations[-1].end(), first.start()):
            first = quotations.pop()
        span = last.span(last.lastindex or 0) if first is last else (first.start(), last.end())
        yield line.narrowed(*span)._replace(origin=Origin.QUOTED)
    yield line


def _courtesies(line: Found) -> Iterator[Found]:
    return (found._replace(origin=Origin.COURTESY) for found in _readings(line))


def _without_list_number(line: Found, text: str) -> Found:
    item = _LIST_NUMBER.match(line.text)
    if item is None:
        return line
    rest = line.narrowed(item.end(), len(line.text))
    opens_list = item[1] == "1" and any(map(str.isdigit, rest.text))
    continues_list = re.search(rf"(?m)(?:^|: ) *+{int(item[1]) - 1}[.)] ", text[: line.start])
    return rest if opens_list or continues_list else line


def _continues_options(text: str, start: int) -> bool:
    option = _OPTION_LINE.match(text, start)
    if option is None or start == 0:
        return False
    previous = _OPTION_LINE.match(text, text.rfind("\n", 0, start - 1) + 1, start)
    return previous is not None and ord(option[1]) - ord(previous[1]) == 1
