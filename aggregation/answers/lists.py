"""Answers with several values: when their order counts, and when two of their values are equal."""

import re

from aggregation.answers.numbers import read_number

_UNORDERED = re.compile(
    r"""
    \b (?: roots | solutions | zeroe?s | eigenvalues | divisors | factors | possible\ values
         | values\ of\ \W{0,3} [a-z] \W{1,4} (?: are | that ) ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ORDERED = re.compile(
    r"""
    \b (?: order (?:ed)? | respectively | sorted | (?: a | de ) scending | (?: in | de ) creasing | sequence
         | smallest | largest | least | greatest | system | pairs? | coordinates ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CONTEXT = 160
_PUNCTUATION = re.compile(r"[,(\[{)\]}]")
# A number that is all there is between two commas, brackets or signs of comparison.
_ITEM = re.compile(
    r"""
    (?: ^ | (?<=[,(\[=<>≤≥≠]) | (?<=\\\{) )
    (?! 0\d ) ( (?: [-+\d./ ] | \\frac \{ -?[\d.]++ \} \{ [\d.]++ \} )++ )
    (?= [,)\]=<>≤≥≠] | \\\} | $ )
    """,
    re.VERBOSE,
)
_DECIMAL_COMMA = re.compile(r"\d\.\d{3},\d")
_SET = re.compile(r"\\\{(.*)\\\}")
_OR_NUMBER = re.compile(r"(?<=[\d}]),?or(?=[-\d\\√π])")
_OR_NAME = re.compile(r",?or(?=[A-Za-z]=)")
_NAME = re.compile(r"(.)=")
_ASSIGNMENT = re.compile(r"([A-Za-z])(_?\d)?=([^=]++)")


def says_unordered(text: str, start: int, end: int) -> bool | None:
    """Whether the words around an answer make it a set, such as roots, or a sequence. None if they do neither."""
    around = text[max(0, start - _CONTEXT) : end + _CONTEXT // 4]
    return False if _ORDERED.search(around) else True if _UNORDERED.search(around) else None


def with_exact_items(key: str) -> str:
    """The key of (2, 7/2) is that of (2, 3.5)."""
    if _DECIMAL_COMMA.search(key):
        return key
    return _ITEM.sub(lambda item: read_number(item[0]) or item[0], key)


def in_fixed_order(key: str) -> str:
    """Sorts what has no order by its own notation: a set, and values that each have their name."""
    if (
        (inside := _SET.fullmatch(key))
        and (items := _items(inside[1]))
        and not re.search(r"[|:]|\.\.|dots", key)
    ):
        return f"\\{{{','.join(sorted(items))}\\}}"
    if "=" not in key:
        return key
    # Only between values of one name is "or" a comma: "x = 0 or y = 1" is not "x = 0, y = 1".
    listed = _OR_NAME.sub(",", key) if len(set(_NAME.findall(key))) == 1 else key
    items = _items(listed)
    return ",".join(sorted(items)) if items and all(map(_ASSIGNMENT.fullmatch, items)) else key


def as_set(key: str) -> str:
    """The key of a list that is known to have no order. A tuple keeps its own."""
    inside = _SET.fullmatch(key)
    items = _items(inside[1] if inside else with_exact_items(_OR_NUMBER.sub(",", key)))
    if len(items) < 2:
        return key
    named = [match for item in items if (match := _ASSIGNMENT.fullmatch(item))]
    if len(named) == len(items) and len({match[1] for match in named}) == 1:
        items = [match[3] for match in named]
    return ",".join(sorted(items))


def _items(key: str) -> list[str]:
    """The parts between the commas that are in no bracket. There are none if the brackets do not match."""
    items, depth, start = [], 0, 0
    for mark in _PUNCTUATION.finditer(key):
        if mark[0] != ",":
            depth += 1 if mark[0] in "([{" else -1
            if depth < 0:
                return []
        elif depth == 0:
            items.append(key[start : mark.start()])
            start = mark.end()
    return [] if depth else [*items, key[start:]]
