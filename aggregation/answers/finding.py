"""Listing what a completion may have meant as its answer, the most likely first."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from aggregation.answers.bounds import MAX_REPEATS
from aggregation.answers.cleaning import turns
from aggregation.answers.edges import trimmed
from aggregation.answers.endings import concluded_answer, is_list_number, last_line, unmarked_answers
from aggregation.answers.json_field import end_of_null_answer, json_answers
from aggregation.answers.markers import marked_answers
from aggregation.answers.openings import bare_answer, leading_verdict
from aggregation.answers.placeholders import is_placeholder
from aggregation.answers.values import Found, Origin

_SHORTEST_MARKED = len("\\boxed{1}")
_CLOSING_LINE = re.compile(
    r"""
      \s*+ (?: So | Thus | Therefore | Hence ) \b .* [^:\s] \s*+
    | \W*+ (?: [\d.,/]++ | [A-Z] ) [^\w:]*+         # a number or a letter by itself
    """,
    re.VERBOSE,
)
# One sentence that ends in a name, and then an empty line: "The capital is Oslo."
_NAMING = re.compile(
    r"\s*+(?:The|It)\b[^\n.:?]{0,100}(?: is| was|['’]s)(?: [A-Z][\w'’-]*+){1,4}\.?[ \r]*+\n\s*+"
)
_NEARBY = 2_000


def possible_answers(text: str, *, cut_off: bool) -> Iterator[Found]:
    """Reads the first turn that gives an answer: what follows it is the model talking to itself."""
    unanswered: tuple[int, str] | None = None
    for offset, turn in islice(turns(text), MAX_REPEATS):
        if not turn or turn.isspace():
            continue
        explicit = explicit_answers(turn, cut_off=cut_off)
        if first := next(explicit, None):
            unmarked = () if cut_off else _usable(unmarked_answers(turn))
            return _moved(chain([first], explicit, unmarked), offset)
        if end_of_null_answer(turn):
            return iter(())
        if unanswered is None or not turn.rstrip().endswith("?"):
            unanswered = offset, turn
        if _concludes(turn, text[max(0, offset - _NEARBY) : offset + len(turn) + _NEARBY]):
            break
    if unanswered is None or cut_off:
        return iter(())
    return _moved(_usable(unmarked_answers(unanswered[1])), unanswered[0])


def explicit_answers(text: str, *, cut_off: bool = False) -> Iterator[Found]:
    has_field = False
    for field in _usable(json_answers(text, cut_off=cut_off)):
        has_field = True
        inner = None if len(field.text) < _SHORTEST_MARKED else next(marked_answers(field.text), None)
        yield field.narrowed(inner.start, inner.end) if inner else field
    if not has_field:
        start = end_of_null_answer(text)
        yield from _moved(marked_answers(text[start:], cut_off=cut_off), start)


def _concludes(turn: str, nearby: str) -> bool:
    """Whether a turn without a marker has answered, and does not just lead up to the question."""
    if concluded_answer(turn) or leading_verdict(Found(turn, 0, len(turn), Origin.LAST_LINE)):
        return True
    line = last_line(turn)
    if line is None or is_list_number(line.text, nearby):
        return False
    stands_alone = turn.strip() == line.text.strip() and turn.endswith("\n")
    return bool(
        _CLOSING_LINE.fullmatch(line.text)
        or bare_answer(line, or_phrase=stands_alone)
        or _NAMING.fullmatch(turn)
    )


def _usable(answers: Iterable[Found]) -> Iterator[Found]:
    for answer in answers:
        found = trimmed(answer)
        if found and not is_placeholder(found.text):
            yield found


def _moved(answers: Iterator[Found], offset: int) -> Iterator[Found]:
    if not offset:
        return answers
    return (found._replace(start=found.start + offset, end=found.end + offset) for found in answers)
