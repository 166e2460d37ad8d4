"""How the cells of one judge's column become judgments. What they leave open is settled once, from all of them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from aggregation.errors import InvalidInput
from aggregation.kinds.columns import REAL_SCORE, fold
from aggregation.labels import Kind
from aggregation.reading.advice import set_column
from aggregation.reading.options import ReadOptions, code_of
from aggregation.reading.runs import under_run
from aggregation.reading.tables.cells import WITH_A_COMMA, Cell, is_nothing, own_label_in, text_of
from aggregation.reading.tables.numbers import Fractions, complement, spelled
from aggregation.reading.wide.headers import names_answers
from aggregation.reading.wide.plain_values import as_cell, list_in
from aggregation.reading.wide.row_cases import Fields
from aggregation.text import quote

_LISTS = "lists"
_A_WORKING = re.compile(r"\n|\\boxed|####|\banswer\b|.{80}", re.IGNORECASE)
# No model gives these as its answer. It may well give "None" or "NA".
_NO_ANSWER = frozenset({"nan", "<na>", "#n/a", "null", "\\n"})
_SAMPLE_NAMES = {"generations", "completions", "responses", "outputs", "samples", "solution"}
_GRADE_NAMES = {"score", "grade", "rating", "vote", "value"}


class Judge:
    """Of a column of labels."""

    # Whether its cells have to be seen before any is read.
    sees = False

    def __init__(self, kind: Kind, header: str, source: str, options: ReadOptions, field: str | None) -> None:
        self.header = header
        self.notes: list[str] = []
        self.cautions: list[str] = []
        self._kind, self._source, self._options, self._field = kind, source, options, field
        self._listed = options.listed

    @property
    def settled(self) -> str:
        """For its rejects to carry."""
        return ""

    def see(self, line: int, cell: Any) -> None:
        """Before `settle`, for every cell that is filled."""

    def settle(self, carried: str | None) -> None:
        """`carried` is what was `settled` for the file that these rows were rejected from."""

    def judgments(self, cell: Any) -> list[Fields]:
        samples = self._samples(cell)
        found = []
        for number, value in enumerate([cell] if samples is None else samples):
            usual = {} if samples is None else self._of_a_sample(number)
            if isinstance(value, dict):
                found += [usual | each for each in self._of_an_object(value, is_a_sample=samples is not None)]
            elif (plain := as_cell(value)) != "" and (vote := self._vote(plain)):
                found.append(usual | vote | {"source": under_run(self._options.source, self._source)})
        return found

    def value_in(self, cell: Cell) -> str | None:
        """A label or an answer, as a gold is read too."""
        if self._kind.spec.has_own_labels:
            return own_label_in(cell, self._listed)
        text = text_of(cell)
        return None if is_nothing(text) else self._options.label_numbers.get(code_of(text), text)

    def _vote(self, cell: Cell) -> Fields | None:
        return None if (label := self.value_in(cell)) is None else {"label": label}

    def _of_a_sample(self, number: int) -> Fields:
        return {}

    def _samples(self, cell: Any) -> list[Any] | None:
        samples = list_in(cell)
        if samples is None and isinstance(cell, str) and cell.startswith("[") and "," in cell:
            raise ValueError(f'should be a list like ["a", "b"], not {quote(cell)}')
        return samples

    def _of_an_object(self, given: dict[str, Any], *, is_a_sample: bool) -> list[Fields]:
        """In a list, a judgment can name its own source."""
        fields = object_fields(self._kind, given)
        own = fields.pop("source", None)
        fields |= {"given_source": own} if own is not None and not is_a_sample else {}
        fields |= {"given_key": fields.pop("key")} if "key" in fields else {}
        source = text_of(as_cell(own)) if is_a_sample else ""
        fields["source"] = under_run(self._options.source, source or self._source)
        several = next(
            (name for name in ("text", "answer", "label") if isinstance(fields.get(name), list)), None
        )
        each = (
            [fields | {several: value} for value in fields[several] if value is not None]
            if several
            else [fields]
        )
        return [self._recoded(one) for one in each] if given else []

    def _recoded(self, fields: Fields) -> Fields:
        name = self._options.label_numbers.get(code_of(fields.get("label")))
        return fields | {"label": name} if name else fields


class Detector(Judge):
    """Of a column of labels, or of scores that vote. A list has one for each frame."""

    sees = True

    def __init__(self, kind: Kind, header: str, source: str, options: ReadOptions, field: str | None) -> None:
        super().__init__(kind, header, source, options, field)
        self._scores = Fractions(header)
        self._has_scores = field == REAL_SCORE

    @property
    def settled(self) -> str:
        return self._scores.settled if self._has_scores else "labels"

    def see(self, line: int, cell: Any) -> None:
        for value in map(as_cell, list_in(cell) or [cell]):
            if _is_a_number(value):
                self._scores.see(line, value)
                # A column of only 0 and 1 holds numbered labels, which can run either way.
                code = code_of(text_of(value))
                self._has_scores |= code not in ("0", "1") and code not in self._options.label_numbers

    def settle(self, carried: str | None) -> None:
        self._has_scores = carried != "labels" if carried else self._has_scores
        if not self._has_scores:
            return
        scale = self._options.scale
        # The option is meant for the columns that need it, and other detectors may run to 1.
        self._scores.settle("1" if scale == "100" and not self._scores.above else scale, carried=carried)
        if self._scores.in_percent or self._scores.are_logits:
            how = "on a scale of 0 to 100" if self._scores.in_percent else "as logits"
            self.notes.append(f"The column {quote(self.header)} was read {how}.")

    def _vote(self, cell: Cell) -> Fields | None:
        if not (self._has_scores and _is_a_number(cell)):
            return super()._vote(cell)
        score = self._scores.read(cell)
        return {"score": complement(score) if self._field == REAL_SCORE else score}

    def _of_a_sample(self, number: int) -> Fields:
        return {"index": number}

    def _recoded(self, fields: Fields) -> Fields:
        if self._field == REAL_SCORE and "score" in fields:
            fields = fields | {"score": complement(self._scores.read(as_cell(fields["score"])))}
        return super()._recoded(fields)


class Sampler(Judge):
    """Of a column of completions, or of answers that were taken from them."""

    sees = True

    def __init__(self, kind: Kind, header: str, source: str, options: ReadOptions, field: str | None) -> None:
        super().__init__(kind, header, source, options, field)
        self._are_answers = names_answers(header)
        self._lists = self._others = 0
        self._like_nothing: tuple[int, str] | None = None
        self.holds_lists = False

    @property
    def settled(self) -> str:
        return f"{'answer' if self._are_answers else 'text'} {_LISTS if self.holds_lists else 'values'}"

    def see(self, line: int, cell: Any) -> None:
        samples = list_in(cell)
        self._lists += samples is not None
        self._others += samples is None and not is_nothing(cell)
        for value in [cell] if samples is None else samples:
            if isinstance(value, str):
                self._are_answers = self._are_answers and not _A_WORKING.search(value[:200])
                if is_nothing(value) and value.lower() not in _NO_ANSWER:
                    self._like_nothing = self._like_nothing or (line, value)

    def settle(self, carried: str | None) -> None:
        """One answer can be a list too, so it takes most of the column to make them lists of samples."""
        self.holds_lists = self._lists > self._others
        if carried:
            self._are_answers, self.holds_lists = carried.startswith("answer"), carried.endswith(_LISTS)
        if self._options.lists:
            self.holds_lists = self._options.lists == "samples" and self._lists > 0
        if self._like_nothing and not self.holds_lists:
            line, mark = self._like_nothing
            self.cautions.append(
                f"In the column {quote(self.header)}, {quote(mark)} (first on line {line}) was counted as an answer. "
                "If it marks a missing sample, empty those cells."
            )

    def value_in(self, cell: Cell) -> str | None:
        text = text_of(cell)
        if len(text) < 5 and text.lower() in _NO_ANSWER:
            return None
        return spelled(text)[0] if self._options.decimal == "comma" and WITH_A_COMMA.fullmatch(text) else text

    def _vote(self, cell: Cell) -> Fields | None:
        text = self.value_in(cell)
        return None if text is None else {"answer" if self._are_answers else "text": text}

    def _samples(self, cell: Any) -> list[Any] | None:
        if not self.holds_lists:
            return None
        if (samples := list_in(cell)) is None and isinstance(cell, str) and cell.startswith("["):
            raise ValueError(
                f'should be a list like ["a", "b"], as the rest of its column is, not {quote(cell)}'
            )
        return [] if is_nothing(cell) else samples


def judge_for(kind: Kind) -> type[Judge]:
    return Sampler if kind.spec.has_answers else Detector if kind.spec.columns.chances else Judge


def check_direction(judge: Judge, *, says_real: bool, is_chosen: bool) -> None:
    """A score that is read the wrong way round turns every one of its votes."""
    if not says_real or not isinstance(judge, Detector) or judge.settled == "labels":
        return
    if not is_chosen:
        advice = set_column(judge.header, REAL_SCORE, "judgment")
        message = f"has 'real' in its name. Is a high score real, or generated like the others'? To say which, {advice}"
        raise InvalidInput.at(judge.header, message)
    judge.cautions.append(
        f"The column {quote(judge.header)} was read as the chance that the frame is generated, but its name says "
        f"real. If a high value means real, its votes are reversed: {set_column(judge.header, REAL_SCORE)}."
    )


def object_fields(kind: Kind, given: Mapping[str, Any]) -> Fields:
    """An object's values under a judgment's own names, where they have usual other ones."""
    fields = dict(given)
    for name in given:
        if (field := _field_named(kind, str(name))) and field not in fields:
            fields[field] = fields.pop(name)
    if kind.spec.has_own_labels and not fields.keys() & {"label", "scores"}:
        grade = next((name for name in fields if name in _GRADE_NAMES), None)
        fields |= {"label": fields.pop(grade)} if grade else {}
    return fields


def is_a_judgment(given: Mapping[str, Any]) -> bool:
    """And not an object with a key for each judge."""
    votes = {"label", "answer", "text", "score", "scores", "error"}
    return any(object_fields(kind, given).keys() & votes for kind in Kind)


@lru_cache(maxsize=1024)
def _field_named(kind: Kind, name: str) -> str | None:
    layout, folded = kind.spec.columns, fold(name)
    field = layout.own_names.get(folded) or layout.other_names.get(folded)
    if field == layout.judgment_text or (kind.spec.has_answers and folded in _SAMPLE_NAMES):
        return "text"
    return None if field in layout.case_fields else field


def _is_a_number(cell: Cell) -> bool:
    try:
        return isinstance(cell, float) or bool(spelled(cell.strip("% \u00a0\u202f")))
    except ValueError:
        return False
