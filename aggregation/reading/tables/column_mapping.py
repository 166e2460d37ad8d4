"""Finding the field that each of a table's columns is."""

import re
from collections import defaultdict
from collections.abc import Sequence

from aggregation.errors import InvalidInput, Problem
from aggregation.kinds.columns import CHANCE_OF_REAL, FIELDS, JUDGMENT, METADATA, REAL_SCORE, fold, slot_of
from aggregation.labels import Kind
from aggregation.parsing.metadata import gather_metadata
from aggregation.reading.advice import name_column, set_column
from aggregation.reading.entries import OWN_FIELDS, Column, UnplacedColumns
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.choosing_a_kind import likeliest, of_another_kind
from aggregation.reading.tables.placement import Placement
from aggregation.reading.tables.rows import Row
from aggregation.reading.tables.shapes import known_shape
from aggregation.text import clean_text, quote, shorten
from aggregation.wording import excerpt, listing

_SCORES = f"A score is the chance that the frame is generated, and a {REAL_SCORE} the chance that it is real"


def place_columns(header: Row, sample: Sequence[Row], options: ReadOptions) -> Placement:
    line, _ = header
    headers = distinct_headers(header)
    samples = [samples_of(place, sample) for place in range(len(headers))]
    chosen, problems = chosen_fields(headers, options)
    placements = {
        kind: _Placer(kind, header, headers, samples, chosen).place(options, sample) for kind in Kind
    }
    if options.kind:
        best, rivals = placements[options.kind], []
        problems += of_another_kind(best, placements.values())
    else:
        best, *rivals = likeliest(list(placements.values()), options)
    if rivals:
        message = "the columns do not tell the kind of case; give the kind option, and the columns option"
        names = listing([quote(each) for each in headers[:20]])
        problems.append(Problem("", f"{message} (HEADER=FIELD) for the headers {names}"))
    else:
        problems += best.problems
    if problems:
        if (rivals or best.name_field is None or not best.has_votes) and (shape := known_shape(headers)):
            problems = [Problem("", shape)]
        raise UnplacedColumns(
            (Problem(each.path, each.message, line=line or None) for each in problems), best.columns
        )
    return best


def truth_or_vote(header: str, field: str) -> str:
    return f"Is it the truth, or what a model said? To say which, {set_column(header, 'gold', field)}"


def distinct_headers(header: Row) -> list[str]:
    headers: dict[str, None] = {}
    for number, cell in enumerate(header[1], 1):
        name = clean_text(shorten(" ".join(str(cell).split()), 200)) or f"column {number}"
        while name in headers:
            name = f"{name} (column {number})"
        headers[name] = None
    return list(headers)


def samples_of(place: int, rows: Sequence[tuple[int, Sequence[object]]]) -> list[str]:
    values = (excerpt(str(cells[place])) for _, cells in rows if place < len(cells))
    return [clean_text(value) for value in dict.fromkeys(values) if value][:5]


def chosen_fields(headers: list[str], options: ReadOptions) -> tuple[dict[int, str], list[Problem]]:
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


class _Placer:
    """Places the columns for one kind: first as the user chose, then by the fields' own names, then by others."""

    def __init__(
        self, kind: Kind, header: Row, headers: list[str], samples: list[list[str]], chosen: dict[int, str]
    ) -> None:
        self.kind, self.layout = kind, kind.spec.columns
        self.chosen = chosen
        self.names = {place: fold(str(cell)) for place, cell in enumerate(header[1]) if place not in chosen}
        columns = [Column(name, None, values) for name, values in zip(headers, samples, strict=True)]
        self.result = Placement(kind, columns, {}, [], frozenset(chosen))

    def place(self, options: ReadOptions, sample: Sequence[Row]) -> Placement:
        self._take(self._as_chosen())
        settled = set(self.result.places)
        own, other = self._named(self.layout.own_names), self._named(self.layout.other_names)
        # Beside `claim_id` or `frame`, a plain `id` or `index` is often only the row's number.
        rivals = {place: field for place, field in other.items() if field in ("id", "index")}
        self._take(own | rivals)
        self._take(other)
        for name in self.layout.text_names:
            self._take(self._named({name: self.kind.value}))
        if options.score_as == "confidence" == self.layout.doubtful.get("score"):
            self._take(self._named({"score": "confidence"}))
        if not options.judge and not self.result.has_votes:
            votes = {place: self.layout.vote_named(name) for place, name in self.names.items()}
            self._take({place: field for place, field in votes.items() if field})
        if not options.judge and not self.result.has_votes:
            self._take(self._last_votes(options, sample))
        if options.judge and not self.result.has_votes:
            # With nothing judged in the table, a lone text is the case's own.
            self._take(self._named({"text": self.kind.value}))
        for place, name in self.names.items():
            if self.result.columns[place].field is None and own.get(place) not in settled:
                self._check_unknown(place, name)
        self._check_vote()
        self._check_complete(options)
        return self.result

    def _last_votes(self, options: ReadOptions, sample: Sequence[Row]) -> dict[int, str]:
        """The chance of being real, or the one column that could be the vote once `label` or `answer` is gold."""
        result = self.result
        real = [at for at, name in self.names.items() if re.fullmatch(CHANCE_OF_REAL, name)]
        if real and self.layout.chances:
            return dict.fromkeys(real, REAL_SCORE)
        if fold(result.header_of("gold")) not in (self.layout.two_faced, "verdict"):
            return {}
        return result.vote_beside(result.places["gold"], sample, options)

    def _as_chosen(self) -> dict[int, str]:
        fields = {fold(field): field for field in self.layout.choices}
        fields |= {"frame": "index"} if "index" in fields else {}
        others = (FIELDS, METADATA) if self.kind.spec.has_fields else (METADATA,)
        for place, field in self.chosen.items():
            if fold(field) == FIELDS and FIELDS in others:
                self.result.columns[place].field = FIELDS
            elif fold(field) not in (*fields, METADATA):
                known = ", ".join((*self.layout.choices, JUDGMENT, *others))
                self._refuse(place, f"{quote(field)} is not a field of a {self.kind}; choose from {known}")
        return {place: fields[fold(field)] for place, field in self.chosen.items() if fold(field) in fields}

    def _named(self, fields: dict[str, str]) -> dict[int, str]:
        return {place: fields[name] for place, name in self.names.items() if name in fields}

    def _take(self, wanted: dict[int, str]) -> None:
        by_field = defaultdict(list)
        for place, field in sorted(wanted.items()):
            if slot_of(field) not in self.result.places:
                by_field[slot_of(field)].append(place)
        for field, (first, *others) in by_field.items():
            self.result.places[field] = first
            self.result.columns[first].field = wanted[first]
            for place in others[:5]:
                rival = quote(self.result.columns[first].header)
                self._ask(place, f"could be the {field}, and so could the column {rival}", field)

    def _check_unknown(self, place: int, name: str) -> None:
        places = self.result.places
        if name == "text":
            free = [
                field
                for field in (self.kind.value, self.layout.judgment_text or "reasoning")
                if field not in places
            ]
            if len(free) == 1:
                self._take({place: free[0]})
            elif free:
                self._ask(place, f"could be the {free[0]} or the {free[1]}", *free)
        elif (field := self.layout.doubtful.get(name)) and not {field, "confidence"} & places.keys():
            if field == "score":
                header = self.result.columns[place].header
                self._refuse(
                    place,
                    f"may or may not be the score. {_SCORES}: {set_column(header, field, REAL_SCORE, METADATA)}",
                )
            else:
                self._ask(place, f"may or may not be the {field}", field)
        elif meant := self._misspelt(name):
            self._ask(place, f"is not a known column; did you mean '{meant}'? Rename it, or say so", meant)

    def _misspelt(self, name: str) -> str | None:
        try:
            gather_metadata({name: None} if name != METADATA else {}, frozenset())
        except InvalidInput as error:
            for listed in ("confidence", self.kind.spec.list_name):
                if f"'{listed}'" in str(error) and listed.removesuffix("s") in self.layout.choices:
                    return listed.removesuffix("s")
        return None

    def _check_vote(self) -> None:
        """A model's prediction is never set aside for a `label` or an `answer` that may be the truth."""
        if not self.result.is_two_faced:
            return
        field = self.layout.two_faced
        place, columns = self.result.places[field], self.result.columns
        unplaced = (other for other in self.names if columns[other].field is None)
        other = next((other for other in unplaced if self.layout.names_a_vote(self.names[other])), None)
        if other is None:
            return
        header, rival = columns[place].header, quote(columns[other].header)
        if "gold" in self.result.places:
            self._ask(place, f"could be the {field}, and so could the column {rival}", field)
        else:
            self._refuse(place, f"stands beside the column {rival}. {truth_or_vote(header, field)}")

    def _check_complete(self, options: ReadOptions) -> None:
        if self.result.name_field is None and not (options.kind is self.kind and self._may_be_one_video()):
            message = f"no column is the id or the {self.kind}, so rows cannot be grouped into cases"
            advice = name_column("id")
            if self._may_be_one_video():
                advice += ", or if they are all of one video, set the kind option to video"
            elif self._has_moments():
                advice += ", or if they are all of one video, mark each other column as metadata"
            self.result.problems.append(Problem("", f"{message}; {advice}"))
        voting = self.layout.voting
        if not (options.judge or self.result.has_votes or (options.takes_bare and self.result.is_bare)):
            message = f"no column is the {voting[0]} or the {voting[1]}"
            meaning = f". {_SCORES}" if self.layout.chances else ""
            if options.takes_bare:
                meaning += f", or if these are bare {self.kind}s, mark each other column as metadata"
            self.result.problems.append(Problem("", f"{message}; {name_column(voting[0])}{meaning}"))

    def _has_moments(self) -> bool:
        return bool(self.result.places.keys() & {"index", "time"})

    def _may_be_one_video(self) -> bool:
        """Any column that is not understood could be the one that names the videos."""
        unknown = (self.result.columns[place] for place in self.names)
        return self._has_moments() and all(
            column.field or column.header in OWN_FIELDS or not column.samples for column in unknown
        )

    def _ask(self, place: int, doubt: str, field: str, other: str = METADATA) -> None:
        self._refuse(place, f"{doubt}: {set_column(self.result.columns[place].header, field, other)}")

    def _refuse(self, place: int, message: str) -> None:
        self.result.problems.append(Problem(self.result.columns[place].header, message))
