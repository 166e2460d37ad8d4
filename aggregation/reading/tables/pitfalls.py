"""Tables that could be read without an error, but not as their writer meant them."""

import re
from collections import Counter
from collections.abc import Sequence

from aggregation.errors import InvalidInput
from aggregation.kinds.columns import REAL_SCORE, fold, says_real
from aggregation.labels import Kind
from aggregation.reading.advice import set_column
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.placement import Placement
from aggregation.reading.tables.rows import Row
from aggregation.text import quote

_OF_AN_EXPORT = {"final_verdict", "confidence_basis", "review_reasons", "policy_version"}
_OF_RESULTS = {"kind", "verdict", "needs_review", "confidence_basis", "review_reasons"}
# The headers of the fields that hold a model's answer in free text.
_SAMPLES = {
    name: field
    for kind in Kind
    for name, field in (kind.spec.columns.other_names | kind.spec.columns.own_names).items()
    if kind.spec.has_answers and field in kind.spec.columns.voting
}
_LIST_OF_TEXTS = re.compile(r"""\[\s*(['"]).*\1\s*,\s*(['"]).*\2\s*\]""", re.DOTALL)
_AS_SAMPLES = "to count each as a sample, name {} with the judgment-columns option"


def check_not_an_export(header: Row, options: ReadOptions) -> None:
    line, cells = header
    if _OF_AN_EXPORT.issubset(cells):
        message = "this is an export of results, which has no judgments; import the JSON Lines export instead"
        raise InvalidInput.at("", message, line=line or None)
    if _OF_RESULTS.issubset(cells) and not (options.judgment_columns or options.columns):
        message = (
            "this is a table of results, which has no judgments; give the cases instead, or to compare results, "
            "save them as JSON Lines"
        )
        raise InvalidInput.at("", message, line=line or None)


def check_header(header: Row, options: ReadOptions) -> None:
    line, cells = header
    chosen = {fold(name): field for name, field in options.columns.items()}
    names = [
        name for cell in cells if chosen.get(name := fold(str(cell)), "candidate") in ("candidate", "answer")
    ]
    for stem, count in Counter(name.rstrip("0123456789") for name in set(names)).items():
        if count > 1 and stem in _SAMPLES:
            message = f"has {count} numbered {quote(stem)} columns; {_AS_SAMPLES.format('them')}"
            raise InvalidInput.at("", message, line=line)


def check_sample(
    placement: Placement, sample: Sequence[Row], options: ReadOptions, delimiter: str | None
) -> None:
    _check_lists(placement, sample)
    if delimiter == "," and not options.decimal:
        _check_split_decimals(placement, sample)


def cautions(placement: Placement) -> list[str]:
    if placement.places.keys() & {"answer", "candidate", "gold"} != {"answer", "candidate"}:
        return []
    if not placement.is_two_faced:
        return []
    header = placement.header_of("answer")
    return [
        f"The column {quote(header)} is what each candidate answered, and its text is not searched. "
        f"If that is the right answer instead, {set_column(header, 'gold')}."
    ]


def score_cautions(placement: Placement) -> list[str]:
    """A score that is read the wrong way round turns every verdict."""
    header = placement.header_of("score")
    if not placement.layout.chances or placement.is_score_reversed or not says_real(header):
        return []
    return [
        f"The column {quote(header)} was read as the chance that the frame is generated, but its name says real. "
        f"If a high value means real, its votes are reversed: {set_column(header, REAL_SCORE)}."
    ]


def _check_lists(placement: Placement, sample: Sequence[Row]) -> None:
    """One completion can be a list too, so only a header in the plural gives it away."""
    for field in placement.places.keys() & set(_SAMPLES.values()):
        place, header = placement.places[field], placement.header_of(field)
        for line, cells in sample if fold(header).endswith("s") else ():
            text = str(cells[place]) if place < len(cells) else ""
            if _LIST_OF_TEXTS.fullmatch(text if len(text) < 400 else f"{text[:200]}{text[-200:]}"):
                message = f"holds a list of values; {_AS_SAMPLES.format('its column')}"
                raise InvalidInput.at(header, message, line=line)


def _check_split_decimals(placement: Placement, sample: Sequence[Row]) -> None:
    """`0,9` without quotes fills two cells. If the last column was left empty, the row is no longer than the header."""
    for field in placement.places.keys() & {"confidence", "score"}:
        place = placement.places[field]
        pairs = [
            cells[place : place + 2]
            for _, cells in sample
            if place + 1 < len(cells) <= len(placement.columns)
        ]
        if pairs and all(whole == "0" and str(part).isdecimal() for whole, part in pairs):
            if placement.columns[place + 1].field in (
                "index",
                "time",
                "tokens",
                "key",
                "id",
                "gold",
                "label",
            ):
                continue
            message = (
                f"is always 0 and followed by digits, as if '0,{pairs[0][1]}' had been split at its comma; "
                "write decimal points or, if the zeros are meant, set the decimal option to point"
            )
            raise InvalidInput.at(placement.header_of(field), message, line=sample[0][0])
