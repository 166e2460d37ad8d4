"""Reducing an answer to the key that it is compared by, and to the spelling of a verdict."""

from aggregation.answers.bounds import LONGEST_ANSWER
from aggregation.answers.choices import read_choice
from aggregation.answers.lists import in_fixed_order, with_exact_items
from aggregation.answers.maths import maths_key, without_presentation
from aggregation.answers.numbers import read_number, simple_amount, without_percent, written_fraction
from aggregation.answers.text import text_key
from aggregation.answers.values import Answer, Span
from aggregation.cases import AnswerType


def to_answer(text: str, answer_type: AnswerType, span: Span | None = None) -> Answer | None:
    """`text` has lost its edges. One that is not of the type keeps a key of its own."""
    if answer_type != "text" and (amount := simple_amount(text)):
        return Answer(amount, amount, span)
    as_text = answer_type == "text" or len(text) > LONGEST_ANSWER
    answer = Answer(text_key(text), text, span) if as_text else _by_value(text, answer_type, span)
    return answer if answer.key else None


def _by_value(text: str, answer_type: AnswerType, span: Span | None) -> Answer:
    plain = without_presentation(text)
    if number := read_number(plain):
        number = without_percent(number) if answer_type == "number" else number
        return Answer(number, number, span, fraction=written_fraction(plain))
    # Competition maths has options too, written (B). Anything looser could be a variable.
    is_option = answer_type == "choice" or (len(plain) == 3 and plain[0] == "(" and plain.isupper())
    if is_option and (choice := read_choice(plain)):
        return Answer(choice, choice, span)
    return Answer(in_fixed_order(with_exact_items(maths_key(plain))), text, span)
