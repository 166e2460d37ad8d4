"""Finding explicit answers: boxes, tags, `####`, and labels such as "Answer:"."""

import re
from collections.abc import Iterator

from aggregation.answers.brackets import closing_brace, without_stray_closers
from aggregation.answers.edges import trimmed
from aggregation.answers.placeholders import is_placeholder
from aggregation.answers.text import lowered
from aggregation.answers.values import Found, Origin, Span

_MARKER = re.compile(
    r"""
    (?: (?P<box> \\ (?: boxed | fbox ) \ ? \{ )
      | (?P<tag> < (?:final_)? answer > )
      | (?P<hashes> (?<!\#) \#{4} (?!\#) )
      | (?P<said>
          (?<![a-z]) (?<!if\ the\ ) (?<!whether\ the\ )
          (?: answer (?:\ choice)? (?: \ to\ (?:the|this|your)\ (?:question|problem) )?
            | (?: (?<=correct\ ) | (?<=best\ ) | (?<=closest\ ) ) (?: option | choice ) )
          [*_]{0,3} \ (?: is | should\ be | would\ be | must\ be | will\ be ) \b
          (?: ,?\ (?: therefore | thus | indeed | simply | clearly | actually | still | likely ) \b ,? )?
        | 答案[是为] )
      | (?P<label>
          (?<![a-z]) (?: answer | (?<!as\ a\ ) result | (?<=correct\ ) (?: option | choice ) )
          [*_"'}]{0,3} \ ? [:：]
        | 答案[:：] )
      | (?P<heading> (?<![a-z]) answer [*_]{0,3} [ \t\r]*+ (?=\n) )
      | (?P<turn> (?<![a-z]) a \*{0,2} : )
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Every marker starts with one of these. Finding them first is many times faster than trying every position.
_OPENINGS = (
    "answer",
    "result",
    "option",
    "choice",
    "\\boxed",
    "\\fbox",
    "<answer",
    "<final",
    "####",
    "答案",
    "a:",
    "a*",
)
_LINE_OPENING = re.compile(r"(?:\A|\n)[ \t#*_>]*+(?:(?:the )?(?:final|correct) )?\Z", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</(?:final_)?answer>", re.IGNORECASE)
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
    | 。 | ,?\ (?: because | since(?!\ \d) ) \  | ,\ (?: as | which ) \  | </[a-z_]{6,12}>
    """,
    re.VERBOSE,
)
# A label may head the whole solution rather than its result.
_WORKING = re.compile(
    r"""
      Let (?: ['’]s | \ us | \ me ) \ (?: think | solve | break | start | work | find | calculate | analy[sz]e )
    | To\ (?: find | solve | determine | calculate | answer ) \b | We\ (?: need | refer | are\ given ) \b
    | First,\  | Step\ 1\b | 1\.\ [A-Z*].{20} | as\ follows
    """,
    re.VERBOSE,
)
_ASIDE = re.compile(
    r"""
    (?: not | correct | incorrect | right | wrong | clear | helpful | consistent | reasonable | valid
      | based | rounded | given | expressed | supposed | expected | indeed | in\ the\ (?:form|options) ) \b
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d]{2}")
# Bold type or quotes show where the answer ends, unless a list goes on after it.
_SET_OFF = re.compile(
    r"""
    (?: (?<=\*\*) ([^*\n]++) \*\* (?=[ .,])  |  ["“] ([^"“”\n]++) ["”] (?=[.,]) )
    (?! ,?\ (?: [*"“] | or\  | and\  ) )
    """,
    re.VERBOSE,
)


def marked_answers(text: str, *, cut_off: bool = False) -> Iterator[Found]:
    """Explicit answers from the last to the first, and then any remarks about the answer."""
    last_line = text.rfind("\n", 0, len(text.rstrip().rstrip("`").rstrip())) + 1
    markers = [marker for marker in _markers(text) if _is_in_place(marker, last_line)]
    asides = []
    # An answer ends at the next marker at the latest, so no character is read once per marker.
    limit = len(text)
    for marker in reversed(markers):
        found = _answer_after(marker, limit, last_line)
        limit = marker.start()
        if found is None or (cut_off and _is_unfinished(marker, found)):
            continue
        if found.origin is Origin.ASIDE:
            asides.append(found)
        else:
            yield found
    yield from asides


def is_empty_marker(line: str) -> bool:
    """Whether the line announces an answer and gives none, or only a placeholder."""
    has_marker = any(marker.lastgroup in ("box", "tag", "said", "label") for marker in _markers(line))
    return has_marker and next(marked_answers(line), None) is None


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
    if set_off := _SET_OFF.match(text, start, end):
        return set_off.span(set_off.lastindex or 0)
    if sentence_end := _SENTENCE_END.search(text, start, end):
        end = sentence_end.start()
    return start, start + len(without_stray_closers(text[start:end]).rstrip("( "))


def _markers(text: str) -> Iterator[re.Match[str]]:
    lower, positions = lowered(text), []
    for opening in _OPENINGS:
        position = lower.find(opening)
        while position >= 0:
            positions.append(position)
            position = lower.find(opening, position + len(opening))
    end = 0
    for position in sorted(positions):
        if position >= end and (marker := _MARKER.match(text, position)):
            end = marker.end()
            yield marker


def _is_unfinished(marker: re.Match[str], found: Found) -> bool:
    """A tag or a JSON field shows where it ends. Without that, 12 may be the start of 125."""
    return found.end == len(marker.string) and (marker.lastgroup == "tag" or '"' in marker[0])


def _is_in_place(marker: re.Match[str], last_line: int) -> bool:
    """A heading, and the "A:" of the last line, count only at the start of their line."""
    if marker.lastgroup not in ("heading", "turn"):
        return True
    if marker.lastgroup == "turn" and marker.start() < last_line:
        return False
    return _LINE_OPENING.search(marker.string, max(0, marker.start() - 30), marker.start()) is not None


def _answer_after(marker: re.Match[str], limit: int, last_line: int) -> Found | None:
    text, kind = marker.string, marker.lastgroup
    start, end = _extent(marker, limit)
    if start >= end:
        return None
    value = text[start:end]
    if kind == "hashes" and start < last_line and _WORD.search(value):
        return None  # A Markdown heading.
    if value.endswith("*") and "*" in text[max(0, marker.start() - 12) : start]:
        value = value.rstrip("*")  # The emphasis began before the answer.
    found = trimmed(
        Found(value, start, start + len(value), Origin.SAID if kind == "said" else Origin.LABELLED)
    )
    if found is None or is_placeholder(found.text) or _WORKING.match(found.text):
        return None
    if kind == "said" and _ASIDE.match(found.text):
        return found._replace(origin=Origin.ASIDE)
    if end >= limit - 2 and limit < len(text) and _leads_into_next_marker(found.text):
        return None
    return found


def _leads_into_next_marker(text: str) -> bool:
    """As "The" does in "Answer: The answer is ..."."""
    return text.lower() in ("the", "the final", "the correct", "final", "$", "$$", "\\(", "\\[")


def _extent(marker: re.Match[str], limit: int) -> Span:
    text = marker.string
    if marker.lastgroup == "box":
        closing = closing_brace(text, marker.end() - 1, limit)
        return marker.start(), marker.start() if closing is None else closing + 1
    if marker.lastgroup == "tag" and (closing_tag := _CLOSING_TAG.search(text, marker.end(), limit)):
        return marker.end(), closing_tag.start()
    return answer_span(text, marker.end(), limit)
