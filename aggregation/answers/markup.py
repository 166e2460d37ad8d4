"""Reading a completion as it would be shown: without colour codes, HTML tags, entities or calculator notes."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from html.entities import html5
from typing import NamedTuple

from aggregation.answers.values import Span

_INLINE = "a b big code em font i kbd mark samp small span strong tt u"
_BLOCKS = (
    "article blockquote body center details div h[1-6] html ol p pre section summary table tbody td th tr ul"
)
_NAMES = "|".join(f"{_INLINE} {_BLOCKS} li sub sup".split())
# What stands for an opening tag, and for its closing one. 10<sup>2</sup> must not become 102.
_STAND_INS = {
    **dict.fromkeys(_INLINE.split(), ("", "")),
    "li": ("\n- ", ""),
    "sub": ("_{", "}"),
    "sup": ("^{", "}"),
}
_MARKUP = re.compile(
    rf"""
    (?= [`\x1b\\<&] )
    (?: (?P<code> ```(?!json) (?: [^`] | `(?!``) )*+ ``` | ` [^`\n]++ ` )
      | (?P<colour> (?: \x1b | \\u001b | \\x1b | \\033 ) (?: \[ [\d;:?]{{0,60}}+ [A-Za-z] | \(B ) )
      | (?P<note> << [^<>=\n]{{1,200}}+ = [^<>\n]{{1,60}}+ >> (?= [-$.\d] ) )
      | (?P<line_break> <br \ ? /? > (?! \ (?: tag | element ) ) )
      | < (?P<opening> {_NAMES} )
        (?: \s++ [\w-]++ = (?: "[^"<>]*+" | '[^'<>]*+' | [^\s"'<>]++ ) )*+ \s*+ >
      | </ (?P<closing> {_NAMES} ) >
      # "&amp;lt;" is about entities, and would read differently a second time.
      | (?P<entity> & (?: [a-z][a-z\d]{{1,30}} | \#\d{{1,7}} | \#x[\da-f]{{1,6}} ) ; (?! (?<=&amp;) [\#\w]{{2,31}} ; ) )
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Looking for these first is many times faster than trying the pattern at every position.
_SIGNS = ("\x1b", "&", "\\u001", "\\x1", "\\033")
_TAG_SIGN = re.compile(r"<(?:/(?!s>)|[<bB])")


class _Change(NamedTuple):
    start: int
    end: int
    stand_in: str


class Shown(NamedTuple):
    """A text without its markup, and the way back to positions in the original."""

    text: str
    # Where each change starts and ends in `text`, and what it replaced.
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()
    changes: Sequence[_Change] = ()

    def original(self, start: int, end: int) -> Span:
        """The place of a part that is not empty. Markup at its edges is left outside."""
        if (before := bisect_right(self.starts, start) - 1) >= 0:
            change, past = self.changes[before], start - self.ends[before]
            start = change.start if past < 0 else change.end + past
        if (before := bisect_left(self.starts, end) - 1) >= 0:
            end = self.changes[before].end + max(0, end - self.ends[before])
        return start, end


def shown(text: str) -> Shown:
    if not (any(map(text.__contains__, _SIGNS)) or _TAG_SIGN.search(text)):
        return Shown(text)
    changes = sorted(_changes(text))
    pieces, starts, ends = [], [], []
    position = length = 0
    for change in changes:
        pieces += [text[position : change.start], change.stand_in]
        starts.append(length + change.start - position)
        position, length = change.end, starts[-1] + len(change.stand_in)
        ends.append(length)
    return Shown("".join([*pieces, text[position:]]), starts, ends, changes)


def _changes(text: str) -> Iterator[_Change]:
    """Tags count only in pairs and outside code: `a<b>c` is maths, and "the <p> tag" is an answer."""
    unclosed: dict[str, list[Span]] = {}
    for match in _MARKUP.finditer(text):
        if match["opening"]:
            unclosed.setdefault(match["opening"].lower(), []).append(match.span())
        elif match["closing"]:
            if opened := unclosed.get(match["closing"].lower()):
                before, after = _STAND_INS.get(match["closing"].lower(), ("\n", "\n"))
                yield _Change(*opened.pop(), before)
                yield _Change(*match.span(), after)
        elif match["entity"]:
            if match[0][1] == "#" or match[0][1:] in html5:
                yield _Change(*match.span(), html.unescape(match[0]).replace("\xa0", " "))
        elif not match["code"]:
            yield _Change(*match.span(), "\n" if match["line_break"] else "")
