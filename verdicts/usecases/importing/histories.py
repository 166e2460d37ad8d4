"""Checking an exported history, so that whatever is restored can be shown and worked on."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from types import NoneType
from typing import Any

from aggregation import cases as values
from aggregation.errors import InvalidInput
from aggregation.flags import REVIEW_REASONS, Flag
from aggregation.labels import Kind
from aggregation.limits import MAX_JUDGMENTS
from aggregation.parsing.case import ForAJudge, parse_case
from aggregation.parsing.metadata import storable
from aggregation.policy import parse_policy
from aggregation.result import Reason, Result
from aggregation.text import quote
from verdicts.formats.history import History, PastEvent, PastReview
from verdicts.models import EventKind, Hold, Stage
from verdicts.usecases.importing.fact_checks import check_fact_checking
from verdicts.usecases.store.resend_rules import Held

_TEXT, _TEXT_OR_NULL = (str,), (str, NoneType)
# The details that an event must have, with their types.
_DETAILS: dict[str, dict[str, tuple[type, ...]]] = {
    EventKind.RECEIVED: {"added": (int,), "replaced": (int,)},
    EventKind.JUDGED: {"model": _TEXT, "count": (int,)},
    EventKind.ASSIGNED: {"to": _TEXT_OR_NULL},
    EventKind.REOPENED: {"was": _TEXT_OR_NULL, "now": _TEXT_OR_NULL},
    EventKind.LEFT_OUT: {"key": _TEXT},
    EventKind.COUNTED_AGAIN: {"key": _TEXT},
    EventKind.MERGED: {"answer": _TEXT, "into": _TEXT},
    EventKind.SIGNED: {"verdict": _TEXT_OR_NULL, "error_bound": (float,)},
    EventKind.SOURCE_ADDED: {"key": _TEXT, "source": _TEXT, "stance": _TEXT_OR_NULL},
    EventKind.STANCE_CHANGED: {"key": _TEXT, "stance": _TEXT, "was": _TEXT_OR_NULL},
    EventKind.SEPARATED: {"answer": _TEXT},
}


@dataclass(frozen=True)
class Exported:
    """A case and its checked history."""

    case: values.Case
    history: History
    replaced: list[Held]


def check_history(case: values.Case, history: History, *, as_lead: bool) -> Exported | None:
    """None if the case is to be imported as a new one: for anyone but a lead, results are worked out again."""
    if not as_lead:
        if history.has_peoples_work:
            raise InvalidInput.at(
                "history", "has decisions, flags or comments, and only a lead can import those"
            )
        return None
    with _under("history"):
        keys = {judgment.key for judgment in case.judgments} | check_fact_checking(case, history)
        _check_names("holds", history.holds, Hold.values)
        _check_names("left_out", history.left_out, keys | history.sources.keys())
        for digest, settings in history.policies.items():
            with _under(f"policies.{digest}"):
                _check_policy(json.dumps(settings), case.kind)
        _check_results(case, history, keys)
        for place, review in enumerate(history.reviews):
            with _under(f"reviews[{place}]"):
                _check_review(case.kind, review)
        for place, event in enumerate(history.events):
            with _under(f"events[{place}]"):
                _check_event(case.kind, event)
        _check_verdicts("signed_verdict", filter(None, [history.signed_verdict]), case.kind)
        if history.gold and case.gold is None:
            _check_verdicts("gold", [history.gold], case.kind)
            case = replace(case, gold=history.gold)
        return Exported(case, history, list(_replaced(case, history)))


@contextmanager
def _under(path: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(problem.under(path) for problem in error.problems) from None


def _check_names(path: str, names: Iterable[object], known: Collection[object]) -> None:
    for name in names:
        if name not in known:
            raise InvalidInput.at(path, f"has {quote(name)}, which does not belong there")


def _check_verdicts(path: str, verdicts: Iterable[str | None], kind: Kind) -> None:
    if kind.spec.labels:
        _check_names(path, verdicts, kind.spec.labels.names)


def _check_range(path: str, numbers: Iterable[float | None], most: int) -> None:
    for number in numbers:
        # A sum of shares can be a rounding error above 1.
        if number is not None and not 0 <= number <= most + 1e-9:
            raise InvalidInput.at(path, f"has {quote(number)}, which is not between 0 and {most:,}")


def _check_results(case: values.Case, history: History, keys: set[str]) -> None:
    for place, past in enumerate(history.results):
        if past.result:
            with _under(f"results[{place}].result"):
                _check_shape(case, past.result)
                _check_numbers(past.result)
                if past.revision == history.revision:
                    _check_keys(case, past.result, keys)


@lru_cache(maxsize=16)
def _check_policy(settings: str, kind: Kind) -> None:
    parse_policy(json.loads(settings), kind)


def _check_shape(case: values.Case, result: Result) -> None:
    _check_names("id", [result["id"]], [case.id])
    _check_names("kind", [result["kind"]], [case.kind])
    _check_names("flags", result["flags"], list(Flag))
    _check_names("review_reasons", result["review_reasons"], REVIEW_REASONS)
    _check_names("excluded", (each["reason"] for each in result["excluded"]), list(Reason))
    _check_verdicts("verdict", [result["verdict"]], case.kind)
    _check_verdicts("breakdown", (share["label"] for share in result["breakdown"]), case.kind)
    for name in case.kind.spec.result_parts:
        if name not in result:
            raise InvalidInput.at(name, "is required")
    if case.kind.spec.has_answers and not all(share.get("keys") for share in result["breakdown"]):
        raise InvalidInput.at("breakdown", "should give the keys of each answer's candidates")


def _check_numbers(result: Result) -> None:
    shares = result["breakdown"]
    _check_range("", [result["confidence"], result["agreement"], result["probability"]], 1)
    _check_range("breakdown", (share["share"] for share in shares), 1)
    _check_range("", [result["counted"], *(share["count"] for share in shares)], MAX_JUDGMENTS)
    try:
        storable([result.get("segments"), result.get("members")], max_depth=3)
    except ValueError as error:
        raise InvalidInput.at("", str(error)) from None


def _check_keys(case: values.Case, result: Result, keys: set[str]) -> None:
    """The result of the present revision speaks of the judgments that the case has."""
    segments = result.get("segments", [])
    _check_names("excluded", (each["key"] for each in result["excluded"]), keys)
    _check_names("breakdown", (key for share in result["breakdown"] for key in share.get("keys", ())), keys)
    _check_names("segments", (key for each in segments for key in (each["start_key"], each["end_key"])), keys)
    _check_names("segments", (each["source"] for each in segments), {each.source for each in case.judgments})
    if result["counted"] + len(result["excluded"]) != len(keys):
        message = f"does not account for the case's {len(keys):,} judgments; to import a changed case, remove `history`"
        raise InvalidInput.at("counted", message)


def _check_review(kind: Kind, review: PastReview) -> None:
    _check_names("stage", [review.stage], Stage.values)
    _check_names("reasons", review.reasons, [*REVIEW_REASONS, *Hold.values])
    _check_verdicts("verdict", [review.verdict], kind)


def _check_event(kind: Kind, event: PastEvent) -> None:
    _check_names("kind", [event.kind], EventKind.values)
    details: dict[str, Any] = event.details
    for name, types in _DETAILS.get(event.kind, {}).items():
        if name not in details:
            raise InvalidInput.at(f"details.{name}", "is required")
        if type(details[name]) not in types:
            raise InvalidInput.at(f"details.{name}", f"cannot be {quote(details[name])}")
    if "replaced_judgments" in details or ("replaced" in details and event.kind != EventKind.RECEIVED):
        raise InvalidInput.at("details", "has replaced judgments, which do not belong there")
    if event.kind == EventKind.REOPENED:
        _check_verdicts("details", filter(None, (details["was"], details["now"])), kind)


def _replaced(case: values.Case, history: History) -> Iterator[Held]:
    replacing = {event.revision for event in history.events if event.details.get("replaced")}
    for place, old in enumerate(history.replaced):
        with _under(f"replaced[{place}]"):
            if old.replaced_in not in replacing:
                raise InvalidInput.at("replaced_in", "is a revision at which no event replaced anything")
            alone = {"id": case.id, case.kind.spec.list_name: [old.judgment]}
            # A passage can be replaced before its judge has read it.
            [value] = parse_case(alone, judge=ForAJudge(case.kind)).judgments
        yield Held(value, old.position, old.added_in, replaced_in=old.replaced_in)
