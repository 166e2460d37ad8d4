"""Finding explicit answers: boxes, tags, `####`, and labels such as "Answer:"."""

import re
from collections.abc import Iterator

from aggregation.answers.bounds import first_and_last
from aggregation.answers.boxes import joint_between, name_before
from aggregation.answers.brackets import closing_brace
from aggregation.answers.edges import trimmed
from aggregation.answers.extents import answer_span
from aggregation.answers.false_markers import is_supposed, opens_working
from aggregation.answers.placeholders import is_placeholder
from aggregation.answers.text import lowered
from aggregation.answers.values import Found, Origin, Span

_MARKER = re.compile(
    r"""
    (?: (?P<box> \\ (?: boxed | fbox ) \ ? \{ )
      | (?P<tag> < (?:final_)? answer > | <\|begin_of_box\|> )
      | (?P<hashes> (?<!\#) \#{4} (?!\#) )
      | (?P<said>
          (?<![a-z]) (?<!if\ the\ ) (?<!whether\ the\ ) (?<!wrong\ ) (?<!incorrect\ ) (?<!tempting\ )
          (?: answer (?:\ choice)? (?: \ to\ (?:the|this|your)\ (?:question|problem) )?
            | (?: (?<=correct\ ) | (?<=best\ ) | (?<=closest\ ) ) (?: option | choice ) )
          [*_]{0,3} \ (?: is | should\ be | would\ be | must\ be | will\ be ) \b
          (?: ,?\ (?: therefore | thus | indeed | simply | clearly | actually | still | likely ) \b ,? )?
        | 答案(?:应该?)?[是为] | (?: (?<=正确) | (?<=正确的) ) 选项[是为]
        | (?<!不) (?<!不应) (?<!不应该) (?<![^故应该以此案题\n。，])
          选择? (?= [:： *（(]{0,4} (?-i:[A-Z]) (?![a-z]) ) )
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
    "<|begin_of_box",
    "答案",
    "选",
    "a:",
    "a*",
)
_LINE_OPENING = re.compile(r"(?:\A|\n)[ \t#*_>]*+(?:(?:the )?(?:final|correct) )?\Z", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</(?:final_)?answer>|<\|end_of_box\|>", re.IGNORECASE)
_ASIDE = re.compile(
    r"""
    (?: not | correct | incorrect | right | wrong | clear | helpful | consistent | reasonable | valid
      | based | rounded | given | expressed | supposed | expected | indeed | in\ the\ (?:form|options) ) \b
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d]{2}")
_NUMBERED_TITLE = re.compile(r"[ *]*+(?:step \d|\d{1,2}[.)][ *]++[^\W\d]{2})", re.IGNORECASE)
# The 1 opens a list if a 2 comes next, or if it starts a line with a sentence after it.
_NUMBERED_LIST = re.compile(
    r"""
      1[.)] \*{0,2} (?: \ .*+ | (?= \r?\n[ \t] ) \r? )
      (?: \n (?! [ *]*+ \d++[.)][\s*] ) .*+ )*+ \n [ *]*+ 2[.)][\s*]
    | (?<=\n) 1[.)] (?: \ \S++ ){3}
    """,
    re.VERBOSE,
)
_NEXT_OPTION = re.compile(r"\r?\n(?=\(?[A-Z][.)] )")


def marked_answers(text: str, *, cut_off: bool = False) -> Iterator[Found]:
    """Explicit answers from the last to the first, then those to another question, then remarks about the answer."""
    last_line = text.rfind("\n", 0, len(text.rstrip().rstrip("`").rstrip())) + 1
    markers = [marker for marker in _markers(text) if _is_in_place(marker, last_line)]
    suppositions, asides = [], []
    # An answer ends at the next marker at the latest, so no character is read once per marker.
    limit = len(text)
    while markers:
        marker = markers.pop()
        found = _answer_after(marker, limit, last_line)
        if found and marker.lastgroup in ("box", "tag"):
            found, limit = _with_joined_boxes(found, marker, markers, limit)
        else:
            limit = marker.start()
        if found is None or (cut_off and _is_unfinished(marker, found)):
            continue
        if found.origin is Origin.ASIDE:
            asides.append(found)
        elif marker.lastgroup in ("said", "label") and is_supposed(marker, found):
            suppositions.append(found)
        else:
            yield found
    yield from suppositions
    yield from asides


def is_empty_marker(line: str) -> bool:
    """Whether the line announces an answer and gives none, or only a placeholder."""
    has_marker = any(marker.lastgroup in ("box", "tag", "said", "label") for marker in _markers(line))
    return has_marker and next(marked_answers(line), None) is None


def _markers(text: str) -> Iterator[re.Match[str]]:
    lower, positions = lowered(text), []
    for opening in _OPENINGS:
        position = lower.find(opening)
        while position >= 0:
            positions.append(position)
            position = lower.find(opening, position + len(opening))
    end = 0
    for position in first_and_last(sorted(positions)):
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
    if (kind == "hashes" and _is_heading(text, start, limit, last_line)) or _NUMBERED_LIST.match(
        text, start, limit
    ):
        return None
    if value.endswith("*") and "*" in text[max(0, marker.start() - 12) : start]:
        value = value.rstrip("*")  # The emphasis began before the answer.
    found = trimmed(
        Found(value, start, start + len(value), Origin.SAID if kind == "said" else Origin.LABELLED)
    )
    if found is None or is_placeholder(found.text) or opens_working(marker, found, limit):
        return None
    if "\n" in found.text and kind != "box":
        found = found._replace(text=_NEXT_OPTION.sub("; ", found.text))
    if kind == "said" and _ASIDE.match(found.text):
        return found._replace(origin=Origin.ASIDE)
    if end >= limit - 2 and limit < len(text) and _leads_into_next_marker(found.text):
        return None
    return found


def _is_heading(text: str, start: int, limit: int, last_line: int) -> bool:
    """Markdown has `####` too, before a numbered title or words that something follows."""
    title = text[start:limit].partition("\n")[0]
    return bool(_NUMBERED_TITLE.match(title) or (start < last_line and _WORD.search(title)))


def _with_joined_boxes(
    last: Found, box: re.Match[str], earlier: list[re.Match[str]], limit: int
) -> tuple[Found, int]:
    """Boxes that make a list are one answer. Takes them off `earlier`, and says where they start."""
    items, end = [(last.text, "", box.start())], _box_end(box, limit)
    while earlier and earlier[-1].lastgroup == box.lastgroup:
        box, start = earlier[-1], items[-1][2]
        found = _answer_after(box, start, 0)
        joint = found and joint_between(box.string, _box_end(box, start), start)
        if found is None or joint is None:
            break
        items.append((found.text, joint, earlier.pop().start()))
    start = items[-1][2]
    if len({value for value, _, _ in items}) == 1:
        return last, start
    names = [name_before(box.string, position) for _, _, position in items]
    labels = [f"{name} = " if all(names) and len(set(names)) > 1 else "" for name in names]
    parts = [label + value + joint for label, (value, joint, _) in zip(labels, items, strict=True)]
    return Found("".join(reversed(parts)), start, end, Origin.LABELLED), start


def _box_end(box: re.Match[str], limit: int) -> int:
    end = _extent(box, limit)[1]
    closer = _CLOSING_TAG.match(box.string, end) if box[0][0] == "<" else None
    return closer.end() if closer else end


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
