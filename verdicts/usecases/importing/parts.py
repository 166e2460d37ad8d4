"""Mended rows that were handed back without their case, and now name one."""

from dataclasses import replace
from itertools import count

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.reading.entries import LINE_FIELD
from verdicts.models import Project
from verdicts.usecases.store.resend_rules import CaseUpdate


def under_stored_id(part: values.Case, project: Project) -> values.Case:
    """A table with no id column names its cases by address or text, and their ids are made from their content."""
    if not project.pk:
        return part
    named = (
        project.cases.filter(media_url=part.media_url)
        if part.media_url
        else project.cases.filter(text=part.text)
    )
    ids = list(named.values_list("external_id", flat=True)[:2])
    if len(ids) > 1:
        message = "could belong to several stored cases; add an id column, with the id of its own"
        raise InvalidInput.at("", message)
    return replace(part, id=ids[0]) if ids else part


def as_addition(part: values.Case, update: CaseUpdate, *, replacing: bool) -> values.Case:
    """Their positions are those after the stored judgments, or those that an earlier import gave them."""
    stored = [held.value for held in update.current.values()]
    earlier = {
        each.metadata[LINE_FIELD]: each for each in stored if type(each.metadata.get(LINE_FIELD)) is int
    }
    if replacing and len(earlier) < len(stored):
        message = (
            "is only a part of its case, and would take the place of the rest; import it without replace"
        )
        raise InvalidInput.at("", message)
    free = (key for key in map(str, count(len(stored))) if key not in update.current)
    judgments = []
    for each in part.judgments:
        twin = earlier.get(each.metadata[LINE_FIELD])
        if twin and replace(twin, key=each.key) == each:
            judgments.append(twin)
        elif part.kind.spec.keyed_by_source and each.source and each.key not in update.current:
            judgments.append(each)
        else:
            judgments.append(replace(each, key=next(free)))
    return replace(part, judgments=tuple(judgments))
