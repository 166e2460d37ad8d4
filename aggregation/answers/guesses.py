"""Telling an answer that a candidate stated from one that was picked out of a sentence."""

import re

from aggregation.answers.edges import trim
from aggregation.answers.maths import without_presentation
from aggregation.answers.openings import bare_first_line
from aggregation.answers.text import text_key
from aggregation.answers.values import EXPLICIT, Found, Origin

_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2}")


def source_sentence(text: str, found: Found) -> str | None:
    """The line that an answer was picked out of. None if a marker states it, or it is all of its line."""
    if found.origin in EXPLICIT or found.origin is Origin.VERDICT:
        return None
    if found.origin is Origin.BEFORE_REASON:
        return text_key(text[found.start :]).rstrip(".!")
    line_start, line_end = text.rfind("\n", 0, found.start) + 1, text.find("\n", found.end)
    line = text[line_start : None if line_end < 0 else line_end]
    if found.origin is Origin.CONCLUSION:
        line = line.partition(":")[2] or line
    span = trim(line)
    line = line[span[0] : span[1]] if span else line
    if line == found.text and not _WORD.search(without_presentation(line)):
        return None
    # A verdict such as "Unsafe" on the first line may be what the candidates differ in.
    opening = bare_first_line(text[:line_start])
    return text_key(f"{opening.text} {line}" if opening else line)
