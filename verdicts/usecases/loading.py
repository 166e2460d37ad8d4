"""Stored cases as the values that `aggregation` works on."""

from collections.abc import Sequence
from operator import itemgetter
from typing import cast

from aggregation import cases as values
from aggregation.labels import Kind
from verdicts.models import Case, Project, judgment_model


def load_values(project: Project, cases: Sequence[Case]) -> list[values.Case]:
    """Each of a project's `cases` with its current judgments in order, in one query."""
    placed: dict[int, list[tuple[int, values.Judgment]]] = {case.pk: [] for case in cases}
    rows = judgment_model(project.kind).objects.current().filter(case__in=placed)
    for (case_row, position), value in rows.with_values("case", "position"):
        placed[case_row].append((position, value))
    return [
        values.Case(
            id=case.external_id,
            kind=Kind(project.kind),
            judgments=tuple(value for _, value in sorted(placed[case.pk], key=itemgetter(0))),
            text=case.text,
            gold=case.gold or None,
            metadata=case.metadata,
            media_url=case.media_url,
            answer_type=cast(values.AnswerType, case.answer_type),
        )
        for case in cases
    ]


def load_value(case: Case) -> values.Case:
    return load_values(case.project, [case])[0]
