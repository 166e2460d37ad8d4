"""A table's kind of case, and the field that each of its columns is, once they are settled."""

from collections.abc import Sequence
from dataclasses import dataclass

from aggregation.errors import Problem
from aggregation.kinds.columns import FIELDS, REAL_SCORE, Columns, fold
from aggregation.labels import Kind
from aggregation.reading.entries import OWN_FIELDS, READING_FIELD, Column
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.rivals import rivals_among, sole_vote
from aggregation.reading.tables.rows import Row
from aggregation.text import quote
from aggregation.wording import listing


@dataclass
class Placement:
    kind: Kind
    columns: list[Column]
    # A field, to the place of its column.
    places: dict[str, int]
    problems: list[Problem]
    # The places of the columns whose field a person chose.
    chosen: frozenset[int] = frozenset()

    @property
    def layout(self) -> Columns:
        return self.kind.spec.columns

    @property
    def name_field(self) -> str | None:
        """What tells the cases apart."""
        return next((field for field in ("id", "media_url", self.kind.value) if field in self.places), None)

    @property
    def name_place(self) -> int | None:
        """None in a table that is all one video."""
        return self.places[self.name_field] if self.name_field else None

    @property
    def text_place(self) -> int | None:
        """Of the case's text, where that is not its name."""
        return None if self.name_field == self.kind.value else self.places.get(self.kind.value)

    @property
    def field_places(self) -> list[int]:
        """Of the texts that reviewers read."""
        return [place for place, each in enumerate(self.columns) if each.field == FIELDS]

    @property
    def reading_place(self) -> int | None:
        """In a file of rejects."""
        return next((place for place, each in enumerate(self.columns) if each.header == READING_FIELD), None)

    @property
    def has_votes(self) -> bool:
        return any(field in self.places for field in self.layout.voting)

    @property
    def is_bare(self) -> bool:
        """Whether no column could be a judgment's. One that is not understood could hold the votes."""
        return self.kind.value in self.places and all(
            each.field in self.layout.case_fields
            if each.field
            else place in self.chosen or each.header in OWN_FIELDS
            for place, each in enumerate(self.columns)
        )

    @property
    def is_two_faced(self) -> bool:
        """Whether the vote is taken from `label`, `verdict` or `answer` on the strength of that name alone."""
        field = self.layout.two_faced
        is_guess = field in self.places and self.places[field] not in self.chosen
        return is_guess and fold(self.header_of(field)) in (field, "verdict")

    @property
    def is_score_reversed(self) -> bool:
        return "score" in self.places and self.columns[self.places["score"]].field == REAL_SCORE

    @property
    def unplaced(self) -> dict[int, str]:
        """The headers, by place, of the columns that are metadata only because nothing is known of them."""
        return {
            place: each.header
            for place, each in enumerate(self.columns)
            if not each.field and place not in self.chosen and each.header not in OWN_FIELDS
        }

    def header_of(self, field: str) -> str:
        return self.columns[self.places[field]].header if field in self.places else field

    def vote_beside(self, truth: int, sample: Sequence[Row], options: ReadOptions) -> dict[int, str]:
        """The place and field of the unplaced column that would vote if the one at `truth` were gold, if any."""
        rivals = rivals_among(self.kind, self.unplaced, options.label_numbers)
        return sole_vote(rivals, sample, self.name_place, truth)

    def notes(self) -> list[str]:
        meanings = {
            name: f"the chance that the frame is {what}" for name, what in self.layout.chances.items()
        }
        meanings[FIELDS] = "a field that reviewers read"
        notes = [
            f"The column {quote(column.header)} was read as {meanings.get(column.field, column.field)}."
            for column in self.columns
            if column.field and (column.field in meanings or fold(column.header) != fold(column.field))
        ]
        kept = [
            quote(each.header) for each in self.columns if not each.field and each.header not in OWN_FIELDS
        ]
        if len(kept) > 20:
            kept[20:] = [f"{len(kept) - 20:,} more"]
        return [*notes, f"Kept as each judgment's metadata: {listing(kept)}."] if kept else notes
