"""Comparing a person's verdict with the machine's, or with another person's."""

from aggregation.answers import canonical
from aggregation.cases import AnswerType
from aggregation.errors import InvalidInput
from aggregation.labels import VERDICTS, Kind, verdict_named
from aggregation.result import Result
from aggregation.text import quote


def _answer_type(result: Result | None) -> AnswerType:
    return result.get("answer_type", "auto") if result else "auto"


def _key(verdict: str | None, answer_type: AnswerType) -> str | None:
    answer = canonical(verdict, answer_type) if verdict else None
    return answer.key if answer else verdict or None


def same_verdict(one: str | None, other: str | None, result: Result | None) -> bool:
    """Answers are read in the way that the result's candidates were."""
    if result and result["kind"] != Kind.QUESTION:
        return one == other
    return _key(one, _answer_type(result)) == _key(other, _answer_type(result))


def read_verdict(kind: Kind, written: str | None, result: Result | None) -> str | None:
    """A verdict as results spell it. Only a question can have none, when no answer is right."""
    written = (written or "").strip()
    if kind is not Kind.QUESTION:
        if verdict := verdict_named(kind, written):
            return verdict
        raise InvalidInput.at(
            "verdict", f"should be one of {', '.join(VERDICTS[kind])}, not {quote(written)}"
        )
    if not written:
        return None
    answer_type = _answer_type(result)
    given = [share["label"] for share in result["breakdown"]] if result else []
    if written in given or (answer := canonical(written, answer_type)) is None:
        return written
    return next((label for label in given if _key(label, answer_type) == answer.key), answer.spelling)
