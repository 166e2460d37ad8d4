"""Whether a file's rows are judgments or whole cases. A table is wide only if the user says so."""

from contextlib import ExitStack
from itertools import chain

from aggregation.errors import InvalidInput, Problem
from aggregation.kinds.columns import fold
from aggregation.reading.entries import OWN_FIELDS, CaseFile, Column
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.column_mapping import distinct_headers, samples_of
from aggregation.reading.tables.known_reading import Recall, what_is_known
from aggregation.reading.tables.pitfalls import check_not_an_export
from aggregation.reading.tables.rows import Row, Table
from aggregation.reading.tables.shapes import known_shape
from aggregation.reading.tables.table_cases import SAMPLE_ROWS, TableCases
from aggregation.reading.wide.headers import names_a_judge
from aggregation.reading.wide.placing import is_wide
from aggregation.reading.wide.proposing import WideTable, propose
from aggregation.reading.wide.wide_cases import WideCases

_OWN_NAMES = {fold(name): name for name in OWN_FIELDS}
_SAMPLE_ROWS = 1_000
_SAMPLE_LENGTH = 2 * 2**20


def table_cases(
    table: Table, options: ReadOptions, stack: ExitStack, recall: Recall | None = None
) -> CaseFile:
    # Tidying a sheet's headers must not turn the rejects' own columns into the user's.
    table.header[1][:] = (_OWN_NAMES.get(fold(str(cell)), cell) for cell in table.header[1])
    sample = first_rows(table)
    known = what_is_known(table.header, sample[:SAMPLE_ROWS], options, recall)
    check_not_an_export(table.header, known.options)
    if is_wide(known.options):
        return WideCases(table, sample, known, stack)
    table.rows = chain(sample, table.rows)
    try:
        cases = TableCases(table, known, stack)
    except InvalidInput as error:
        if not known.carried and not known_shape(distinct_headers(table.header)):
            ask_if_wide(table, sample, known.options, error)
        raise
    if not known.carried and not cases.is_vote_chosen:
        _check_not_wide(cases, table, sample, known.options)
    return cases


def _check_not_wide(cases: TableCases, table: Table, sample: list[Row], options: ReadOptions) -> None:
    """A panel's table can pass for another: its `label` for the one vote, or its `response` for a candidate."""
    if cases.kind.spec.has_own_labels:
        if cases.has_one_row_each:
            ask_if_wide(table, sample, options.model_copy(update={"kind": cases.kind}))
        return
    if options.kind and not cases.has_one_row_each:
        return
    proposal = propose(distinct_headers(table.header), sample, options)
    if proposal is None or (proposal.kind is cases.kind and not cases.has_one_row_each):
        return
    if proposal.kind is not cases.kind and sum(map(names_a_judge, proposal.judges)) > 1:
        ask_if_wide(table, sample, options)
    if all(each.field for each in cases.columns if each.header in proposal.judges):
        return
    cases.doubts.append(proposal.caution(has_kind=options.kind is not None, in_python=table.is_a_data_frame))


def first_rows(table: Table) -> list[Row]:
    sample: list[Row] = []
    length = 0
    for row in table.rows:
        sample.append(row)
        length += sum(map(len, map(str, row[1]))) + 8 * len(row[1])
        if len(sample) == _SAMPLE_ROWS or (length > _SAMPLE_LENGTH and len(sample) >= SAMPLE_ROWS):
            break
    return sample


def ask_if_wide(
    table: Table, sample: list[Row], options: ReadOptions, refusal: InvalidInput | None = None
) -> None:
    """Where a column may be the one vote after all, what was asked about that is asked too."""
    headers = distinct_headers(table.header)
    if (proposal := propose(headers, sample, options)) is None:
        return
    asked = refusal.problems if refusal else []
    doubted = {*proposal.columns, *proposal.truths}
    if asked and all(each.path and each.path not in doubted for each in asked):
        return
    advice = proposal.advice(has_kind=options.kind is not None, in_python=table.is_a_data_frame)
    problems = [
        Problem("", advice, line=table.header[0] or None),
        *(each for each in asked if each.path in doubted),
    ]
    columns = [
        Column(header, None, samples_of(place, sample[:SAMPLE_ROWS])) for place, header in enumerate(headers)
    ]
    raise WideTable(problems, columns, proposal) from None
