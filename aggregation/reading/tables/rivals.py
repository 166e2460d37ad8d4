"""Whether a column of no known name could be a vote, judged by its values beside those that may be the truth."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from aggregation.kinds.columns import REAL_SCORE, says_real
from aggregation.labels import Kind, Verdict
from aggregation.reading.options import code_of
from aggregation.reading.tables.cells import Cell
from aggregation.reading.tables.numbers import spelled
from aggregation.reading.tables.rows import Row

# By its values alone, a latency of 0.04 is a score and a seed of 48 is an answer. The header's last word tells.
_BOOKKEEPING = re.compile(
    r"^(?:n|num|unnamed|latency|duration|elapsed) |\b(?:"
    r"id|uid|uuid|idx|index|row|line|no|number|key|hash|version|run|sample|trial|attempt|retries|try|step|epoch|"
    r"batch|fold|split|seed|rank|count|tokens|length|len|size|width|height|fps|area|ratio|quality|brightness|"
    r"blur|sharpness|motion|latency|time|timestamp|duration|elapsed|ms|s|sec|second|date|year|at|cost|price|usd|"
    r"temperature|temp|top p|top k|threshold|weight|confidence|conf|logprob|note|comment|remark|tag|status|"
    r"category|subject|topic|type|level|difficulty|language|lang|dataset|benchmark|task|name|file|path|url|by|"
    r"annotator|reviewer|author|user|worker|provider|correct|cached|keyframe|solution|reference|context"
    r")s?$"
)
_WORD = re.compile(r"[^\W_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NUMBER = re.compile(r"[-+−$€£]?[0-9][0-9.,/ ]*%?")
_BOOLEANS = ("true", "false")
# In so few cases a model can be wrong throughout, so it need not be seen to follow the truth.
_FEW_CASES = 5
_SHORT = 5


class Rival:
    """One column, seen a case at a time."""

    def __init__(self, kind: Kind, place: int, header: str, codes: Mapping[str, str]) -> None:
        self.place, self.header = place, header
        self._kind, self._codes = kind, codes
        # The first line on which it says otherwise than the truth.
        self.differs_on: int | None = None
        self._cases = self._rows = self._filled = self._fitting = self._agreeing = self._split_votes = 0
        # Cells that are a label or a bare answer, and not a score or a working.
        self._as_named = 0
        self._values: set[str] = set()
        self._votes: set[str] = set()

    def see(self, truth: str, rows: Sequence[Row]) -> None:
        cells = [
            (line, text) for line, row in rows if self.place < len(row) and (text := _text(row[self.place]))
        ]
        self._cases += 1
        self._rows += len(rows)
        self._filled += len(cells)
        self._split_votes += 1 < len({text for _, text in cells}) < len(cells)
        read = self._answer if self._kind.spec.has_answers else self._label
        for line, text in cells:
            if (agrees := read(text, truth)) is None:
                continue
            self._fitting += 1
            self._agreeing += agrees
            if len(self._values) < 3:
                self._values.add(text)
            if not agrees and self.differs_on is None:
                self.differs_on = line

    @property
    def field(self) -> str | None:
        """What it would vote as, if it could."""
        if not self._fitting or 2 * self._filled < self._rows or 3 * self._fitting < 2 * self._filled:
            return None
        is_small = self._cases <= _FEW_CASES
        if self._kind.spec.has_answers:
            # A model is right now and then, or its samples of a question partly repeat each other.
            follows = 10 * self._agreeing >= self._fitting or 3 * self._split_votes >= self._cases
            is_setting = self._cases > 2 and len(self._values) == 1
            if is_setting or not (is_small or follows):
                return None
            return "answer" if 2 * self._as_named > self._fitting else "candidate"
        if 2 * self._as_named > self._fitting:
            return "label" if self._votes - {Verdict.UNCERTAIN} else None
        # Many videos' scores lie on both sides of a half, and a column of only 0 or only 1 is a flag.
        is_flag = self._values in ({"0"}, {"1"})
        if is_flag or not (is_small or len(self._votes) > 1):
            return None
        return REAL_SCORE if says_real(self.header) else "score"

    def _answer(self, text: str, truth: str) -> bool | None:
        """Whether it agrees with the truth, or None if it is no answer of that sort."""
        shape, wanted = _shape(text), _shape(truth)
        if shape == wanted:
            self._as_named += 1
            return _plain(text) == _plain(truth)
        if " " not in text or shape not in ("words", "prose"):
            return None
        # A model's working, which has to name an answer of that sort.
        words, sought = (" ".join(_WORD.findall(each)) for each in (text, truth))
        if wanted == "letter":
            return sought.upper() in words.split() if re.search(r"\b[A-J]\b", text) else None
        if wanted == "number" and not re.search("[0-9]", text):
            return None
        return f" {sought.casefold()} " in f" {words.casefold()} "

    def _label(self, text: str, truth: str) -> bool | None:
        if text.casefold() in _BOOLEANS and truth.casefold() not in _BOOLEANS:
            return None
        if vote := self._named(text):
            self._as_named += 1
        elif self._kind.spec.columns.chances and (chance := _chance(text)) is not None and chance != 0.5:
            is_generated = (chance > 0.5) != says_real(self.header)
            vote = Verdict.AI_GENERATED if is_generated else Verdict.AUTHENTIC
        else:
            return None
        self._votes.add(vote)
        return self._named(truth) in (vote, None)

    def _named(self, text: str) -> str | None:
        return self._kind.spec.labels.named(self._codes.get(code_of(text), text) if self._codes else text)


def rivals_among(kind: Kind, headers: Mapping[int, str], codes: Mapping[str, str]) -> list[Rival]:
    """`headers` are those of the unplaced columns, by place."""
    return [
        Rival(kind, place, header, codes) for place, header in headers.items() if not is_bookkeeping(header)
    ]


def words_of(header: str) -> str:
    return " ".join(_WORD.findall(_CAMEL.sub(" ", header))).casefold()


def is_bookkeeping(header: str) -> bool:
    return _BOOKKEEPING.search(words_of(header)) is not None


def show_case(rivals: Iterable[Rival], truth_place: int, rows: Sequence[Row]) -> None:
    truths = (_text(cells[truth_place]) for _, cells in rows if truth_place < len(cells))
    if truth := next(filter(None, truths), None):
        for rival in rivals:
            rival.see(truth, rows)


def sole_vote(
    rivals: Sequence[Rival], sample: Sequence[Row], name_place: int | None, truth_place: int
) -> dict[int, str]:
    """The place and field of the only one that could vote, going by a table's first rows."""
    cases: dict[Cell, list[Row]] = {}
    name: Cell = ""
    for line, cells in sample:
        if name_place is not None and name_place < len(cells) and cells[name_place] != "":
            name = cells[name_place]
        cases.setdefault(name, []).append((line, cells))
    for rows in cases.values():
        show_case(rivals, truth_place, rows)
    votes = {rival.place: field for rival in rivals if (field := rival.field)}
    # A detector can have "real" in its name, so that is for a person to say.
    return votes if len(votes) == 1 and REAL_SCORE not in votes.values() else {}


def _text(cell: Cell) -> str:
    """Of a long working, the end has the answer."""
    return cell[-300:] if isinstance(cell, str) else f"{cell:.15g}"


def _shape(text: str) -> str:
    if _NUMBER.fullmatch(text):
        return "number"
    if len(bare := text.strip("().")) == 1 and bare.isalpha():
        return "letter"
    if text.casefold() in ("yes", "no", *_BOOLEANS):
        return "yes or no"
    return "words" if len(text.split()) <= _SHORT else "prose"


def _plain(text: str) -> str:
    return re.sub(r"[.,]0+$", "", text).strip("().").casefold()


def _chance(text: str) -> float | None:
    with suppress(ValueError):
        value = float(spelled(text.rstrip("% "))[0]) / (100 if text.endswith("%") else 1)
        return value if 0 <= value <= 1 else None
    return None
