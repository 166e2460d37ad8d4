"""An analyst changes how a case is counted. Each change is a new revision, and can be undone by another."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aggregation.errors import InvalidInput
from aggregation.text import quote
from verdicts.models import Case, EventKind, Hold, User, judgment_model
from verdicts.usecases.errors import Conflict
from verdicts.usecases.store.analysts_evidence import SOURCES
from verdicts.usecases.store.events import record, required_text
from verdicts.usecases.store.locked_update import changing, refuse_if_held
from verdicts.usecases.work.wake import wake_worker

# The reason is repeated in every later result of the case.
MAX_REASON_LENGTH = 2_000


def leave_out(*, case: Case, key: str, reason: str, by: User) -> Case:
    reason = required_text(reason, "reason", "say why this judgment should not count")
    if len(reason) > MAX_REASON_LENGTH:
        raise InvalidInput.at("reason", f"is too long: the limit is {MAX_REASON_LENGTH:,} characters")
    with editing(case, by, EventKind.LEFT_OUT, note=reason, key=key) as (case, _):
        sent = judgment_model(case.project.kind).objects.current().filter(case=case, key=key)
        if key not in case.edits.get(SOURCES, ()) and not sent.exists():
            raise InvalidInput.at("key", f"this case has no judgment {quote(key)}", case=case.external_id)
        case.edits.setdefault("left_out", {})[key] = reason
    return case


def count_again(*, case: Case, key: str, by: User) -> Case:
    with editing(case, by, EventKind.COUNTED_AGAIN, key=key) as (case, _):
        if case.edits.get("left_out", {}).pop(key, None) is None:
            raise Conflict.at("key", f"no analyst has left out {quote(key)}", case=case.external_id)
    return case


def merge_answers(*, case: Case, answer: str, into: str, by: User) -> Case:
    """Count one answer as another. Both are spelled as in the result's breakdown."""
    if not case.project.spec.has_answers:
        raise InvalidInput.at("", "only a question's answers can be merged", case=case.external_id)
    if answer == into:
        raise InvalidInput.at("into", "should be another answer", case=case.external_id)
    with editing(case, by, EventKind.MERGED, answer=answer, into=into) as (case, _):
        result = case.latest_result.data if case.latest_result else None
        merged = case.edits.setdefault("merged", {})
        standing = {share["label"] for share in result["breakdown"]} - merged.keys() if result else set()
        for path, name in (("answer", answer), ("into", into)):
            if name not in standing:
                raise InvalidInput.at(
                    path, f"{quote(name)} is not one of this case's answers", case=case.external_id
                )
        merged[answer] = into
    return case


def separate_answer(*, case: Case, answer: str, by: User) -> Case:
    with editing(case, by, EventKind.SEPARATED, answer=answer) as (case, _):
        if case.edits.get("merged", {}).pop(answer, None) is None:
            raise Conflict.at("answer", f"{quote(answer)} has not been merged", case=case.external_id)
    return case


@contextmanager
def editing(case: Case, by: User, kind: EventKind, **details: Any) -> Iterator[tuple[Case, dict[str, Any]]]:
    """Gives the locked case, and the details of the edit's event, which can still be added to."""
    with changing(case) as case:
        refuse_if_held(case, by)
        yield case, details
        if case.review_reasons or (case.is_pending and not case.review_id):
            # It waits for a decision, and counting it otherwise is none.
            case.hold(Hold.EDITED)
        case.revision += 1
        record([case], kind, by=by, **details)
        wake_worker()
