"""From a document's bytes to its passages. Its type is read from its content."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

import puremagic

from aggregation.text import clean_text, shorten
from verdicts.formats.decoding import encoding_of
from verdicts.formats.unpacking import Content
from verdicts.judges.base import JudgeError

MAX_BYTES = 50 * 2**20
MAX_CHARACTERS = 5_000_000
MAX_PAGES = 5_000
# A paragraph or so: enough to stand alone, and within the 256 tokens that small embedding models read.
_PASSAGE_CHARACTERS = (200, 800)
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|title|meta|link|base|style|script|body|header|nav"
    r"|main|article|section|div|p|h[1-6]|table|ul|ol|span)[\s/>])",
    re.IGNORECASE,
)
_CHARSET = re.compile(rb"<meta[^>]{1,200}charset=[\"']?([\w-]{1,30})", re.IGNORECASE)


class Passage(NamedTuple):
    text: str
    page: int | None


def check_document(content: bytes) -> None:
    """What can be told at once, without the libraries that read it."""
    if len(content) > MAX_BYTES:
        raise JudgeError(f"It is too large: the limit is {MAX_BYTES // 2**20} MiB.")
    if not content.strip():
        raise JudgeError("It is empty.")
    if (
        not _is_pdf(content)
        and content[:4096].count(0) > 1 + len(content[:4096]) // 200
        and content[:2] not in (b"\xff\xfe", b"\xfe\xff")
    ):
        raise JudgeError(f"It should be text, Markdown, HTML or PDF, but it is {_type_of(content)}.")


def split_document(content: bytes, name: str = "") -> list[Passage]:
    """Only its name tells Markdown from plain text. Of a web page, only the main text is taken."""
    from semantic_text_splitter import TextSplitter

    check_document(content)
    splitter, passages, length = TextSplitter(_PASSAGE_CHARACTERS), list[Passage](), 0
    for text, page in _pdf_pages(content) if _is_pdf(content) else [Passage(_text(content, name), None)]:
        if (length := length + len(text)) > MAX_CHARACTERS:
            raise JudgeError(f"It has too much text: the limit is {MAX_CHARACTERS:,} characters.")
        passages += (Passage(_tidy(chunk), page) for chunk in splitter.chunks(clean_text(text)))
    if not passages:
        raise JudgeError("It holds no text. A scanned PDF needs text recognition first.")
    return passages


def _tidy(chunk: str) -> str:
    """A line for each paragraph or heading."""
    return "\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", chunk))


def _is_pdf(content: bytes) -> bool:
    return content[:1024].lstrip().startswith(b"%PDF-")


def _type_of(content: bytes) -> str:
    try:
        return f"a {puremagic.from_string(content[:4096])} file"
    except (puremagic.PureError, ValueError):
        return "some other kind of file"


def _pdf_pages(content: bytes) -> Iterator[Passage]:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    try:
        pages = PdfReader(BytesIO(content)).pages
        if len(pages) > MAX_PAGES:
            raise JudgeError(f"It has {len(pages):,} pages, and the limit is {MAX_PAGES:,}.")
        for number, page in enumerate(pages, 1):
            # Lines end where the page did, and the splitter would take them for the ends of thoughts.
            yield Passage(re.sub(r"(?<!\n)\n(?!\n)", " ", page.extract_text()), number)
    except JudgeError:
        raise
    except FileNotDecryptedError:
        raise JudgeError("The PDF needs a password. Save a copy without one.") from None
    # A damaged file makes pypdf raise nearly anything.
    except Exception as error:
        raise JudgeError(f"The PDF is damaged ({shorten(clean_text(str(error)), 200)}).") from None


def _text(content: bytes, name: str) -> str:
    from verdicts.judges.markup import main_text, markdown_text

    whole = Content(BytesIO(content), len(content))
    named = _CHARSET.search(content[:2048])
    try:
        text = content.decode(encoding_of(whole, named[1].decode() if named else None))
    except (ValueError, LookupError):
        raise JudgeError("It is not in UTF-8, and its encoding cannot be told. Save it as UTF-8.") from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if name.lower().endswith((".md", ".markdown")):
        return markdown_text(text)
    if not (name.lower().endswith((".html", ".htm", ".xhtml")) or _HTML.match(text[:2000])):
        return text
    if not (prose := main_text(text)):
        raise JudgeError("The page has no main text. If a script fills it in, print it to PDF and add that.")
    return prose
