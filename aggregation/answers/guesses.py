"""Noticing that candidates agree only because what they differ in was left out of their answers."""

import re
from collections.abc import Iterable, Mapping

from aggregation.answers.bounds import MAX_REPEATS
from aggregation.answers.cleaning import turns
from aggregation.answers.edges import trim
from aggregation.answers.maths import without_presentation
from aggregation.answers.openings import bare_answer, bare_first_line
from aggregation.answers.text import text_key
from aggregation.answers.values import EXPLICIT, Found, Guess, Origin, Source
from aggregation.answers.wording import words_around

_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2}")
_CONCLUDES = re.compile(
    r"\W*+(?:so|thus|therefore|hence|(?:\w++ )?(?:verdict|decision|conclusion|label|rating|grade)\W*:)(?!\w)",
    re.IGNORECASE,
)
_PART = re.compile(r"[-*\s$]*+(?P<name>[^\W\d][\w ]{0,24}+)\**+[:=](?P<value>[^=]{1,40})")
_WHOLE = re.compile(r"(?:answer|result) ?$", re.IGNORECASE)
_COMMENT = re.compile(r"confiden|reason|expla|step", re.IGNORECASE)
_BOX = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]{0,40}+\}){1,40}+)\}")
_WRONG = r"(?: \ is | \ was | ['’]s ) \ (?: wrong | incorrect | not\ right | not\ correct )"
_DISOWNED = re.compile(rf"\W*+ (?: which | that | this ) {_WRONG}", re.VERBOSE | re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    rf"""
    [\n.!,(—] [ *]*+ (?: (?: but | oh | hm++ ) ,?\  )?
    (?: wait | actually | oops | sorry | correction | scratch\ that | on\ second\ thought | no (?=,) | that {_WRONG}
      | let\ me\ re (?: count | do | calculate | consider | think )
      | I\ (?: made\ an?\ (?: mistake | error ) | was\ wrong | mis\w++ ) ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER_OR_OPTION = re.compile(r"-?\d.*+|[A-Z]")
_NUMBER = re.compile(r"\d++(?:[.,/]\d++)*+")
_LETTER = re.compile(r"\b(?:[B-HJ-Z]\b|[AI]\b(?![ '’]+[a-z]))")


def guess_among(key: str, backers: Iterable[Source]) -> Guess | None:
    """Why these candidates, whose answers have this key, may not mean the same."""
    sources = list(dict.fromkeys(backers))
    if any(map(_is_taken_back, sources)):
        return Guess("taken_back")
    if len(sources) < 2:
        return None
    sentences = set(map(_sentence, sources))
    if None not in sentences and len(sentences) > 1:
        return Guess("sentences")
    differences = _clash(map(_other_parts, sources))
    if not differences and None not in sentences and len(set(map(_lead_up, sources)) - {""}) > 1:
        return Guess("last_line")
    if not differences and _NUMBER_OR_OPTION.fullmatch(key):
        before, after = zip(*map(words_around, sources), strict=True)
        # A candidate that gives the value with no words before it vouches for those that lead up to it.
        differences = _clash(after) or (_clash(before) if all(before) else ())
    return Guess("details", differences) if differences else None


def _clash(details: Iterable[Mapping[str, str]]) -> tuple[str, ...]:
    """What two candidates each say and the other does not. Saying less than the fullest one is no clash."""
    fullest, *others = sorted(filter(None, details), key=lambda said: (-len(said), *said.items())) or [{}]
    for other in others:
        if other.keys() - fullest.keys():
            pairs = (fullest, other), (other, fullest)
            return tuple(" ".join(one[key] for key in one if key not in two) for one, two in pairs)
    return ()


def _line(source: Source) -> tuple[int, int]:
    text, found, _ = source
    end = text.find("\n", found.end)
    return text.rfind("\n", 0, found.start) + 1, len(text) if end < 0 else end


def _turn(source: Source) -> tuple[str, str]:
    """What stands before the answer and after it, without reasoning blocks and other questions."""
    text, found, _ = source
    for offset, turn in turns(text):
        if offset + len(turn) >= found.end:
            return turn[: found.start - offset], turn[found.end - offset :]
    return "", ""


def _sentence(source: Source) -> str | None:
    """The line that an answer was picked out of. None if a marker states it, or it is all of its line."""
    text, found, _ = source
    if found.origin in EXPLICIT or found.origin is Origin.VERDICT:
        return None
    if found.origin is Origin.BEFORE_REASON:
        return text_key(text[found.start :]).rstrip(".!")
    start, end = _line(source)
    line = text[start:end]
    if found.origin is Origin.CONCLUSION:
        line = line.partition(":")[2] or line
    span = trim(line)
    line = line[span[0] : span[1]] if span else line
    if line == found.text and not _WORD.search(without_presentation(line)):
        return None
    # A verdict such as "Unsafe" on the first line may be what the candidates differ in.
    opening = bare_first_line(text[:start])
    return text_key(f"{opening.text} {line}" if opening else line)


def _lead_up(source: Source) -> str:
    """The prose above a last line that neither concludes nor is a bare answer, and so may be only a remark."""
    start, end = _line(source)
    line = Found(source.text[start:end], start, end, Origin.LAST_LINE)
    if source.found.origin not in (Origin.LAST_LINE, Origin.QUOTED) or _CONCLUDES.match(line.text):
        return ""
    above = _turn(source)[0].rpartition("\n")[0]
    return text_key(above) if _WORD.search(above) and not bare_answer(line) else ""


def _other_parts(source: Source) -> dict[str, str]:
    """Other boxes, and the named values on the lines next to a named answer: the x = 3 above y = 8."""
    text, found, _ = source
    start, end = _line(source)
    own = _PART.fullmatch(found.text) or _PART.fullmatch(text, start, end)
    is_bare = found.origin is Origin.LAST_LINE and _NUMBER.fullmatch(text, start, end)
    is_part = is_bare or (own and not _WHOLE.search(own["name"]))
    if not is_part and text.count("\\boxed") < 2:
        return {}
    before, after = _turn(source)
    boxes = _BOX.findall(f"{before}\n{after}")[-MAX_REPEATS:]
    parts = [box for box in map(without_presentation, boxes) if box != without_presentation(found.text)]
    for lines in (reversed(before.split("\n")[:-1]), after.split("\n")[1:]) if is_part else ():
        for line in filter(str.strip, lines):
            if not (part := _PART.fullmatch(line)):
                break
            if not _COMMENT.search(part["name"]):
                parts.append(line.strip())
    return {re.sub(r"[\s*$]|\.$", "", text_key(part)): part for part in parts}


def _is_taken_back(source: Source) -> bool:
    """Whether the candidate calls its answer wrong, or thinks again and does not come back to it."""
    text, found, _ = source
    if text.endswith("<s>", 1, found.start) and text.startswith("</s> ", found.end):
        return True
    if not (_DISOWNED.match(text, found.end) or _SECOND_THOUGHT.search(text, found.start)):
        return False
    after = _turn(source)[1]
    if _DISOWNED.match(after):
        return True
    rest = found.text + after
    thought = _SECOND_THOUGHT.search(rest)
    if thought is None:
        return False
    for kind in (_LETTER, _NUMBER):
        if value := kind.search(rest[: min(thought.start(), len(found.text))]):
            return kind.findall(rest, thought.end())[-1:] not in ([], [value[0]])
    return thought.start() >= len(found.text) and text_key(found.text) not in text_key(rest[thought.end() :])
