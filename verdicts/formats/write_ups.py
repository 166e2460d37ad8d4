"""A write-up's Markdown, in which `[@KEY]` cites the passage with that key."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from verdicts.formats.fact_checks import is_web_address

_CITATION = re.compile(r"\[@((?:\\.|[^\\\]\n]){1,400})\](?!\()")
_DEEPEST_HEADING = 6


def citation_of(key: str) -> str:
    return "[@" + re.sub(r"([\\\]])", r"\\\1", key) + "]"


def cited_keys(body: str) -> list[str]:
    """In the order in which they are first cited, which gives each its number."""
    found = (token.content for line in _lines(body) for token in line if token.type == "citation")
    return list(dict.fromkeys(found))


def as_html(body: str) -> str:
    """Safe to put in a page: HTML stays text, only web addresses become links, and no image is loaded."""
    return str(_markdown().render(body, {"numbers": _numbers(body)}))


def as_plain_text(body: str) -> str:
    numbers = _numbers(body)

    def words(token: Token) -> str:
        if token.type == "citation":
            return f"[{numbers[token.content]}]"
        return "\n" if token.type.endswith("break") else token.content

    return "\n\n".join("".join(map(words, line)).strip() for line in _lines(body))


def _numbers(body: str) -> dict[str, int]:
    return {key: number for number, key in enumerate(cited_keys(body), 1)}


def _lines(body: str) -> Iterator[list[Token]]:
    return (token.children or [token] for token in _markdown().parse(body) if token.content)


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("js-default").disable(["image", "reference"])
    markdown.validateLink = is_web_address
    markdown.inline.ruler.before("link", "citation", _read_citation)
    markdown.add_render_rule("citation", _write_citation)
    for name in ("heading_open", "heading_close"):
        markdown.add_render_rule(name, _write_heading)
    return markdown


def _read_citation(state: StateInline, silent: bool) -> bool:
    if not (found := _CITATION.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("citation", "", 0).content = re.sub(r"\\(.)", r"\1", found[1])
    state.pos = found.end()
    return True


def _write_citation(_: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    number = env["numbers"][tokens[place].content]
    return f'<sup><a href="#source-{number}" aria-label="Source {number}">[{number}]</a></sup>'


def _write_heading(_: Any, tokens: Sequence[Token], place: int, *__: Any) -> str:
    """The claim is the page's one first heading."""
    token = tokens[place]
    level = min(max(int(token.tag[1]), 2), _DEEPEST_HEADING)
    return f"<h{level}>" if token.nesting == 1 else f"</h{level}>\n"
