"""The prose of HTML and Markdown, with a blank line between paragraphs."""

import re
import warnings

from bs4 import BeautifulSoup
from lxml.html import HTMLParser, document_fromstring
from markdown_it import MarkdownIt

with warnings.catch_warnings():
    # About SOCKS proxies, for downloads that are never made here.
    warnings.simplefilter("ignore")
    from trafilatura import extract
    from trafilatura.settings import use_config

_CONFIG = use_config()
# Below this many characters, Trafilatura would give up on the main text and take the menus too.
_CONFIG["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"
# Told to favour recall, it keeps these. Some sites give the same class to the whole page, which has a heading.
_BANNERS = [
    f"//body//*[({test}) and not(descendant-or-self::*[self::h1 or self::article or self::main])]"
    for test in (
        "@role='dialog' or @role='alertdialog'",
        *(
            f"contains(translate(concat(@id, ' ', @class), 'C', 'c'), '{word}')"
            for word in ("cookie", "consent")
        ),
    )
]
_BLOCKS = ("p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "dt", "dd", "br")


def main_text(html: str) -> str:
    """Without menus, banners and readers' comments."""
    # By default the parser stops, without a word, at a large embedded image or after many unclosed tags.
    parser = HTMLParser(huge_tree=True, encoding="utf-8", remove_comments=True, remove_pis=True)
    # With the body open from the start, no text can be stranded in a head that was never closed.
    page = document_fromstring(f"<html><body>{html}".encode(errors="replace"), parser)
    # Of several, as on a live blog, Trafilatura would take only the first.
    if len(articles := page.findall(".//article")) > 1:
        for article in articles:
            article.tag = "div"
    text = extract(
        page,
        config=_CONFIG,
        # Otherwise a page with no <main> or <article> loses its lists and headings.
        favor_recall=True,
        include_comments=False,
        prune_xpath=["//title", *_BANNERS],
    )
    return (text or "").replace("\n", "\n\n")


def markdown_text(markdown: str) -> str:
    """All of it, since it has no page around it."""
    soup = BeautifulSoup(" ".join(MarkdownIt().enable("table").render(markdown).split()), "html.parser")
    for element in soup.find_all(("script", "style", "svg")):
        element.extract()
    for element in soup.find_all([*_BLOCKS, "td", "th"]):
        gap = " " if element.name in ("td", "th") else "\n\n"
        element.insert(0, gap)
        element.append(gap)
    return re.sub(r"\n[ \n]+\n", "\n\n", soup.get_text())
