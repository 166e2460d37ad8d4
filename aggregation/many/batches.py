"""Many cases and their policy, as the public functions take them."""

import gc
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypedDict

from aggregation.cases import Case
from aggregation.engine import check_gold
from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.learning.model import Model, parse_model
from aggregation.many.data_frames import (
    FrameCases,
    column_of_lists,
    header_of,
    library_of,
    read_frame,
    records_in,
)
from aggregation.many.mismatches import mismatches
from aggregation.parsing import list_names, parse_case
from aggregation.parsing.case import parse_each
from aggregation.parsing.python_values import as_sent, plain
from aggregation.policy import OTHER_CONDITIONS, Policy, parse_policy
from aggregation.progress import Progress, progress_bar, tracked, unheeded
from aggregation.reading.options import parse_read_options
from aggregation.text import quote

# Or a DataFrame.
Cases: TypeAlias = Iterable[Any]
AnyPolicy: TypeAlias = Policy | Model | Mapping[str, Any] | None

_SHOWN_AFTER_SECONDS = 1


class Reading(TypedDict, total=False):
    """How to read a DataFrame, as the options of the same names say for a table."""

    judgment_columns: Iterable[str] | str
    columns: Mapping[str, str]
    kind: str
    label_order: Sequence[str] | str
    label_numbers: Mapping[Any, str] | str
    score_as: Literal["confidence", "vote"]
    scale: Literal[1, 100, "logit"]
    lists: Literal["samples", "answer"]
    source: str
    date_order: Literal["dmy", "mdy", "ymd"]
    decimal: Literal["point", "comma"]
    blank_ids: Literal["above", "bad"]


class Options(Reading, total=False):
    """`labels`, `ordered` and `model` go into the policy. With `quiet`, there are no notes and no progress bar."""

    labels: Iterable[Any]
    ordered: bool
    model: Model | Mapping[str, Any]
    quiet: bool


@contextmanager
def without_collecting() -> Iterator[None]:
    """Cases and results have no cycles, yet the garbage collector would walk them all again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@dataclass
class Batch:
    """One call's work: what it was given, and how it tells of its progress."""

    policy: Policy
    options: Mapping[str, Any] = field(default_factory=dict)
    progress: Progress = unheeded
    # Of the DataFrame that was last read: each case's row, if it is one.
    rows: list[int] | None = None

    def say(self, note: str) -> None:
        if not self.options.get("quiet"):
            print(note, file=sys.stderr)

    @without_collecting()
    def read(self, given: Cases) -> list[Case]:
        """Every case, of whatever kind. One bad case refuses them all."""
        cases = self._read(given)
        for caution in mismatches(cases, self.policy):
            warnings.warn(caution, stacklevel=2)
        return cases

    def _read(self, given: Cases) -> list[Case]:
        records = records_in(given) if library_of(given) else listed(given)
        if records is not None:
            self.rows = list(range(len(records)))
            return self._parsed(records)
        model = self.policy.model
        found = frame_cases(
            given, self.options, self.progress, self.policy.labels, model.kind if model else None
        )
        for note in found.notes:
            self.say(note)
        self.rows = found.rows
        return found.cases

    def read_one_kind(self, given: Cases) -> tuple[list[Case], Policy]:
        """At least one case, each with an id of its own, and the policy with their kind's defaults."""
        cases: dict[str, Case] = {}
        for place, case in enumerate(self.read(given)):
            if cases.setdefault(case.id, case) is not case:
                raise InvalidInput.at(
                    f"[{place}].id", "is there twice; give each case an id of its own", case=case.id
                )
        kinds = sorted({case.kind for case in cases.values()})
        if len(kinds) != 1:
            told = f"these cases are {'s and '.join(kinds)}s; give one kind at a time"
            raise InvalidInput.at("", told if kinds else "there are no cases")
        rules = self.policy.for_kind(kinds[0])
        return [check_gold(case, rules) for case in cases.values()], rules

    def _parsed(self, given: list[Any]) -> list[Case]:
        refuse_reading_options(self.options)
        return parse_each(
            tracked(given, "Reading", self.progress),
            lambda each: each if isinstance(each, Case) else parse_case(as_sent(each)),
        )


@contextmanager
def batch_of(policy: AnyPolicy, options: Mapping[str, Any]) -> Iterator[Batch]:
    check_names(options, Options)
    with progress_bar("Reading", delay=_SHOWN_AFTER_SECONDS, quiet=bool(options.get("quiet"))) as progress:
        yield Batch(policy_of(policy, options), options, progress)


def policy_of(given: AnyPolicy, options: Mapping[str, Any]) -> Policy:
    """A model selects its own strategy."""
    changes = {
        name: plain(list(options[name]) if name == "labels" else options[name])
        for name in ("labels", "ordered")
        if options.get(name) is not None
    }
    model = given if isinstance(given, Model) else options.get("model")
    if model is not None:
        model = model if isinstance(model, Model) else parse_model(model)
        changes |= {"strategy": model.strategy, "model": model}
    policy = (
        given if isinstance(given, Policy) else parse_policy({} if given is None or given is model else given)
    )
    policy = parse_policy(dict(policy) | changes) if changes else policy
    if policy.budget and policy.budget.reason == OTHER_CONDITIONS:
        warnings.warn(f"The model clears nothing here. {OTHER_CONDITIONS}", stacklevel=2)
    return policy


def frame_cases(
    frame: Any,
    options: Mapping[str, Any],
    progress: Progress,
    labels: Sequence[str] | None,
    kind: Kind | None,
    *,
    to_be_judged: bool = False,
) -> FrameCases:
    """`labels` and `kind` are those of the policy or the project. What may be a misreading is raised as a warning."""
    given = {name: plain(options.get(name)) for name in Reading.__annotations__} | {"labels": labels}
    if not isinstance(judges := given["judgment_columns"], str | None):
        judges = judges if isinstance(judges, Iterable) else [judges]
        given["judgment_columns"] = list(map(header_of, judges))
    elif judges is None and (name := column_of_lists(frame)):
        given["judgment_columns"], given["kind"] = [name], given["kind"] or list_names()[name]
    if isinstance(columns := given["columns"], dict):
        given["columns"] = {header_of(header): role for header, role in columns.items()}
    found = read_frame(frame, parse_read_options(given, usual_kind=kind, to_be_judged=to_be_judged), progress)
    for caution in found.cautions:
        warnings.warn(caution, stacklevel=2)
    return found


def listed(given: Any) -> list[Any]:
    return list(iterated(given))


def iterated(given: Any) -> Iterator[Any]:
    if isinstance(given, Mapping | str | bytes) or not isinstance(given, Iterable):
        advice = "; collect() it first" if hasattr(given, "collect") else ""
        raise InvalidInput.at("", f"give a list of cases or a DataFrame, not {quote(given)}{advice}")
    return iter(given)


def check_names(options: Mapping[str, Any], known: type) -> None:
    if unknown := options.keys() - known.__annotations__.keys():
        name, advice = min(unknown), f"the options are {', '.join(known.__annotations__)}"
        if name in Policy.model_fields and "model" in known.__annotations__:
            advice = f"it belongs in the policy, as in policy={{{name!r}: {options[name]!r}}}"
        raise TypeError(f"{quote(name)} is not an argument; {advice}")


def refuse_reading_options(options: Mapping[str, Any]) -> None:
    if name := next((name for name in Reading.__annotations__ if options.get(name) is not None), None):
        raise InvalidInput.at(
            name,
            "is for the columns of a DataFrame, and these are whole cases; leave it out, "
            "or make a DataFrame of them if they are a table's rows",
        )


def read_batch(cases: Cases, policy: AnyPolicy) -> tuple[list[Case], Policy]:
    return Batch(policy_of(policy, {})).read_one_kind(cases)
