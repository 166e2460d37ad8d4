"""How each field's cells become values."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from functools import partial

from aggregation.kinds.columns import fold
from aggregation.labels import NLILabel
from aggregation.limits import MAX_METADATA_BYTES
from aggregation.reading.entries import OWN_FIELDS
from aggregation.reading.known_headers import TEXT_FIELDS
from aggregation.reading.options import ReadOptions
from aggregation.reading.recoding import from_logits
from aggregation.reading.tables.cells import WITH_A_COMMA, Cell, is_nothing, name_in, own_label_in, text_of
from aggregation.reading.tables.dates import ORDER_NAMES, Dates
from aggregation.reading.tables.numbers import Amounts, Fractions, Times, complement, spelled
from aggregation.reading.tables.placement import Placement
from aggregation.text import quote

SCORE_FIELDS = tuple(label.value for label in NLILabel)


def _failure(cell: Cell) -> str | None:
    return None if (text := text_of(cell)).lower() in ("false", "no", "0") else text


def _items(cell: Cell) -> object:
    text = text_of(cell)
    if text.startswith("[") and len(text) <= MAX_METADATA_BYTES:
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        # pandas writes a list as Python does.
        failures = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
        with suppress(*failures), warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    return [item for part in re.split(r"[;|\n]", text) if (item := part.strip())]


def _complement(read: Callable[[Cell], object], cell: Cell) -> float:
    return complement(read(cell))


def _unless_nothing(read: Callable[[Cell], object], cell: Cell) -> object:
    return None if is_nothing(cell) else read(cell)


class _Remembered(dict[Cell, object]):
    """What the first few short cells of a column were read as."""

    def __init__(self, read: Callable[[Cell], object]) -> None:
        self._read = read

    def __missing__(self, cell: Cell) -> object:
        value = self._read(cell)
        if type(cell) is str and len(cell) < 100 and len(self) < 1_000:
            self[cell] = value
        return value


_TEXT_READERS: dict[str, Callable[[Cell], object]] = {
    "id": name_in,
    "key": name_in,
    "error": _failure,
    "indicators": _items,
    "recommendations": _items,
    "answer_type": lambda cell: text_of(cell).lower(),
}


class Values:
    """Sees every row, settles what the columns leave open, and then has a reader for each field."""

    def __init__(self, placement: Placement, listed: Set[str]) -> None:
        """`listed` has the keys of the user's own labels."""
        self._placement, self._listed = placement, listed
        is_question = placement.kind.spec.has_answers
        answers = [field for field in ("answer", "gold") if is_question and field in placement.places]
        self._answer_places = [placement.places[field] for field in answers]
        self._comma_answer: str | None = None
        self._has_decimal_comma = False
        self._score_fields = [field for field in SCORE_FIELDS if field in placement.places]
        self._scores = scores = Fractions(
            next(map(placement.header_of, self._score_fields), ""), are_rivals=True
        )
        found = {field: self._column(field, scores) for field in placement.places}
        self.typed = {placement.places[field]: column for field, column in found.items() if column}
        self.readers = {field: self._reader(field, column) for field, column in found.items()}

    def _column(self, field: str, scores: Fractions) -> Fractions | Amounts | Dates | None:
        header = self._placement.header_of(field)
        match field:
            case "score" if self._placement.kind.spec.has_answers:
                return Amounts(header)
            case "score" | "confidence":
                return Fractions(header)
            case "index" | "tokens":
                return Amounts(header, whole=True)
            case "time":
                return Times(header)
            case "published_at" | "created_at":
                return Dates(header)
        # The three scores come from one model, so they share a scale.
        return scores if field in SCORE_FIELDS else None

    def _reader(self, field: str, column: Fractions | Amounts | Dates | None) -> Callable[[Cell], object]:
        read = column.read if column else _TEXT_READERS.get(field, text_of)
        if field == "score" and self._placement.is_score_reversed:
            read = partial(_complement, read)
        # "None" and "NA" are answers and names like any other.
        if self._placement.places[field] in self._answer_places:
            return self._answer
        if field in ("label", "gold") and self._placement.kind.spec.has_own_labels:
            return _Remembered(partial(own_label_in, listed=self._listed)).__getitem__
        if field in TEXT_FIELDS or field in ("id", "key"):
            return read
        read = partial(_unless_nothing, read)
        return _Remembered(read).__getitem__ if field in ("label", "source") else read

    def scores(self, read: dict[str, float]) -> dict[str, float]:
        """A row's NLI scores as probabilities."""
        if not self._scores.are_logits:
            return read
        if len(read) < len(self._score_fields):
            raise ValueError("needs each of its row's logits, since they give probabilities only together")
        return from_logits(read)

    def _answer(self, cell: Cell) -> str:
        text = text_of(cell)
        return spelled(text)[0] if self._has_decimal_comma and WITH_A_COMMA.fullmatch(text) else text

    @property
    def has_to_see(self) -> bool:
        return bool(self._answer_places or self.typed)

    def see(self, line: int, cells: list[Cell]) -> None:
        for place in self._answer_places:
            if self._comma_answer is None and WITH_A_COMMA.fullmatch(text := str(cells[place])):
                self._comma_answer = text
        for place, column in self.typed.items():
            if cells[place] != "":
                column.see(line, cells[place])

    @property
    def settled(self) -> dict[str, str]:
        """What was decided for each column, by its header."""
        return {column.header: column.settled for column in self.typed.values() if column.settled}

    def settle(self, options: ReadOptions, delimiter: str | None, carried: Mapping[str, str]) -> list[str]:
        """Notes on what was decided. Raises InvalidInput for what cannot be. `carried` is an earlier `settled`."""
        columns = list(dict.fromkeys(self.typed.values()))
        marks = {mark for column in columns if not isinstance(column, Dates) for mark in column.marks}
        notes = self._settle_answers(options, marks, delimiter)
        loosely = {fold(header): how for header, how in carried.items()}
        carried = {
            each.header: carried.get(each.header) or loosely.get(fold(each.header), "") for each in columns
        }
        for column in columns:
            earlier = carried.get(column.header)
            if isinstance(column, Amounts):
                decimal = options.decimal or (earlier if earlier in ("point", "comma") else None)
                column.settle(decimal, marks, None if delimiter == ";" else ".")
            elif isinstance(column, Dates):
                column.settle(options.date_order or (earlier if earlier in ORDER_NAMES else None))
                if column.order:
                    notes.append(f"Dates in {quote(column.header)} were read {ORDER_NAMES[column.order]}.")
        fractions = [column for column in columns if isinstance(column, Fractions)]
        return self._settle_fractions(fractions, options.scale, carried) + notes

    def _settle_fractions(
        self, columns: list[Fractions], scale: str | None, carried: Mapping[str, str]
    ) -> list[str]:
        is_mended = any(column.header in OWN_FIELDS for column in self._placement.columns)
        # Beside a column that does run past 0 or 1, the option is meant for that one.
        meant = [each for each in columns if each.above or (each.below and scale == "logit")] or columns
        notes = []
        for column in columns:
            own = scale if column in meant else None
            column.settle(own, carried=carried.get(column.header), is_mended=is_mended)
            if column.in_percent or column.are_logits:
                how = "on a scale of 0 to 100" if column.in_percent else "as logits"
                notes.append(f"The column {quote(column.header)} was read {how}.")
        return notes

    def _settle_answers(self, options: ReadOptions, marks: set[str], delimiter: str | None) -> list[str]:
        """An answer is text, so its comma is a decimal mark only if the user says so: 1,250 may be thousands."""
        self._has_decimal_comma = options.decimal == "comma"
        if self._comma_answer is None:
            return []
        example = f"Answers such as {quote(self._comma_answer)}"
        if self._has_decimal_comma:
            return [f"{example} were read with a decimal comma."]
        if (delimiter == ";" or "," in marks) and not options.decimal:
            return [f"{example} were kept as written. If they are decimals, set the decimal option to comma."]
        return []
