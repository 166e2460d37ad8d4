"""Matching brackets, in one pass."""

import re

# A backslash takes the next character with it, so that LaTeX's \{ and \} are not counted.
_BRACES = re.compile(r"\\.|[{}]")
_JSON_BRACKETS = re.compile(r"\\.|[{}\[\]]")


def closing_brace(text: str, opening: int, end: int) -> int | None:
    """Where the `{` or `[` at `opening` is closed, if that happens before `end`."""
    brackets = _BRACES if text[opening] == "{" else _JSON_BRACKETS
    depth = 0
    for match in brackets.finditer(text, opening, end):
        if match[0] in "{[":
            depth += 1
        elif match[0] in "}]":
            depth -= 1
            if depth == 0:
                return match.start()
    return None


def without_stray_closers(text: str) -> str:
    """Drops what closes a bracket opened before the text, as in `(so the answer is 5)`."""
    # All kinds are counted together, since the interval [0, 1) is balanced.
    stray = sum(map(text.count, ")]}")) - sum(map(text.count, "([{"))
    end = position = len(text)
    while stray > 0 and position and text[position - 1] in ")]}\\$.* \t\r":
        position -= 1
        if text[position] in ")]}":
            stray -= 1
            end = position
    return text[:end]
