"""How a table that was not declared wide could be read as one. It is only ever put to the user."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from aggregation.errors import Problem
from aggregation.kinds.columns import FIELDS, JUDGMENT, METADATA, REAL_SCORE, fold
from aggregation.labels import Kind
from aggregation.reading.entries import OWN_FIELDS, Column, UnplacedColumns
from aggregation.reading.options import ReadOptions, join_list
from aggregation.reading.tables.column_mapping import chosen_fields
from aggregation.reading.tables.values import SCORE_FIELDS
from aggregation.reading.wide import headers as names
from aggregation.reading.wide.profiles import Profile, agreeing, likely_kind, sharing_labels
from aggregation.reading.wide.row_cases import PlainRow
from aggregation.text import quote
from aggregation.wording import listing

_NAMED_IN_FULL = 12


@dataclass(frozen=True)
class Proposal:
    """`columns` has the roles that the headers' own names do not give. `truths` may be the truth, going by theirs."""

    kind: Kind
    columns: dict[str, str]
    truths: list[str]
    has_gold: bool
    # Whether every column is accounted for, so that a pattern for all the rest names just the judges.
    is_complete: bool

    @property
    def judges(self) -> list[str]:
        return [header for header, field in self.columns.items() if field == JUDGMENT]

    def advice(self, *, has_kind: bool, in_python: bool) -> str:
        start = "this looks like a row for each case, with a column for each judge or a list of samples"
        return f"{start}. {self._arguments(has_kind) if in_python else self._options(has_kind)}".strip()

    def caution(self, *, has_kind: bool, in_python: bool) -> str:
        """For a table that can be read as it is."""
        start = "Columns that look like judges' were kept as metadata, and do not vote"
        return f"{start}. {self._arguments(has_kind) if in_python else self._options(has_kind)}".strip()

    @property
    def _are_many(self) -> bool:
        return self.is_complete and len(self.judges) > _NAMED_IN_FULL

    @property
    def _others(self) -> dict[str, str]:
        return {header: field for header, field in self.columns.items() if field != JUDGMENT}

    def _arguments(self, has_kind: bool) -> str:
        kind, judges = None if has_kind else self.kind.value, "*" if self._are_many else self.judges
        given = {"kind": kind, "judgment_columns": judges, "columns": self._others}
        arguments = ", ".join(f"{name}={value!r}" for name, value in given.items() if value)
        return f"To read them as judges, pass {arguments}. {self._of_the_truth('pass HEADER=gold')}"

    def _options(self, has_kind: bool) -> str:
        options = [
            *([] if has_kind else [("kind", self.kind.value)]),
            *(
                [("judgment_columns", "*" if self._are_many else join_list(self.judges))]
                if self.judges
                else []
            ),
            *(("columns", f"{header}={field}") for header, field in self._others.items()),
        ]
        flags = " ".join(f"--{name.replace('_', '-')} {shlex.quote(value)}" for name, value in options)
        query = urlencode(options, safe=",*")
        return f"To read them as judges, add: {flags} (in the API: {query}). {self._of_the_truth()}"

    def _of_the_truth(self, how: str = "add --columns HEADER=gold") -> str:
        if self.has_gold or len(self.truths) > 1:
            left = [quote(each) for each in self.truths[:5]]
            return f"That leaves {listing(left)}, which may be the truth, as metadata." if left else ""
        if self.truths:
            return f"That takes {quote(self.truths[0])} for the truth, going by its name alone."
        return f"If one of these columns is the truth, {how} too."


class WideTable(UnplacedColumns):
    """It can be read once the user confirms the proposal."""

    def __init__(self, problems: Sequence[Problem], columns: Sequence[Column], proposal: Proposal) -> None:
        super().__init__(problems, columns)
        self.proposal = proposal


def propose(headers: list[str], sample: Sequence[PlainRow], options: ReadOptions) -> Proposal | None:
    chosen, _ = chosen_fields(headers, options)
    free = {
        place: Profile(place, header, sample)
        for place, header in enumerate(headers)
        if place not in chosen and header not in OWN_FIELDS and fold(header) not in SCORE_FIELDS
    }
    found = []
    for kind in [options.kind] if options.kind else Kind:
        named = names.fields_named(kind, {at: each.header for at, each in free.items()}, chosen.values())
        rest = [each for place, each in free.items() if place not in named]
        if set(chosen.values()) & set(kind.spec.columns.voting) or _has_one_vote(kind, rest):
            continue
        judges, truths = _judges_and_truths(kind, rest, options)
        if len(judges) < 2 and not any(each.holds_lists for each in judges):
            continue
        proposal = _proposal(
            kind, {field: free[at] for at, field in named.items()}, rest, judges, truths, options
        )
        if proposal:
            found.append(((likely_kind(headers, judges, options) is kind, len(judges)), proposal))
    return max(found, key=lambda each: each[0])[1] if found else None


def _has_one_vote(kind: Kind, columns: list[Profile]) -> bool:
    """As a table with a row for each judgment has."""
    layout, stems = kind.spec.columns, Counter(names.stem_of(each.header) for each in columns)
    fields = layout.other_names | layout.own_names
    votes = (
        each
        for each in columns
        if fields.get(name := fold(each.header)) in layout.voting
        and name not in (layout.two_faced, "verdict", "error")
    )
    return any(not each.holds_lists and stems[names.stem_of(each.header)] == 1 for each in votes)


def _judges_and_truths(
    kind: Kind, columns: list[Profile], options: ReadOptions
) -> tuple[list[Profile], list[Profile]]:
    layout = kind.spec.columns
    known = {
        name for name, field in (layout.other_names | layout.own_names).items() if field not in layout.voting
    }
    open_ = [
        each
        for each in columns
        if each.counts
        if names.may_be_the_truth(each.header)
        or not (names.names_no_judge(each.header) or fold(each.header) in known)
    ]
    if kind.spec.has_answers:
        truths = [each for each in open_ if _may_be_the_truth(each)]
        stems = Counter(names.stem_of(each.header) for each in open_)
        truths = [
            each for each in truths if stems[names.stem_of(each.header)] == 1 and not _are_samples(each)
        ]
        return _samplers([each for each in open_ if each not in truths]), truths
    if kind.spec.has_own_labels:
        panel = sharing_labels(open_)
        # What stands in one object with a judge is a judge too, whatever it says.
        objects = {each.header.partition(".")[0] for each in panel if "." in each.header}
        panel = [
            each
            for each in open_
            if each in panel
            or (each.is_short and (each.holds_judgments or each.header.partition(".")[0] in objects))
        ]
    else:
        panel = [each for each in open_ if each.fits(kind, options) and not _names_the_one_vote(kind, each)]
        # One whole number is as likely the row's own.
        panel = [each for each in panel if each.counts.total() > 1 or not "".join(each.counts).isdecimal()]
    truths = [each for each in panel if _may_be_the_truth(each)]
    if len(panel) - len(truths) < 2:
        # Where people are the panel, their columns are named alike.
        stems = Counter(names.stem_of(each.header) for each in truths)
        truths = [
            each for each in truths if stems[names.stem_of(each.header)] == 1 and not _are_samples(each)
        ]
    return [each for each in panel if each not in truths], truths


def _may_be_the_truth(column: Profile) -> bool:
    return names.may_be_the_truth(column.header.rpartition(".")[2])


def _are_samples(column: Profile) -> bool:
    return column.holds_lists and fold(column.header) in ("answers", "labels", "verdicts", "solutions")


def _names_the_one_vote(kind: Kind, column: Profile) -> bool:
    """`prob_fake` beside `prob_real` is one detector."""
    patterns = kind.spec.columns.vote_patterns
    return not column.holds_lists and any(names.is_wholly(each, column.header) for each in patterns)


def _samplers(columns: list[Profile]) -> list[Profile]:
    named = [each for each in columns if each.holds_judgments or names.names_samples(each.header)]
    if len(named) > 1 or any(each.holds_lists for each in named):
        return named
    others = [each for each in columns if not names.names_a_question_part(each.header)]
    groups = (
        [each for each in others if each.holds_lists],
        agreeing(others),
        [each for each in others if each.is_prose],
    )
    return max(groups, key=lambda group: len(group) if len(group) > 1 or group is groups[0] else 0)


def _proposal(
    kind: Kind,
    named: dict[str, Profile],
    rest: list[Profile],
    judges: list[Profile],
    truths: list[Profile],
    options: ReadOptions,
) -> Proposal | None:
    layout = kind.spec.columns
    columns = {each.header: REAL_SCORE if _runs_to_real(kind, each) else JUDGMENT for each in judges}
    if "id" in named and max(named["id"].counts.values(), default=0) > 1 and not layout.row_fields:
        fields = {(layout.other_names | layout.own_names).get(fold(each.header)) for each in rest}
        if layout.two_faced in fields:
            return None
        columns[named["id"].header] = METADATA
    has_gold = "gold" in named or "gold" in options.columns.values()
    columns |= {each.header: METADATA if has_gold or len(truths) > 1 else "gold" for each in truths}
    texts = [each for each in rest if each.header not in columns and not names.names_reasons(each.header)]
    texts = [each for each in texts if each.is_prose or names.names_a_text_to_read(each.header)]
    if kind not in named and kind not in options.columns.values() and texts and texts[0].is_prose:
        columns[texts.pop(0).header] = kind.value
    if kind.spec.has_fields:
        texts += (each for each in rest if each.header == FIELDS)
        columns |= {each.header: FIELDS for each in texts}
    is_complete = all(each.header in columns for each in rest)
    return Proposal(kind, columns, [each.header for each in truths], has_gold, is_complete)


def _runs_to_real(kind: Kind, column: Profile) -> bool:
    return bool(kind.spec.columns.chances) and names.names_the_chance_of_real(column.header)
