"""Mended rows that were handed back without their case, and now name one."""

from dataclasses import replace
from itertools import count

from aggregation import cases as values
from aggregation.errors import InvalidInput
from verdicts.formats.entries import LINE_FIELD
from verdicts.usecases.drafts import Draft


def as_addition(part: values.Case, draft: Draft, *, replacing: bool) -> values.Case:
    """Their positions are those after the stored judgments, or those that an earlier import gave them."""
    stored = [held.value for held in draft.current.values()]
    earlier = {
        each.metadata[LINE_FIELD]: each for each in stored if type(each.metadata.get(LINE_FIELD)) is int
    }
    if replacing and len(earlier) < len(stored):
        message = (
            "is only a part of its case, and would take the place of the rest; import it without replace"
        )
        raise InvalidInput.at("", message)
    free = (key for key in map(str, count(len(stored))) if key not in draft.current)
    judgments = []
    for each in part.judgments:
        twin = earlier.get(each.metadata[LINE_FIELD])
        judgments.append(
            twin if twin and replace(twin, key=each.key) == each else replace(each, key=next(free))
        )
    return replace(part, judgments=tuple(judgments))
