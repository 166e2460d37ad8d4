"""Long texts, folded so that a page stays small and the part that matters stays in view."""

from dataclasses import dataclass
from typing import NamedTuple

# A page may hold a hundred texts of a million characters each, so past this a text needs a request of its own.
MAX_INLINE = 12_000

# A fold that hid less than this would cost a click to save two lines.
_SLACK = 120


class Stretch(NamedTuple):
    """Part of a text, split around its highlight."""

    before: str
    marked: str
    after: str


@dataclass(frozen=True)
class Folded:
    """`opened` is None when the preview is the whole text, and `is_clipped` when even that is not."""

    preview: Stretch
    opened: Stretch | None = None
    is_clipped: bool = False


def fold(text: str, span: tuple[int, int] | None, length: int, *, whole: bool = False) -> Folded:
    if len(text) <= length + _SLACK:
        return Folded(_stretch(text, span, len(text)))
    limit = len(text) if whole else MAX_INLINE
    return Folded(_stretch(text, span, length), _stretch(text, span, limit), len(text) > limit)


def window(text: str, span: tuple[int, int] | None, length: int) -> tuple[int, int]:
    """About `length` characters: the opening, or those that lead up to the highlight."""
    first, last = span or (0, 0)
    start = max(0, min(first, min(len(text), last + length // 5) - length))
    end = min(len(text), start + length)
    if start:
        start = text.find(" ", start, min(first, start + 20)) + 1 or start
    if end < len(text) and (space := text.rfind(" ", max(min(last, end), end - 20), end)) > 0:
        end = space
    return start, end


def _stretch(text: str, span: tuple[int, int] | None, length: int) -> Stretch:
    start, end = window(text, span, length)
    first, last = (min(each, end) for each in span or (0, 0))
    opening, closing = "… " if start else "", " …" if end < len(text) else ""
    return Stretch(
        (opening + text[start:first]).lstrip(), text[first:last], (text[last:end] + closing).rstrip()
    )
