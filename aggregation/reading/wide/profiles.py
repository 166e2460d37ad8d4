"""What a column's first values are like, which columns are alike, and which kind of case that makes."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any

from aggregation.kinds.columns import FIELDS, fold
from aggregation.labels import Kind
from aggregation.own_labels import label_key
from aggregation.policy import MAX_LABELS
from aggregation.reading.options import ReadOptions, code_of
from aggregation.reading.tables.cells import is_nothing, text_of
from aggregation.reading.tables.numbers import spelled
from aggregation.reading.wide.headers import names_samples
from aggregation.reading.wide.judges import object_fields
from aggregation.reading.wide.plain_values import as_cell, list_in
from aggregation.reading.wide.row_cases import PlainRow

_LABEL_LENGTH = 40
_MOST = 0.7
# Finding the panel takes time by the square of this.
_SEEDS = 40
_SAMPLES_A_CELL = 20


class Profile:
    def __init__(self, place: int, header: str, sample: Sequence[PlainRow]) -> None:
        self.place, self.header = place, header
        self._cells = [cells[place] if place < len(cells) else "" for _, cells in sample]

    @cached_property
    def by_row(self) -> list[list[str]]:
        """The start of each value, as labels are compared."""
        # A judge gives few labels, and each needs reading only once.
        known = {cell: _keys(cell) for cell in {cell for cell in self._cells if type(cell) is str}}
        return [known[cell] if type(cell) is str else _keys(cell) for cell in self._cells]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.by_row))

    @cached_property
    def holds_lists(self) -> bool:
        filled = [cell for cell in self._cells if cell not in ("", None)]
        return bool(self.counts) and all(list_in(cell) is not None for cell in filled)

    @cached_property
    def holds_judgments(self) -> bool:
        return bool(self.counts) and any(isinstance(cell, dict) for cell in self._cells)

    @cached_property
    def is_short(self) -> bool:
        return self.share(text for text in self.counts if len(text) <= _LABEL_LENGTH) >= 0.9

    @cached_property
    def is_prose(self) -> bool:
        is_varied = len(self.counts) >= min(20, self.counts.total() / 3)
        return is_varied and self.share(text for text in self.counts if len(text.split()) > 3) >= 0.5

    def share(self, texts: Any) -> float:
        return sum(self.counts[text] for text in texts) / (self.counts.total() or 1)

    def fits(self, kind: Kind, options: ReadOptions) -> bool:
        """Whether its values are the votes of a kind whose labels are fixed."""
        named, scores = kind.spec.labels.named, bool(kind.spec.columns.chances)
        votes = (
            text
            for text in self.counts
            if named(options.label_numbers.get(code_of(text), text)) or (scores and _number(text) is not None)
        )
        return self.share(votes) >= _MOST

    def agreement_with(self, other: "Profile") -> float:
        pairs = [
            (mine, theirs) for mine, theirs in zip(self.by_row, other.by_row, strict=True) if mine and theirs
        ]
        return sum(mine[0] == theirs[0] for mine, theirs in pairs) / (len(pairs) or 1)


def sharing_labels(profiles: Sequence[Profile]) -> list[Profile]:
    """The largest group of columns that draw on one small set of values."""
    short = [each for each in profiles if each.is_short and _repeats(each)]
    groups = ([each for each in short if each.share(seed.counts) >= _MOST] for seed in short[:_SEEDS])
    group: list[Profile] = max(groups, key=len, default=[])
    known = {text for each in group for text in each.counts}
    return [each for each in short if each.share(known) >= _MOST]


def agreeing(profiles: Sequence[Profile]) -> list[Profile]:
    """The largest group of columns that often say the same of a row, and not always the same thing."""
    varied = [each for each in profiles if len(each.counts) > 1 or len(each.by_row) < 3]
    groups = ([each for each in varied if each.agreement_with(seed) >= 0.2] for seed in varied[:_SEEDS])
    return max(groups, key=len, default=[])


def likely_kind(headers: Sequence[str], judges: Sequence[Profile], options: ReadOptions) -> Kind | None:
    """None where scores could be of anything."""
    if options.kind:
        return options.kind
    [own] = (kind for kind in Kind if kind.spec.has_own_labels)
    chosen = set(map(fold, options.columns.values()))
    if options.labels or options.ordered or FIELDS in chosen:
        return own
    if named := next((kind for kind in Kind if kind in chosen), None):
        return named
    for kind in Kind:
        if (
            _is_named(kind, headers)
            and kind.spec.labels
            and 2 * sum(each.fits(kind, options) for each in judges) >= len(judges)
        ):
            return kind
    [free] = (kind for kind in Kind if kind.spec.has_answers)
    is_asked = _is_named(free, headers)
    if not all(each.is_short for each in judges) or (
        is_asked and all(names_samples(each.header) for each in judges)
    ):
        return free
    if _are_labels(judges):
        return own
    if is_asked or all(names_samples(each.header) for each in judges):
        return free
    numbers = [_number(text) for each in judges for text in each.counts]
    return None if any(number is not None and not number.is_integer() for number in numbers) else own


def _is_named(kind: Kind, headers: Sequence[str]) -> bool:
    """Whether a header is that of a case of this kind, and of no other."""
    layout = kind.spec.columns
    names = {
        name for name, field in (layout.own_names | layout.other_names).items() if field in layout.case_fields
    }
    for other in Kind:
        if other is not kind:
            names -= {*other.spec.columns.own_names, *other.spec.columns.other_names}
    return not names.isdisjoint(map(fold, headers))


def _are_labels(judges: Sequence[Profile]) -> bool:
    """Labels come back from row to row, and answers and scores seldom do."""
    rows: Counter[str] = Counter()
    for texts in zip(*(each.by_row for each in judges), strict=True):
        rows.update({text for own in texts for text in own})
    common = [text for text, count in rows.most_common(MAX_LABELS) if count > 1]
    is_graded = sum(number is not None and not number.is_integer() for number in map(_number, rows)) > 5
    return not is_graded and sum(each.share(common) for each in judges) >= 0.9 * len(judges)


def _repeats(profile: Profile) -> bool:
    total = profile.counts.total()
    common = (text for text, _ in profile.counts.most_common(MAX_LABELS))
    return (total < 10 or len(profile.counts) < total) and profile.share(common) >= 0.9


def _keys(cell: Any) -> list[str]:
    texts: list[str] = []
    for value in (list_in(cell) or ([] if cell == "[]" else [cell]))[:_SAMPLES_A_CELL]:
        if isinstance(value, dict):
            votes = (vote for kind in Kind for vote in _votes_in(kind, value))
            value = next(votes, "")
            value = value[0] if isinstance(value, list) and value else value
        if (
            value != []
            and (text := text_of(as_cell(value)))
            and (text.lower() == "none" or not is_nothing(text))
        ):
            texts.append(label_key(text[:200]))
    return texts


def _votes_in(kind: Kind, judgment: dict[str, Any]) -> list[Any]:
    fields = object_fields(kind, judgment)
    return [fields[name] for name in ("label", "answer", "text", "score") if fields.get(name) is not None]


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return float(spelled(text.rstrip("% "))[0])
    return None
