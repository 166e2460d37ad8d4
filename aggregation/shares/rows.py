"""What rates are worked out from, and what they come to."""

import json
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeAlias

from typing_extensions import TypedDict

from aggregation.errors import InvalidInput
from aggregation.labels import Labels
from aggregation.own_labels import in_order, label_key
from aggregation.text import quote

Group: TypeAlias = str | int | float | bool | None

# A question's one label, and its opposite.
RIGHT, WRONG = "right", "wrong"


class Row(NamedTuple):
    """One case. `truth` is None unless its label may be used.

    The sampled cases of a `pool` are a random sample of themselves and of its cases with no truth. Each sign-off is a
    pool, and the other cases are pool 0.
    """

    group: Group
    verdict: str | None
    confidence: float | None
    doubt: float
    truth: str | None
    is_sampled: bool
    pool: int = 0


class Interval(TypedDict):
    estimate: float | None
    low: float
    high: float


class Rate(Interval):
    """`raw` is the share of the machine's verdicts, and `estimate` that share corrected by the labels."""

    group: Group
    label: str
    cases: int
    labelled: int
    raw: float


class Difference(Interval):
    label: str


def group_of(metadata: Mapping[str, Any] | None, by: str | None) -> Group:
    value = (metadata or {}).get(by) if by else None
    return (
        json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        if isinstance(value, dict | list)
        else value
    )


def group_key(group: Group) -> str:
    """As a filter or a command names it."""
    return group if isinstance(group, str) else "" if group is None else json.dumps(group)


def no_such_field(by: str, fields: Iterable[str]) -> InvalidInput:
    near = get_close_matches(by, list(fields), n=3, cutoff=0)
    advice = f"the nearest are {', '.join(map(quote, near))}" if near else "they have no metadata"
    return InvalidInput.at("by", f"no case has {quote(by)} in its metadata; {advice}")


def with_one_spelling(rows: list[Row], labels: Labels) -> tuple[list[Row], list[str]]:
    """The rows, and every label that is listed or occurs."""
    usual = {label_key(label): label for label in labels}
    spelled: dict[str | None, str | None] = {None: None}
    for written in sorted({each for row in rows for each in (row.verdict, row.truth) if each}):
        label = labels.named(written) or written
        spelled[written] = usual.setdefault(label_key(label), label)
    respelled = [row._replace(verdict=spelled.get(row.verdict), truth=spelled.get(row.truth)) for row in rows]
    return respelled, [*labels, *in_order(set(usual.values()).difference(labels))]
