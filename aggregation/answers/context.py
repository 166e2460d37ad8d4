"""What a case's candidates show about how each other's answers are to be read."""

from collections.abc import Sequence

from aggregation.answers.bounds import LONGEST_ANSWER
from aggregation.answers.edges import part_of
from aggregation.answers.endings import is_list_number, only_comments
from aggregation.answers.equations import named_value
from aggregation.answers.keys import to_answer
from aggregation.answers.lists import says_unordered
from aggregation.answers.openings import bare_first_line
from aggregation.answers.shapes import Shape, shape_of
from aggregation.answers.text import text_key
from aggregation.answers.values import Found, Origin

# How a sentence starts that points back at an answer.
_REMARKS = ("That", "This", "I ")


def with_openings(leads: Sequence[Found | None], texts: Sequence[str]) -> list[Found | None]:
    """Where candidates close with the same sentence but open with different answers, the openings count."""
    by_last_line: dict[str, dict[int, Found]] = {}
    for place, (last, text) in enumerate(zip(leads, texts, strict=True)):
        if last and last.origin is Origin.LAST_LINE and (opening := _opening(text, last)):
            by_last_line.setdefault(text_key(last.text), {})[place] = opening
    answers = list(leads)
    for openings in by_last_line.values():
        if len({text_key(opening.text) for opening in openings.values()}) > 1:
            for place, opening in openings.items():
                answers[place] = opening
    return answers


def without_shared_name(answers: list[Found | None]) -> list[Found | None]:
    """Reads "y = 2x + 1" as "2x + 1" if a candidate wrote just that, and none gives its value another name."""
    named = {
        place: (name[0], value)
        for place, found in enumerate(answers)
        if found
        and len(found.text) <= LONGEST_ANSWER
        and (name := named_value(found.text))
        and (value := part_of(found, name[1]))
    }
    if len({name for name, _ in named.values()}) != 1:
        return answers
    bare = {_key(found) for place, found in enumerate(answers) if found and place not in named}
    values = {place: value for place, (_, value) in named.items() if _key(value) in bare}
    return [values.get(place, found) for place, found in enumerate(answers)]


def are_unordered(answers: Sequence[Found | None], texts: Sequence[str]) -> bool:
    """Whether a candidate calls its list roots or the like, and none speaks of an order."""
    said = {
        says_unordered(text, found.start, found.end)
        for found, text in zip(answers, texts, strict=True)
        if found and any(joint in found.text for joint in (",", " and ", " or "))
    }
    return True in said and False not in said


def _opening(text: str, last: Found) -> Found | None:
    opening = bare_first_line(text, or_phrase=last.text.startswith(_REMARKS))
    if opening is None or opening.end > last.start or shape_of(last.text) is not Shape.SENTENCE:
        return None
    if shape_of(opening.text) in (Shape.NUMBER, Shape.CHOICE):
        return None if is_list_number(text[opening.start : opening.end + 1], text) else opening
    return opening if only_comments(last) else None


def _key(found: Found) -> str | None:
    answer = to_answer(found.text, "math")
    return answer.key if answer else None
