"""Stored cases as the values that `aggregation` works on."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter
from typing import TypeVar, cast

from aggregation import cases as values
from aggregation.labels import Kind
from verdicts.models import Case, Project, judgment_model
from verdicts.models.bulk import read_columns

BATCH_CASES = 500
BATCH_JUDGMENTS = 10_000
_C = TypeVar("_C")
_judgment_count = attrgetter("judgment_count")


def load_values(
    project: Project, cases: Sequence[Case], known: Mapping[int, Sequence[values.Judgment]] | None = None
) -> list[values.Case]:
    """Each of a project's `cases` with its current judgments in order, in one query. `known` ones are not read."""
    model, known = judgment_model(project.kind), known or {}
    placed: dict[int, list[values.Judgment]] = {case.id: [] for case in cases if case.id not in known}
    rows = model.objects.current().filter(case__in=placed)
    case_rows, positions, *columns = read_columns(rows, ("case", "position", *model.VALUE_FIELDS))
    # The database would sort them with all their texts.
    for case_row, _, value in sorted(
        zip(case_rows, positions, model.values_from(columns), strict=True), key=itemgetter(1)
    ):
        placed[case_row].append(value)
    return [value_of(project, case, known.get(case.id) or placed[case.id]) for case in cases]


def value_of(project: Project, case: Case, judgments: Iterable[values.Judgment]) -> values.Case:
    gold, fields, answer_type = (
        case.gold or None,
        case.fields or None,
        cast(values.AnswerType, case.answer_type),
    )
    own = case.text, gold, case.metadata, case.media_url, answer_type, fields
    return values.make_case(case.external_id, Kind(project.kind), tuple(judgments), *own)


def as_stored(sent: values.Case) -> values.Case:
    """What `load_values` will give for a new case, once it is stored."""
    gold, fields, answer_type = sent.gold or None, sent.fields or None, sent.answer_type or "auto"
    own = sent.text or "", gold, sent.metadata or {}, sent.media_url or "", answer_type, fields
    return values.make_case(sent.id, sent.kind, sent.judgments, *own)


def in_batches(cases: Iterable[_C], weight: Callable[[_C], int] = _judgment_count) -> Iterator[list[_C]]:
    """Runs of cases whose judgments can be held in memory together. A case that is too big for that goes alone."""
    batch: list[_C] = []
    judgments = 0
    for case in cases:
        if batch and (judgments + weight(case) > BATCH_JUDGMENTS or len(batch) == BATCH_CASES):
            yield batch
            batch, judgments = [], 0
        batch.append(case)
        judgments += weight(case)
    if batch:
        yield batch


def load_value(case: Case) -> values.Case:
    return load_values(case.project, [case])[0]
