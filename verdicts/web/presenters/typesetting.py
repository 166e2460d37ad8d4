"""Users' Markdown and LaTeX as safe HTML. Nothing is loaded from elsewhere, and no markup hides any words."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from django.utils.safestring import mark_safe
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MAX_FORMULA = 2_000
_MARKUP = re.compile(r"[*`|$]|\\[(\[]|\]\(|^\s{0,3}(?:#|>|[-+] |\d+[.)] )|(?<!\w)_\w", re.MULTILINE)
_BRACKETED = re.compile(rf"\\\((.{{1,{_MAX_FORMULA}}}?)\\\)|\\\[(.{{1,{_MAX_FORMULA}}}?)\\\]", re.DOTALL)
_PRODUCT = re.compile(r"(?<=[\w)])\*{1,2}(?=[\w(])")
_UNCHANGED = re.compile(r"</?p>|<br>")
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


def typeset(text: str) -> str | None:
    """None for a text that has nothing to typeset."""
    if not _MARKUP.search(text):
        return None
    html = _markdown().render(text)
    return mark_safe(html) if "<" in _UNCHANGED.sub("", html) else None


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("js-default", {"breaks": True})
    # Each of these would hide an address or a line from the reviewer.
    markdown.disable(["image", "link", "autolink", "reference", "entity", "code", "lheading"])
    markdown.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    markdown.inline.ruler.before("escape", "bracketed_maths", _bracketed_maths)
    markdown.inline.ruler.before("emphasis", "product", _product)
    for name in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(name, _maths)
    # The page has its own outline, and allows no inline styles.
    for name, html in (
        ("heading_open", "<p><b>"),
        ("heading_close", "</b></p>"),
        ("th_open", "<th>"),
        ("td_open", "<td>"),
    ):
        markdown.add_render_rule(name, lambda *_, html=html: html)
    return markdown


def _bracketed_maths(state: StateInline, silent: bool) -> bool:
    if not (found := _BRACKETED.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("math_inline" if found[1] else "math_inline_double", "math", 0).content = (
            found[1] or found[2]
        )
    state.pos = found.end()
    return True


def _product(state: StateInline, silent: bool) -> bool:
    """Markdown would show 2*3*4 as 234."""
    if not (found := _PRODUCT.match(state.src, state.pos)):
        return False
    state.pending += "" if silent else found[0]
    state.pos = found.end()
    return True


def _maths(_: object, tokens: Sequence[Token], place: int, *__: Any) -> str:
    token = tokens[place]
    as_written = f"<code>{escape(token.content)}</code>"
    if len(token.content) > _MAX_FORMULA or "phantom" in token.content:
        return as_written
    try:
        formula = convert_to_element(
            token.content, display="inline" if token.type == "math_inline" else "block"
        )
    except Exception:
        # The converter has an exception for each mistake, with no base class.
        return as_written
    for element in formula.iter():
        element.attrib = {name: value for name, value in element.attrib.items() if name in _LAYOUT}
        element.text = element.text and unescape(element.text)
    return tostring(formula, encoding="unicode", method="html")
