"""Which columns of a wide table are the judges', as the user named them, and what the others hold."""

from collections.abc import Sequence

from aggregation.errors import Problem
from aggregation.kinds.columns import FIELDS, JUDGMENT, METADATA, REAL_SCORE, fold
from aggregation.labels import Kind
from aggregation.reading.advice import set_column
from aggregation.reading.entries import OWN_FIELDS, Column, UnplacedColumns
from aggregation.reading.options import ReadOptions
from aggregation.reading.tables.column_mapping import chosen_fields, samples_of
from aggregation.reading.tables.placement import Placement
from aggregation.reading.wide.headers import fields_named, matched_by, may_be_the_truth, named_by
from aggregation.reading.wide.profiles import Profile, likely_kind, sharing_labels
from aggregation.reading.wide.row_cases import PlainRow
from aggregation.text import quote
from aggregation.wording import listing, with_article

JUDGING = (JUDGMENT, REAL_SCORE)
_SHOWN_ROWS = 20
# In fewer rows, a judge can well give a label that no other does.
_ENOUGH_ROWS = 10


def is_wide(options: ReadOptions) -> bool:
    """Two columns of scores, one of them reversed, are two detectors as well."""
    fields = list(map(fold, options.columns.values()))
    return bool(options.judgment_columns) or JUDGMENT in fields or fields.count(fold(REAL_SCORE)) > 1


def wide_choices(kind: Kind) -> list[str]:
    layout = kind.spec.columns
    others = [*([REAL_SCORE] if layout.chances else []), *([FIELDS] if kind.spec.has_fields else [])]
    return [JUDGMENT, *others, *layout.case_fields, *layout.row_fields, METADATA]


def place_wide(line: int, headers: list[str], sample: Sequence[PlainRow], options: ReadOptions) -> Placement:
    """First as the columns option says, then the judges named in full, then known headers, and last the patterns."""
    columns = [
        Column(header, None, samples_of(place, sample[:_SHOWN_ROWS])) for place, header in enumerate(headers)
    ]
    chosen, problems = chosen_fields(headers, options)
    named, matched = _named_judges(headers, options, problems)
    chosen = dict.fromkeys(named, JUDGMENT) | chosen
    known = {place for kind in Kind for place in fields_named(kind, dict(enumerate(headers)), ())}
    likely = [place for place, field in chosen.items() if fold(field) == JUDGMENT]
    likely += (place for place in matched if place not in chosen and place not in known)
    profiles = {place: Profile(place, headers[place], sample) for place in (*likely, *matched)}
    judges = [profiles[place] for place in likely]
    # A pattern may have caught a few columns of other things.
    panel = sharing_labels(judges) if matched else []
    kind = likely_kind(headers, panel if 2 * len(panel) > len(judges) > 3 else judges, options)
    if kind is None:
        problems.append(Problem("", "the judges' values do not tell the kind of case; give the kind option"))
    placement = Placement(kind or next(iter(Kind)), columns, {}, problems, frozenset(chosen))
    if kind:
        _take_chosen(placement, chosen)
        for place, field in fields_named(kind, placement.unplaced, placement.places).items():
            columns[place].field, placement.places[field] = field, place
        _take_matched(
            placement, {place: matched[place] for place in placement.unplaced if place in matched}, profiles
        )
    if not problems and not judge_places(placement):
        problems.append(Problem("judgment_columns", "leaves no column to be a judge's"))
    if problems:
        raise UnplacedColumns(
            (Problem(each.path, each.message, line=line or None) for each in problems), columns
        )
    return placement


def judge_places(placement: Placement) -> list[int]:
    return [place for place, column in enumerate(placement.columns) if column.field in JUDGING]


def _named_judges(
    headers: list[str], options: ReadOptions, problems: list[Problem]
) -> tuple[list[int], dict[int, str]]:
    """The places that are named in full, and those that a pattern matches, each with that pattern."""
    named: list[int] = []
    matched: dict[int, str] = {}
    for pattern in options.judgment_columns:
        if places := named_by(pattern, headers):
            named += places
        elif places := matched_by(pattern, headers):
            matched |= {place: pattern for place in places if headers[place] not in OWN_FIELDS}
        else:
            names = listing([quote(each) for each in headers[:20]])
            problems.append(
                Problem("judgment_columns", f"{quote(pattern)} matches none of the columns {names}")
            )
    return named, matched


def _take_chosen(placement: Placement, chosen: dict[int, str]) -> None:
    kind, choices = placement.kind, wide_choices(placement.kind)
    fields = {fold(field): field for field in choices} | {"text": kind.value}
    fields |= {"frame": "index"} if "index" in fields else {}
    for place, given in chosen.items():
        column, field = placement.columns[place], fields.get(fold(given))
        if field is None:
            message = f"{quote(given)} is not for a column beside the judges of {with_article(kind)}"
            placement.problems.append(Problem(column.header, f"{message}; choose from {', '.join(choices)}"))
        elif field in placement.places:
            message = f"cannot be the {field}, since the column {quote(placement.header_of(field))} is"
            placement.problems.append(
                Problem(column.header, f"{message}; {set_column(column.header, METADATA)}")
            )
        elif field != METADATA:
            column.field = field
            placement.places |= {} if field in (*JUDGING, FIELDS) else {field: place}


def _take_matched(placement: Placement, patterns: dict[int, str], profiles: dict[int, Profile]) -> None:
    """A pattern can catch more than was meant, and neither the truth nor a note may vote unasked."""
    odd = _unlike_the_rest(placement.kind, [profiles[place] for place in patterns])
    for place, pattern in patterns.items():
        column = placement.columns[place]
        column.field, start = JUDGMENT, f"matches {quote(pattern)}, but"
        if place in odd and (pattern == "*" or len(profiles[place].by_row) >= _ENOUGH_ROWS):
            choices = [METADATA, *([FIELDS] if placement.kind.spec.has_fields else []), JUDGMENT]
            doubt = f"{start} its values are unlike the other judges'. To say what it is"
        elif may_be_the_truth(column.header.rpartition(".")[2]) and not may_be_the_truth(pattern):
            choices = [METADATA if "gold" in placement.places else "gold", JUDGMENT]
            doubt = f"{start} its name suggests the truth. Is it that, or a judge? To say which"
        else:
            continue
        column.field = None
        placement.problems.append(Problem(column.header, f"{doubt}, {set_column(column.header, *choices)}"))


def _unlike_the_rest(kind: Kind, judges: list[Profile]) -> set[int]:
    filled = [each for each in judges if each.counts]
    if kind.spec.has_answers:
        # A sample that is the same on every row is a setting.
        return {
            each.place for each in filled if len(each.counts) == 1 and each.counts.total() >= _ENOUGH_ROWS
        }
    if not kind.spec.has_own_labels:
        # A value that is no label is a problem of its own row.
        return set()
    known = {text for each in sharing_labels(filled) for text in each.counts}
    return {each.place for each in filled if known and each.share(known) < 0.1}
