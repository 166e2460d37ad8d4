"""Which kind of case a table holds, and which field each of its columns is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from aggregation.cases import LIST_NAMES
from aggregation.errors import InvalidInput, Problem
from aggregation.labels import Kind, verdict_named
from aggregation.parsing.metadata import gather_metadata
from aggregation.text import clean_text, quote, shorten
from aggregation.wording import excerpt, listing
from verdicts.formats.entries import PROBLEMS_FIELD, Column, UnplacedColumns
from verdicts.formats.options import ReadOptions
from verdicts.formats.tables.fields import (
    FIELDS,
    METADATA,
    OTHER_NAMES,
    OWN_NAMES,
    TEXT_FIELDS,
    VOTING_FIELDS,
    fold,
)
from verdicts.formats.tables.rows import Row

_JUDGMENT_TEXT = {Kind.CLAIM: "evidence", Kind.VIDEO: "reasoning", Kind.QUESTION: "candidate"}
# These would change the verdict, and are as often a retriever's score or another label's probability.
_DOUBTFUL = {
    Kind.CLAIM: {"score": "confidence", "probability": "confidence", "prob": "confidence"},
    Kind.VIDEO: {"probability": "score", "prob": "score"},
    Kind.QUESTION: {},
}


@dataclass
class Placement:
    kind: Kind
    columns: list[Column]
    # A field, to the place of its column.
    places: dict[str, int]
    problems: list[Problem]

    @property
    def name_field(self) -> str | None:
        """What tells the cases apart."""
        return next((field for field in ("id", "media_url", self.kind.value) if field in self.places), None)

    def header_of(self, field: str) -> str:
        return self.columns[self.places[field]].header if field in self.places else field

    def notes(self) -> list[str]:
        notes = [
            f"The column {quote(column.header)} was read as {column.field}."
            for column in self.columns
            if column.field and fold(column.header) != fold(column.field)
        ]
        kept = [
            quote(each.header) for each in self.columns if not each.field and each.header != PROBLEMS_FIELD
        ]
        if len(kept) > 20:
            kept[20:] = [f"{len(kept) - 20:,} more"]
        return [*notes, f"Kept as each judgment's metadata: {listing(kept)}."] if kept else notes


def place_columns(header: Row, sample: Sequence[Row], options: ReadOptions) -> Placement:
    line, _ = header
    headers = _distinct_headers(header)
    samples = [_samples(place, sample) for place in range(len(headers))]
    chosen, problems = _chosen_fields(headers, options)
    placements = [
        _Placer(kind, header, headers, samples, chosen).place(needs_votes=not options.judge) for kind in Kind
    ]
    ranks = [_rank(placement, options) for placement in placements]
    best, *rivals = (each for each, rank in zip(placements, ranks, strict=True) if rank == max(ranks))
    if rivals:
        message = "the columns do not tell the kind of case; give the kind option, and the columns option"
        names = listing([quote(each) for each in headers[:20]])
        problems.append(Problem("", f"{message} (HEADER=FIELD) for the headers {names}"))
    else:
        problems += best.problems
    if problems:
        raise UnplacedColumns(
            (Problem(each.path, each.message, line=line) for each in problems), best.columns
        )
    return best


def _distinct_headers(header: Row) -> list[str]:
    headers: dict[str, None] = {}
    for number, cell in enumerate(header[1], 1):
        name = clean_text(shorten(" ".join(str(cell).split()), 200)) or f"column {number}"
        while name in headers:
            name = f"{name} (column {number})"
        headers[name] = None
    return list(headers)


def _samples(place: int, rows: Sequence[Row]) -> list[str]:
    values = (excerpt(str(cells[place])) for _, cells in rows if place < len(cells))
    return [clean_text(value) for value in dict.fromkeys(values) if value][:5]


def _chosen_fields(headers: list[str], options: ReadOptions) -> tuple[dict[int, str], list[Problem]]:
    chosen: dict[int, str] = {}
    problems: list[Problem] = []
    exact = {header: place for place, header in enumerate(headers)}
    loose = {fold(header): place for header, place in reversed(exact.items())}
    for name, field in options.columns.items():
        if (place := exact.get(name, loose.get(fold(name)))) is None:
            problems.append(Problem("columns", f"the table has no column {quote(name)}"))
        else:
            chosen[place] = field or METADATA
    return chosen, problems


def _rank(placement: Placement, options: ReadOptions) -> tuple[int, ...]:
    kind, places, columns = placement.kind, placement.places, placement.columns
    own = {field for field, place in places.items() if fold(columns[place].header) == fold(field)}
    labels = columns[places["label"]].samples if "label" in places else []
    return (
        len(own & TEXT_FIELDS) if any(field in places for field in VOTING_FIELDS[kind]) else 0,
        kind is options.kind,
        len(own & TEXT_FIELDS),
        sum(verdict_named(kind, label) is not None for label in labels),
        any(field in places for field in VOTING_FIELDS[kind]),
        len(places) + len(own),
    )


class _Placer:
    """Places the columns for one kind: first as the user chose, then by the fields' own names, then by others."""

    def __init__(
        self, kind: Kind, header: Row, headers: list[str], samples: list[list[str]], chosen: dict[int, str]
    ) -> None:
        self.kind = kind
        self.chosen = chosen
        self.names = {place: fold(str(cell)) for place, cell in enumerate(header[1]) if place not in chosen}
        columns = [Column(name, None, values) for name, values in zip(headers, samples, strict=True)]
        self.result = Placement(kind, columns, {}, [])

    def place(self, *, needs_votes: bool) -> Placement:
        self._take(self._as_chosen())
        settled = set(self.result.places)
        own, other = self._named(OWN_NAMES[self.kind]), self._named(OTHER_NAMES[self.kind])
        # Beside `claim_id` or `frame`, a plain `id` or `index` is often only the row's number.
        rivals = {place: field for place, field in other.items() if field in ("id", "index")}
        self._take(own | rivals)
        self._take(other)
        if not needs_votes and not self.result.places.keys() & VOTING_FIELDS[self.kind]:
            # With nothing judged in the table, a lone text is the case's own.
            self._take(self._named({"text": self.kind.value}))
        for place, name in self.names.items():
            if self.result.columns[place].field is None and own.get(place) not in settled:
                self._check_unknown(place, name)
        self._check_complete(needs_votes)
        return self.result

    def _as_chosen(self) -> dict[int, str]:
        fields = OWN_NAMES[self.kind] | ({"frame": "index"} if self.kind is Kind.VIDEO else {})
        for place, field in self.chosen.items():
            if fold(field) not in (*fields, METADATA):
                known = ", ".join((*FIELDS[self.kind], METADATA))
                self._refuse(place, f"{quote(field)} is not a field of a {self.kind}; choose from {known}")
        return {place: fields[fold(field)] for place, field in self.chosen.items() if fold(field) in fields}

    def _named(self, fields: dict[str, str]) -> dict[int, str]:
        return {place: fields[name] for place, name in self.names.items() if name in fields}

    def _take(self, wanted: dict[int, str]) -> None:
        by_field = defaultdict(list)
        for place, field in sorted(wanted.items()):
            if field not in self.result.places:
                by_field[field].append(place)
        for field, (first, *others) in by_field.items():
            self.result.places[field] = first
            self.result.columns[first].field = field
            for place in others[:5]:
                rival = quote(self.result.columns[first].header)
                self._ask(place, f"could be the {field}, and so could the column {rival}", field)

    def _check_unknown(self, place: int, name: str) -> None:
        places = self.result.places
        if name == "text":
            free = [field for field in (self.kind.value, _JUDGMENT_TEXT[self.kind]) if field not in places]
            if len(free) == 1:
                self._take({place: free[0]})
            elif free:
                self._ask(place, f"could be the {free[0]} or the {free[1]}", *free)
        elif (field := _DOUBTFUL[self.kind].get(name)) and not {field, "confidence"} & places.keys():
            self._ask(place, f"may or may not be the {field}", field)
        elif meant := self._misspelt(name):
            self._ask(place, f"is not a known column; did you mean '{meant}'? Rename it, or say so", meant)

    def _misspelt(self, name: str) -> str | None:
        try:
            gather_metadata({name: None} if name != METADATA else {}, frozenset())
        except InvalidInput as error:
            for listed in ("confidence", LIST_NAMES[self.kind]):
                if f"'{listed}'" in str(error) and listed.removesuffix("s") in FIELDS[self.kind]:
                    return listed.removesuffix("s")
        return None

    def _check_complete(self, needs_votes: bool) -> None:
        advice = "name it with the columns option (HEADER={})"
        if self.result.name_field is None:
            message = f"no column is the id or the {self.kind}, so rows cannot be grouped into cases"
            self.result.problems.append(Problem("", f"{message}; {advice.format('id')}"))
        voting = VOTING_FIELDS[self.kind]
        if needs_votes and not any(field in self.result.places for field in voting):
            message = f"no column is the {voting[0]} or the {voting[1]}"
            self.result.problems.append(Problem("", f"{message}; {advice.format(voting[0])}"))

    def _ask(self, place: int, doubt: str, field: str, other: str = METADATA) -> None:
        header = self.result.columns[place].header
        choices = f"{quote(f'{header}={field}')} or {quote(f'{header}={other}')}"
        self._refuse(place, f"{doubt}: set the columns option to {choices}")

    def _refuse(self, place: int, message: str) -> None:
        self.result.problems.append(Problem(self.result.columns[place].header, message))
