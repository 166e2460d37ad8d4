"""Which kind of case a table holds, given how its columns would be placed for each."""

from collections.abc import Iterable, Sequence

from aggregation.errors import Problem
from aggregation.kinds.columns import METADATA, fold
from aggregation.reading.advice import set_column
from aggregation.reading.known_headers import TEXT_FIELDS
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.placement import Placement


def likeliest(placements: list[Placement], options: ReadOptions) -> list[Placement]:
    """Any text can be a label of the user's own, so such a kind takes only a table that no other can read."""
    fixed = [each for each in placements if not each.kind.spec.has_own_labels]
    top = max(map(_rank, fixed))
    best = [each for each in fixed if _rank(each) == top]
    own = [each for each in placements if each.kind.spec.has_own_labels and each.has_votes]
    if own and (options.labels or own[0].field_places):
        return own
    texts_with_votes, _, known_labels, has_votes, _ = top
    # A claim's stance can be written so, but these two are the commonest labels of a panel.
    if own and {each.casefold() for each in _labels_of(own[0])} <= {"true", "false"}:
        known_labels = 0
    if texts_with_votes or known_labels or options.label_numbers or options.label_order:
        return best
    if has_votes and any((each.places.keys() - {"label"}) & set(each.layout.voting) for each in best):
        return best
    return [each for each in own if _has_a_header_of_its_own(each, fixed)] or best


def _has_a_header_of_its_own(placement: Placement, others: list[Placement]) -> bool:
    headers = {fold(placement.header_of(field)) for field in placement.places}
    headers -= set(placement.layout.text_names)
    return any(
        all(name not in each.layout.own_names | each.layout.other_names for each in others)
        for name in headers
    )


def of_another_kind(asked: Placement, placements: Iterable[Placement]) -> list[Problem]:
    """A `score` fits questions and videos alike, so votes alone do not show that a table is of the kind asked for."""
    if asked.places.keys() & TEXT_FIELDS:
        return []
    for other in placements:
        own = [name for name in _own_fields(other) if name in TEXT_FIELDS]
        if other.kind.spec.has_own_labels:
            continue
        if own and other.has_votes and other.places[own[0]] not in other.chosen:
            header = other.header_of(own[0])
            message = f"makes this look like a table of {other.kind}s, and it is to be read as {asked.kind}s"
            return [
                Problem(header, f"{message}; if that is right, {set_column(header, asked.kind, METADATA)}")
            ]
    return []


def _rank(placement: Placement) -> tuple[int, ...]:
    places, own = placement.places, _own_fields(placement)
    texts = len(TEXT_FIELDS.intersection(own))
    return (
        texts if placement.has_votes else 0,
        texts,
        sum(placement.kind.spec.labels.named(label) is not None for label in _labels_of(placement)),
        placement.has_votes,
        len(places) + len(own),
    )


def _labels_of(placement: Placement) -> Sequence[str]:
    return placement.columns[placement.places["label"]].samples if "label" in placement.places else []


def _own_fields(placement: Placement) -> list[str]:
    return [field for field in placement.places if fold(placement.header_of(field)) == fold(field)]
