"""Finding the LaTeX in a text, where a dollar sign is as often money, and turning it into safe MathML."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from latex2mathml.converter import convert_to_element

_MAX_FORMULA = 2_000
_LAZILY = f"{{1,{_MAX_FORMULA}}}?"
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}+\}){0,200}+\}){0,200}+\}"
_FORMULA = re.compile(
    "|".join(
        (
            # Code and escaped signs are passed over.
            r"```.*?(?:```|\Z)|`[^`\n]{1,400}`|\\[\\$]",
            # No formula runs past another's opening, so that a text full of unclosed ones is still quick to read.
            rf"\\\[(?P<block>(?>\\\\|(?!\\\[).){_LAZILY})\\\]|\$\$(?P<dollar_block>.{_LAZILY})\$\$",
            rf"(?P<environment>\\begin\{{(?P<name>[a-z]{{1,20}}\*?)\}}"
            rf"(?:(?!\\begin\{{(?P=name)).){_LAZILY}\\end\{{(?P=name)\}})",
            rf"\\\((?P<inline>(?:(?!\\\().){_LAZILY})\\\)|(?P<box>\\boxed{_BRACES})",
            rf"(?<![0-9])\$(?P<dollars>(?:\\.|[^$\\]){{1,{_MAX_FORMULA}}}+)\$(?![0-9])",
        )
    ),
    re.DOTALL,
)
_BLOCKS = ("block", "dollar_block", "environment")
_COMMAND = re.compile(rf"\\(?:text\w*|math\w+|mbox|operatorname|begin|end)\s*{_BRACES}|\\[a-zA-Z]+")
_PROSE = re.compile(r"[a-z]{2,}[,.]? +[a-zA-Z]{2,}|\d [a-z]{3,}|\n\s*\n|\"")
_OF_LATEX = re.compile(r"\\[a-zA-Z]|[\^_]")
_UNFINISHED = re.compile(r"(?<![\\^_])[-+*/=(<>×–]\s*$")
_HIDING = re.compile(r"phantom|\\(?:def|let|(?:re)?newcommand|href|style|class|llap|rlap)\b")
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|eqnarray\*?|align)\}")
# LaTeX can also set links, styles, colours and sizes.
_LAYOUT = {
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "fence",
    "accent",
    "linethickness",
    "columnalign",
}
_UNBROKEN = 40
_BREAKS_AFTER = {*"=≈≤≥⇒⟹→,+"}
_HIGHLIGHT = "highlight"


class Formula(NamedTuple):
    """Where it stands with its delimiters, and where its LaTeX does."""

    start: int
    end: int
    body: slice
    is_a_block: bool


def formulas_in(text: str) -> Iterator[Formula]:
    place = 0
    while found := _FORMULA.search(text, place):
        place = found.end()
        name = next((each for each in (*_BLOCKS, "inline", "box", "dollars") if found[each]), None)
        if name == "dollars" and _is_money(found[name]):
            # The second sign may yet open a formula.
            place = found.start() + 1
        elif name:
            yield Formula(found.start(), place, slice(*found.span(name)), name in _BLOCKS)


def _is_money(between: str) -> bool:
    """Whether this is what lies between two prices, as in "$5 and $x" or "$5+$x"."""
    if reads_as_prose(between):
        return True
    is_padded = between != between.strip()
    if _OF_LATEX.search(between):
        return is_padded and between[0].isdigit() and bool(_UNFINISHED.search(between))
    return is_padded or (len(between) > 1 and bool(_UNFINISHED.search(between)))


def reads_as_prose(latex: str) -> bool:
    return bool(_PROSE.search(_COMMAND.sub("#", latex)))


@lru_cache(maxsize=4096)
def mathml(latex: str, *, is_a_block: bool = False, span: tuple[int, int] | None = None) -> str | None:
    """None if it cannot be shown faithfully. `span` is the part to highlight, which must be whole in itself."""
    if len(latex) > _MAX_FORMULA or _HIDING.search(latex):
        return None
    if span:
        first, last = span
        latex = f"{latex[:first]}\\class{{{_HIGHLIGHT}}}{{{latex[first:last]}}}{latex[last:]}"
    # A percent sign would make a comment of the rest of its line.
    latex = _ALIGNED.sub(r"\1{align*}", re.sub(r"(?<!\\)%", r"\\%", latex))
    try:
        formula = convert_to_element(latex, display="block" if is_a_block else "inline")
    except Exception:
        # The converter has an exception for each mistake, with no base class.
        return None
    for element in formula.iter():
        is_marked = element.get("class") == _HIGHLIGHT
        element.attrib = {name: value for name, value in element.attrib.items() if name in _LAYOUT}
        element.attrib |= {"class": _HIGHLIGHT} if is_marked else {}
        element.text = element.text and unescape(element.text)
        if element.tag == "mi" and (element.text or "").startswith("\\") and len(element.text or "") > 1:
            return None
    parts = [formula] if is_a_block or len(latex) < _UNBROKEN else _broken(formula)
    html = "".join(tostring(part, encoding="unicode", method="html") for part in parts)
    return html if not span or f'class="{_HIGHLIGHT}"' in html else None


def _broken(formula: Element) -> list[Element]:
    """Browsers never wrap a formula, so a long one could push its own answer off a phone's screen."""
    terms, row = [term for whole in formula for term in whole], None
    if [whole.tag for whole in formula] != ["mrow"] or any(term.get("stretchy") == "true" for term in terms):
        return [formula]
    parts = []
    for term in terms:
        if row is None:
            parts.append(Element("math", formula.attrib))
            row = SubElement(parts[-1], "mrow")
        row.append(term)
        if term.tag == "mo" and term.text in _BREAKS_AFTER:
            row = None
    return parts
