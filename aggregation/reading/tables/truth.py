"""In a table of results, `answer` and `label` are as often the truth as a model's vote. Where it could be, ask."""

from collections.abc import Callable, Iterable, Sequence

from aggregation.cases import Candidate, Case
from aggregation.errors import InvalidInput
from aggregation.kinds.columns import fold
from aggregation.reading.advice import set_column
from aggregation.reading.entries import Entry
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.column_mapping import truth_or_vote
from aggregation.reading.tables.placement import Placement
from aggregation.reading.tables.rivals import rivals_among, show_case
from aggregation.reading.tables.rows import Row
from aggregation.text import quote
from aggregation.voting.mismatches import is_mismatched


def check_truth(placement: Placement, cases: Iterable[list[Row]], read: Callable[[list[Row]], Entry]) -> None:
    """The truth is one value in all of a case's rows, and some model beside it says otherwise."""
    field, places = placement.layout.two_faced, placement.places
    others = [name for name in placement.layout.other_votes if name in places]
    if not others or "gold" in places or not placement.is_two_faced:
        return
    place, rival = places[field], placement.header_of(others[0])
    # A data set's `answer` with a model's `completion` added is the usual shape, and a working can hold any number.
    is_usual = placement.kind.spec.has_answers and fold(rival) != "candidate"
    doubted_on = None
    for rows in cases:
        if _varies(place, rows):
            return
        both = (cells[place] != "" and any(cells[places[name]] != "" for name in others) for _, cells in rows)
        if doubted_on is None and any(both) and (is_usual or _disagrees(read(rows).case)):
            doubted_on = rows[0][0]
    if doubted_on is not None:
        why = "is the same in all rows of each case"
        why += f", beside {quote(rival)}" if is_usual else f", and {quote(rival)} contradicts it here"
        header = placement.header_of(field)
        raise InvalidInput.at(header, f"{why}. {truth_or_vote(header, field)}", line=doubted_on)


def check_rivals(
    placement: Placement, cases: Iterable[list[Row]], sample: Sequence[Row], options: ReadOptions
) -> None:
    """As `check_truth`, where the model's column has a name that is not known."""
    field, places = placement.layout.two_faced, placement.places
    if not placement.is_two_faced or places.keys() & {"gold", *placement.layout.other_votes}:
        return
    if placement.kind.spec.has_own_labels:
        # Any text could be such a label. A table with several columns of them is asked about as a whole.
        return
    if not (rivals := rivals_among(placement.kind, placement.unplaced, options.label_numbers)):
        return
    place, header = places[field], placement.header_of(field)
    for rows in cases:
        if _varies(place, rows):
            return
        show_case(rivals, place, rows)
    for rival in rivals:
        if rival.differs_on is None or (vote := rival.field) is None:
            continue
        why = f"is the same in all rows of each case, and {quote(rival.header)} could be a vote that differs here"
        question = truth_or_vote(header, field)
        if placement.vote_beside(place, sample, options) == {rival.place: vote}:
            then = "" if options.judge else f" If it is the truth, {quote(rival.header)} votes."
        else:
            then = f" With gold, also {set_column(rival.header, vote)}, or another column that is to vote."
        raise InvalidInput.at(header, f"{why}. {question}.{then}", line=rival.differs_on)


def check_unjudged(placement: Placement, *, cases: int, rows: int) -> None:
    """Where a judge is to give the votes, a lone `label` or `answer` for each case is a data set's own."""
    field = placement.layout.two_faced
    of_a_model = {"gold", "source", "confidence", *placement.layout.other_votes}
    if cases == rows and placement.is_two_faced and not placement.places.keys() & of_a_model:
        header = placement.header_of(field)
        if placement.columns[placement.places[field]].samples:
            raise InvalidInput.at(
                header, f"would be counted in place of the judge. {truth_or_vote(header, field)}"
            )


def _varies(place: int, rows: list[Row]) -> bool:
    return len({str(cells[place]).casefold() for _, cells in rows} - {""}) > 1


def _disagrees(case: Case | None) -> bool:
    return case is not None and any(
        bool(each.text and each.answer and each.answer.casefold() not in each.text.casefold())
        if isinstance(each, Candidate)
        else is_mismatched(each)
        for each in case.judgments
    )
