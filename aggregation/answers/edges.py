"""Taking off what surrounds an answer: spaces, emphasis, quotes, punctuation and LaTeX wrappers."""

import re

from aggregation.answers.brackets import closing_brace
from aggregation.answers.values import Found, Span

_EITHER_SIDE = "*_`\"'“”‘’„«»「」『』＂＇＊,;:，；：、✅✔✓👉\ufe0f\u200b\ufeff" + "".join(
    filter(str.isspace, map(chr, range(0x3001)))
)
# A leading full stop stays, for .5 and .NET.
_LEADING = _EITHER_SIDE + "¿¡"
_TRAILING = _EITHER_SIDE + ".!?…。．！？\\"

_MATHS_DELIMITERS = (("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]"))
_HTML_EMPHASIS = tuple((f"<{tag}>", f"</{tag}>") for tag in ("b", "strong", "i", "em", "u", "code"))
_COMMAND = re.compile(r"\\(?:boxed|fbox|mbox|text(?:bf|it|rm)?|math(?:bf|rm)|emph) ?\{")

# The end of an expression, and a mark after it that is notation rather than punctuation.
_NOTATION = re.compile(
    r"""
      (?<![A-Za-z]) [a-z] !  |  [-+\d] \w \) !    # n!  (n-1)!  (2n)!
    | (?<![A-Za-z]) [a-z] '{1,3}                  # f'
    | \^ \*  |  ^ [A-Z] \*(?!\*)                  # z^*  A*
    """,
    re.VERBOSE,
)

# Every layer costs a pass over the text, and no real answer comes near this many.
_MAX_LAYERS = 16


def trim(text: str) -> Span | None:
    """Where the answer lies within its edges, or None if it is nothing but edges."""
    if text.isalnum():
        return 0, len(text)
    offset = 0
    for _ in range(_MAX_LAYERS):
        start, end = _inside_marks(text)
        if start >= end:
            return None
        offset, text = offset + start, text[start:end]
        inside = _inside_wrapper(text)
        if inside is None:
            return offset, offset + len(text)
        offset, text = offset + inside[0], text[inside[0] : inside[1]]
    return None


def trimmed(found: Found) -> Found | None:
    span = trim(found.text)
    if span is None:
        return None
    return found if span == (0, len(found.text)) else found.narrowed(*span)


def part_of(found: Found, span: Span | None) -> Found | None:
    return trimmed(found.narrowed(*span)) if span else None


def _inside_marks(text: str) -> Span:
    start, end = len(text) - len(text.lstrip(_LEADING)), len(text.rstrip(_TRAILING))
    if start >= end or (start, end) == (0, len(text)):
        return start, end
    before, core, after = text[:start], text[start:end], text[end:]
    if after and after[0] in "!'*" and after[0] not in before:
        ending = core[-4:]
        for match in _NOTATION.finditer(ending + after[:3]):
            if match.end() > len(ending):
                return start, end + match.end() - len(ending)
    if core.count('"') % 2:  # The quote belongs to a quotation inside the answer.
        if after.startswith('"'):
            return start, end + 1
        if before.endswith('"'):
            return start - 1, end
    return start, end


def _inside_wrapper(text: str) -> Span | None:
    if text[0] not in "$\\<":
        return None
    inside = _inside_command(text) or _inside_delimiters(text)
    # In maths 9! is a factorial, and without its wrapper it would read as an excited 9.
    if inside and re.fullmatch(r"\d!", text[: inside[1]].rstrip()[-2:]):
        return None
    return inside


def _inside_command(text: str) -> Span | None:
    command = _COMMAND.match(text)
    if command and closing_brace(text, command.end() - 1, len(text)) == len(text) - 1:
        return command.end(), len(text) - 1
    return None


def _inside_delimiters(text: str) -> Span | None:
    for opener, closer in _MATHS_DELIMITERS + _HTML_EMPHASIS:
        if text.startswith(opener) and text.endswith(closer):
            start, end = len(opener), len(text) - len(closer)
            # "$1$ or $2$" is two pieces of maths. An escaped dollar is money.
            if closer not in text[start:end].replace("\\$", ""):
                return start, end
    return None
