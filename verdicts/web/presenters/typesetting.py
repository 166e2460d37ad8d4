"""Users' Markdown and LaTeX as safe HTML. Nothing is loaded from elsewhere, and no markup hides any words."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape, unescape
from itertools import islice
from typing import Any

from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from verdicts.web.presenters.formulas import Formula, formulas_in, mathml, reads_as_prose
from verdicts.web.presenters.text import window

Span = tuple[int, int]

_MAX_FORMULAS = 300
# Characters that Unicode keeps for a program's own use. They carry the highlight and the formulas through Markdown.
_OPEN, _CLOSE, _SLOT = _STAND_INS = "\ufdd0\ufdd1\ufdd2"
_PIECES = re.compile(f"(<[^>]*>|[{_STAND_INS}])")
_MARKUP = re.compile(r"[*`|$]|\\[(\[b]|^\s{0,3}(?:#|>|[-+] |\d+[.)] )", re.MULTILINE)
# Markdown would show 2*3*4 as 234, and swallow subscripts, blanks to be filled in and LaTeX's quotation marks.
_LITERAL = re.compile(rf"(?<=[\w)\]%{_CLOSE}])\*{{1,2}}(?=[\w(\[$\\{_OPEN}])|_+|``(?=[^`]{{1,400}}'')")
# A fence around JSON is no reason to offer a second view of it.
_UNCHANGED = re.compile(
    r'</?(?:p|mark)>|<br>|<pre>(?:<span class="muted">json</span>\n)?<code>\{.*?</pre>', re.DOTALL
)
_TAG = re.compile(r'<li value="(\d+)">|<[^>]*>')
_BARE_LATEX = re.compile(r"\\[a-zA-Z]{2}|[\^_]\{")


def typeset(text: str, span: Span | None = None) -> str | None:
    """`span` is highlighted. None for a text that has nothing to typeset, or is better shown as it was written."""
    html = _render(text, span, _formulas(text), is_a_line=False) if _MARKUP.search(text) else None
    return mark_safe(html) if html and "<" in _UNCHANGED.sub("", html) else None


def typeset_line(text: str, span: Span | None = None, length: int = 220) -> str | None:
    """About `length` characters on one line, as `fold` picks them, but with no formula cut in two."""
    start, end = window(text, span, length)
    formulas = [each for each in _formulas(text) if each.end > start and each.start < end]
    if formulas:
        start, end = min(start, formulas[0].start), max(end, formulas[-1].end)
    html = _render(text, span, formulas, is_a_line=True, within=(start, end))
    return html and mark_safe(f"{'… ' if start else ''}{html}{' …' if end < len(text) else ''}")


def typeset_answer(answer: str) -> str | None:
    """An answer is lifted out of its formula, so it has no delimiters."""
    html = mathml(answer) if _BARE_LATEX.search(answer) and not reads_as_prose(answer) else None
    return html and mark_safe(html)


def _formulas(text: str) -> list[Formula]:
    return list(islice(formulas_in(text), _MAX_FORMULAS))


def _render(
    text: str, span: Span | None, formulas: Sequence[Formula], *, is_a_line: bool, within: Span | None = None
) -> str | None:
    place, end = within or (0, len(text))
    if any(each in text for each in _STAND_INS):
        return None
    source, maths = "", []
    for formula in formulas:
        html, is_marked = _formula(text, formula, span, is_a_line=is_a_line)
        source += _marked(text, place, formula.start, span) + (_OPEN + _SLOT + _CLOSE if is_marked else _SLOT)
        maths.append(html)
        place = formula.end
    source += _marked(text, place, end, span)
    # On one line, the fences of a block of code would be taken for words.
    source = re.sub(r"```[a-z]*", " ", source) if is_a_line else source
    html = _markdown().renderInline(" ".join(source.split())) if is_a_line else _markdown().render(source)
    is_faithful = _substance(unescape(_TAG.sub(r"\1", html))) == _substance(source)
    return _filled(html, maths) if is_faithful else None


def _marked(text: str, start: int, end: int, span: Span | None) -> str:
    first, last = (min(max(each, start), end) for each in span or (end, end))
    return (
        text[start:end]
        if first == last
        else f"{text[start:first]}{_OPEN}{text[first:last]}{_CLOSE}{text[last:end]}"
    )


def _formula(text: str, formula: Formula, span: Span | None, *, is_a_line: bool) -> tuple[str, bool]:
    """Its HTML, and whether the whole of it is to be highlighted, for want of a way to highlight a part."""
    latex, is_a_block = text[formula.body], formula.is_a_block and not is_a_line
    first, last = span or (0, 0)
    is_touched = first < formula.end and last > formula.start
    if (
        is_touched
        and formula.body.start <= first
        and last <= formula.body.stop
        and _is_whole(text, first, last)
    ):
        inner = (first - formula.body.start, last - formula.body.start)
        if html := mathml(latex, is_a_block=is_a_block, span=inner):
            return html, False
    as_written = f"<code>{escape(text[formula.start : formula.end])}</code>"
    return mathml(latex, is_a_block=is_a_block) or as_written, is_touched


def _is_whole(text: str, first: int, last: int) -> bool:
    part = text[first:last]
    return part.count("{") == part.count("}") and not part.startswith("}") and text[first - 1] != "\\"


def _substance(text: str) -> str:
    return re.sub(rf"[^\w{_STAND_INS}]|_", "", text)


def _filled(html: str, maths: list[str]) -> str:
    """The highlight is put around each run of text, since it may begin and end inside different elements."""
    pieces, is_marked, formulas = [], False, iter(maths)
    for piece in _PIECES.split(html):
        if piece in (_OPEN, _CLOSE):
            is_marked = piece == _OPEN
        elif is_marked and piece.strip() and not piece.startswith("<"):
            pieces.append(f"<mark>{next(formulas) if piece == _SLOT else piece}</mark>")
        else:
            pieces.append(next(formulas) if piece == _SLOT else piece)
    return "".join(pieces)


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("js-default", {"breaks": True})
    # Each of these would hide an address or a line from the reviewer.
    markdown.disable(
        ["image", "link", "autolink", "reference", "entity", "code", "lheading", "strikethrough"]
    )
    markdown.inline.ruler.before("backticks", "literal", _literal)
    markdown.add_render_rule("fence", _fence)
    markdown.add_render_rule("list_item_open", _list_item)
    # The page has its own outline, and allows no inline styles.
    for name, html in (
        ("heading_open", "<p><b>"),
        ("heading_close", "</b></p>"),
        ("th_open", "<th>"),
        ("td_open", "<td>"),
    ):
        markdown.add_render_rule(name, lambda *_, html=html: html)
    return markdown


def _literal(state: StateInline, silent: bool) -> bool:
    if not (found := _LITERAL.match(state.src, state.pos)):
        return False
    state.pending += "" if silent else found[0]
    state.pos = found.end()
    return True


def _fence(_: object, tokens: Sequence[Token], place: int, *__: Any) -> str:
    token = tokens[place]
    heading = f'<span class="muted">{escape(token.info)}</span>\n' if token.info else ""
    return f"<pre>{heading}<code>{escape(token.content)}</code></pre>"


def _list_item(_: object, tokens: Sequence[Token], place: int, *__: Any) -> str:
    """An item keeps the number that it was written with."""
    return f'<li value="{number}">' if (number := tokens[place].info) else "<li>"
