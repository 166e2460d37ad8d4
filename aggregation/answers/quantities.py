"""Finding the number that a sentence or a calculation arrives at."""

import re

from aggregation.answers.numbers import SCALE_WORDS
from aggregation.answers.values import Span

_QUANTITY = re.compile(
    rf"""
      # Inline maths is taken whole. In "$5 or $6" the dollars are money.
      (?P<maths> \\\( (?: [^\\] | \\[^()] )++ \\\)  |  (?<!\\) \$ (?!\s) [^$]{{1,200}}+ (?<![\s\\]) \$ (?!\d) )
    | (?=[-−$€£\\.√\d])
      (?<![\w^{{\\]) (?<![\d)][-+*/×:.,])                    # not part of a name, a power or a longer figure
      (?: (?: [-−] (?<![\w)]-) )? [$€£]? -? | \\? \$ ) (?: \d++\ (?=\d++/\d) )?
      (?: \d++ | \.\d++ | \\[dt]?frac (?: \{{[^{{}}]*+\}} ){{2}} | \\sqrt \{{[^{{}}]*+\}} | √\d++ )
      (?: [-.,:/] \d++ | \{{,\}} \d++ | [eE] [-+]? \d++
        | (?:\ ?[×x]\ ?10)? \^ \{{? -? \d++ \}}? | [¼-¾⅐-⅞²³π] | \\pi )*+
      (?: \ ? (?: \\?% | percent\b | [ap]\.?m\b ) | \ (?:{SCALE_WORDS}) \b | [a-zKM] \b (?!-) )?
    """,
    re.VERBOSE,
)
# Words before a number that make it a bound, a denial or part of a name.
_QUALIFIED = re.compile(
    r"""
    (?: \b (?i: not | than | least | most | over | under | up\ to | minus | negative | root\ of | half\ of )
      | [<>≤≥≠±] ) \ ? \Z
    """,
    re.VERBOSE,
)
_NAME = re.compile(r"\w\ [A-Z][a-z]++\ \Z")
_EQUALS = re.compile(r"(?<![<>!=])=|≈|\\approx")
# One name, or arithmetic on numbers and their units. "x + 1 = 0" says something else than "0".
_NAMED_VALUE = re.compile(r"\s*+(?:[^\W\d]\w*+|\\text\{[^{}]*+\}|[A-Za-z]{2,}+(?: [A-Za-z]++)++)\s*+")
_VARIABLE = re.compile(r"(?<![A-Za-z\\'])(?!x \$?\d)[A-Za-z](?![A-Za-z])")


def last_quantity(text: str) -> Span | None:
    quantities = _quantities(text)
    return _unless_qualified(text, quantities[-1]) if quantities else None


def stated_quantity(text: str) -> Span | None:
    """The only number in a sentence, or the only one that it puts in bold."""
    quantities = _quantities(text)
    if len(quantities) > 1:
        quantities = [span for span in quantities if text.endswith("**", 0, span[0])]
    if len(quantities) != 1 or _NAME.search(_words_before(text, quantities[0])):
        return None
    return _unless_qualified(text, quantities[0])


def result_of_equation(text: str) -> Span | None:
    """The right-hand side of "x = 5" or of "9 * 2 = 18"."""
    signs = list(_EQUALS.finditer(text))
    if not signs:
        return None
    first, rest = text[: signs[0].start()], text[signs[0].end() :]
    if _VARIABLE.search(rest) and len(signs) > 1:  # "x = 2, y = 3"
        return None
    if _NAMED_VALUE.fullmatch(first) or not _VARIABLE.search(first):
        return signs[-1].end(), len(text)
    return None


def _quantities(text: str) -> list[Span]:
    matches = _QUANTITY.finditer(text)
    return [match.span() for match in matches if not match["maths"] or not match[0].strip("$\\() ").isalpha()]


def _unless_qualified(text: str, span: Span) -> Span | None:
    return None if _QUALIFIED.search(_words_before(text, span)) else span


def _words_before(text: str, span: Span) -> str:
    return text[max(0, span[0] - 24) : span[0]]
