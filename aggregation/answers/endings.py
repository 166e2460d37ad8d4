"""Finding an answer that nothing marks, in how the completion ends."""

import re
from collections.abc import Iterator

from aggregation.answers.markers import answer_span, is_empty_marker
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
_OPTION_LINE = re.compile(r"\s*+\(?([A-Z])[.)] ")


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
    if line := last_line(text):
        if quotations := list(_QUOTED.finditer(line.text)):
            quotation = quotations[-1]
            yield line.narrowed(*quotation.span(quotation.lastindex or 0))._replace(origin=Origin.QUOTED)
        yield line


def _continues_options(text: str, start: int) -> bool:
    option = _OPTION_LINE.match(text, start)
    if option is None or start == 0:
        return False
    previous = _OPTION_LINE.match(text, text.rfind("\n", 0, start - 1) + 1, start)
    return previous is not None and ord(option[1]) - ord(previous[1]) == 1
