"""Where the answer that follows a marker starts and ends."""

import re

from aggregation.answers.brackets import without_stray_closers
from aggregation.answers.choices import rejects_option
from aggregation.answers.values import Span

# What lies between a marker and its answer. A dash is a bullet only before a word: "- 5" is negative.
_FILLER = re.compile(r"(?:[\s:：*_}]|\.\.\. |(?<=\n)> |[-•—] (?=[*(A-Za-z]{3}|[A-Z]\b)|(?<=\n)- |=(?= ))*+")
_BLOCK = re.compile(r"\$\$|\\\[|```[\w+-]*+[ \r]*+\n")
_BLOCK_ENDS = {"$": "$$", "\\": "\\]", "`": "```"}
# A full stop ends the answer only before a likely new sentence, since "St. Louis" has one too.
_SENTENCE_END = re.compile(
    r"""
      (?<=[\d)\]}$*%"]) [.!] \ ++ (?=[A-Z])
    | (?<!\b[A-Z]) [.!] [*"']{0,3} \ ++
      (?: It | Its | This | That | The | These | There | They | I | We | He | She | You | Let | Here | So
        | Hope | Note | Please | If | In | To | However | Therefore | Thus | Because | Explanation ) \b
    | 。 | ，(?:因为|即) | ,?\ (?: because | since(?!\ \d) ) \  | ,\ (?: as | which ) \  | </[a-z_]{6,12}>
    """,
    re.VERBOSE,
)
# Bold type or quotes show where the answer ends, unless a list goes on after it.
_SET_OFF = re.compile(
    r"""
    (?: (?<=\*\*) ([^*\n]++) \*\* (?=[ .,])  |  ["“] ([^"“”\n]++) ["”] (?=[.,]) )
    (?! ,?\ (?: [*"“] | or\  | and\  ) )
    """,
    re.VERBOSE,
)
# Citations and emoji after an answer. The index of a[1] and an answer made of emoji are neither.
_ORNAMENT = re.compile(
    r"""
    (?: (?: (?<=[\w*.%$)]) \  | (?<=[\d*.%]) ) (?: \[\^?\d{1,3}\] \ ? ){1,9}
      | (?<=[\w*.!%$)]) \ ? [✨⭐\U0001f300-\U0001faff] \W{0,12} )
    [.*\s]{0,6} \Z
    """,
    re.VERBOSE,
)
_LONGEST_ORNAMENT = 80
# A list that stands under a label is the answer with all of its items.
_BULLETS = re.compile(r"\n[-*] [^\n]++(?:\n\n?[-*] [^\n]++)++")
_OPTION_LINES = re.compile(r"\n\(?[A-Z][.)] [^\n]++(?:\n\(?[A-Z][.)] [^\n]++)++")


def answer_span(text: str, start: int, limit: int) -> Span:
    """The answer that follows a marker: the rest of its line, or the next line or block."""
    filler = _FILLER.match(text, start, limit)
    start = filler.end() if filler else start
    if block := _BLOCK.match(text, start, limit):
        end = text.find(_BLOCK_ENDS[block[0][0]], block.end(), limit)
        if end >= 0:
            return block.end(), end
    end = text.find("\n", start, limit)
    end = limit if end < 0 else end
    if rejects_option(text[start:end]):
        return start, end
    if items := _BULLETS.match(text, start - 3, limit) or _OPTION_LINES.match(text, start - 1, limit):
        return start, items.end()
    if set_off := _SET_OFF.match(text, start, end):
        return set_off.span(set_off.lastindex or 0)
    if sentence_end := _SENTENCE_END.search(text, start, end):
        end = sentence_end.start()
    if ornament := _ORNAMENT.search(text, max(start + 1, end - _LONGEST_ORNAMENT), end):
        end = ornament.start()
    return start, start + len(without_stray_closers(text[start:end]).rstrip("( "))
