"""Picking, from what a completion may have meant, the answer of the type that the case wants."""

from collections.abc import Iterable
from itertools import chain

from aggregation.answers.bounds import LONGEST_ANSWER
from aggregation.answers.choices import mentioned_choice, read_choice
from aggregation.answers.edges import part_of
from aggregation.answers.equations import before_rounding, shows_working
from aggregation.answers.last_values import last_quantity
from aggregation.answers.maths import without_presentation
from aggregation.answers.numbers import simple_amount
from aggregation.answers.openings import leading_verdict
from aggregation.answers.quantities import (
    has_quantity,
    has_several_quantities,
    stated_quantity,
)
from aggregation.answers.shapes import Shape, equation_result, is_refusal, shape_of
from aggregation.answers.values import EXPLICIT, YES_OR_NO, Found, Origin
from aggregation.cases import AnswerType


def pick(first: Found, others: Iterable[Found], wanted: AnswerType, *, declared: bool) -> Found | None:
    """A declared type makes any other answer unreadable. A guessed one must not silence a dissenter."""
    if first.origin in YES_OR_NO and not (declared and wanted in ("number", "choice")):
        return first
    if wanted == "number":
        picked = first if simple_amount(first.text) else _pick_number(first, others, declared)
    elif wanted == "choice":
        picked = next(filter(None, map(_as_choice, chain([first], others))), None)
    else:
        picked = _as_maths(first) if wanted == "math" else first
    if picked or declared:
        return picked
    if first.origin in EXPLICIT or shape_of(first.text) is not Shape.SENTENCE:
        return first
    # "It is not 91" dissents from 91.
    return first if wanted == "number" and has_quantity(first.text) and not is_refusal(first.text) else None


def refined(found: Found) -> Found:
    """A stated answer without the reason after its yes or no, or without the rounding after its exact value."""
    if found.origin in (Origin.LABELLED, Origin.SAID, Origin.CONCLUSION) and (
        verdict := leading_verdict(found)
    ):
        return verdict
    return _unrounded(found)


def _unrounded(found: Found) -> Found:
    if found.text.isalnum() or len(found.text) > LONGEST_ANSWER:
        return found
    return part_of(found, before_rounding(found.text)) or found


def _value(quantity: Found | None) -> Found | None:
    quantity = quantity and _unrounded(quantity)
    return quantity and (equation_result(quantity) or quantity)


def _pick_number(first: Found, others: Iterable[Found], declared: bool) -> Found | None:
    for found in chain([first], others):
        if first.origin is Origin.SAID and found.origin not in EXPLICIT:
            break  # "The answer is unknown" is not overruled by a figure in the working.
        if number := _as_number(found):
            return number
        if found.origin in (Origin.LABELLED, Origin.SAID) and any(map(str.isdigit, found.text)):
            return None if declared and _is_ambiguous(found.text) else found
        if found.origin is Origin.LABELLED:
            break
    return None


def _is_ambiguous(text: str) -> bool:
    """A sentence with several numbers, unlike "2 hours and 30 minutes" or "at least 2"."""
    return text[0].isalpha() and shape_of(text) is Shape.SENTENCE and has_several_quantities(text)


def _as_number(found: Found) -> Found | None:
    shape = shape_of(found.text)
    if shape is Shape.MATHS:
        return equation_result(found) or found
    if found.origin in (Origin.LAST_LINE, Origin.CONCLUSION):
        is_whole_answer = shape is Shape.NUMBER and found.origin is Origin.CONCLUSION
        return found if is_whole_answer else _last_number(found, shape)
    if shape is Shape.NUMBER:
        return found
    if shape is Shape.SENTENCE and found.origin in (Origin.LABELLED, Origin.SAID):
        return _value(equation_result(found) or _stated_part(found))
    return None


def _stated_part(sentence: Found) -> Found | None:
    part = part_of(sentence, stated_quantity(sentence.text))
    is_chosen = "**" not in sentence.text and has_several_quantities(sentence.text)
    return part._replace(origin=Origin.ONE_OF_SEVERAL) if part and is_chosen else part


def _last_number(line: Found, shape: Shape) -> Found | None:
    # A line that is one number may be written in ways that the search through prose does not know.
    if shape is Shape.NUMBER and line.text.count(" ") < 3:
        return line
    return _value(part_of(line, last_quantity(line.text)))


def _as_choice(found: Found) -> Found | None:
    if len(found.text) <= LONGEST_ANSWER and read_choice(without_presentation(found.text)):
        return found
    return part_of(found, mentioned_choice(found.text))


def _as_maths(found: Found) -> Found:
    if shows_working(found.text) and (result := equation_result(found)):
        return result
    if found.origin is Origin.ASIDE or shape_of(found.text) is not Shape.SENTENCE:
        return found
    part = _stated_part(found) if found.origin in EXPLICIT else part_of(found, last_quantity(found.text))
    return _unrounded(part or found)
