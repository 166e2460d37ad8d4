"""Comparing two runs, or two policies, on the ids that they share."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from aggregation.answers import matches_gold
from aggregation.answers.sameness import same_answer, same_label
from aggregation.cases import AnswerType, Case
from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.learning.comparison import Flip, RunComparison, RunScore
from aggregation.learning.metrics import interval, paired_interval, share
from aggregation.result import Result
from aggregation.text import quote
from aggregation.wording import amount

_OUTCOMES = {
    (True, False): "broken",
    (False, True): "fixed",
    (False, False): "both_wrong",
    (True, True): "both_right",
}
_MADE_ID = re.compile(r"[0-9a-f]{24}(-[0-9]+)?")
_ORDER = [*_OUTCOMES.values(), "unlabelled"]


class Call(NamedTuple):
    """What one run made of a case. A result alone knows whether it is `correct`, and not the `gold`."""

    verdict: str | None
    needs_review: bool
    gold: str | None = None
    correct: bool | None = None
    text: str = ""
    answer_type: AnswerType = "auto"

    @classmethod
    def of(cls, result: Result, case: Case | None = None) -> Self:
        gold, text = (case.gold, case.text or "") if case else (None, "")
        answer_type = result.get("answer_type") or "auto"
        return cls(result["verdict"], result["needs_review"], gold, result.get("correct"), text, answer_type)


class Run(NamedTuple):
    kind: Kind
    calls: Mapping[str, Call]
    # Whether its verdicts are those of a model that learned from labels.
    is_fitted: bool = False


def compare_runs(a: Run, b: Run) -> RunComparison:
    """A label that either run has serves both. Raises InvalidInput if there is nothing to compare."""
    if a.kind is not b.kind:
        raise InvalidInput.at("", f"one run is of {a.kind}s and the other of {b.kind}s")
    if not (shared := [id_ for id_ in a.calls if id_ in b.calls]):
        one, other = (quote(next(iter(run.calls), None)) for run in (a, b))
        examples = f": one has {one}, and the other {other}" if a.calls and b.calls else ""
        raise InvalidInput.at("id", f"the runs share no id{examples}. Give a case the same id in both")
    marks: list[tuple[bool, bool]] = []
    flipped: list[Flip] = []
    disputed: list[str] = []
    for id_ in shared:
        one_call, other_call = calls = a.calls[id_], b.calls[id_]
        is_same = _is_same(a.kind, one_call.verdict, other_call.verdict, one_call)
        mark = _mark(a.kind, *calls, is_same=is_same)
        if _is_disputed(a.kind, *calls) or (mark and is_same and mark[0] != mark[1]):
            disputed.append(id_)
            mark = None
        marks += [mark] if mark else []
        if not is_same:
            flipped.append(_flip(id_, *calls, mark))
    flipped.sort(key=lambda flip: _ORDER.index(flip["outcome"]))
    fixed, broken = marks.count((False, True)), marks.count((True, False))
    reach = paired_interval(fixed, broken, len(marks)) if marks else None
    return {
        "kind": str(a.kind),
        "cases": len(shared),
        "labelled": len(marks),
        "a": _score(a, shared, [mark[0] for mark in marks]),
        "b": _score(b, shared, [mark[1] for mark in marks]),
        "difference": share(fixed - broken, len(marks)) if marks else None,
        "interval": reach,
        "finding": "unlabelled"
        if not reach
        else "better"
        if reach[0] > 0
        else "worse"
        if reach[1] < 0
        else "unclear",
        "fixed": fixed,
        "broken": broken,
        "flipped": flipped,
        "notes": list(_notes(a, b, shared, disputed)),
    }


def _is_same(kind: Kind, one: str | None, other: str | None, call: Call) -> bool:
    return same_answer(one, other, call.answer_type) if kind.spec.has_answers else same_label(one, other)


def _is_right(kind: Kind, call: Call, gold: str | None) -> bool | None:
    if call.correct is not None or gold is None:
        return call.correct
    if kind.spec.has_answers and call.verdict and gold:
        return matches_gold(call.verdict, gold, call.answer_type)
    return same_label(call.verdict, gold)


def _mark(kind: Kind, a: Call, b: Call, *, is_same: bool) -> tuple[bool, bool] | None:
    gold = b.gold if a.gold is None else a.gold
    one, other = _is_right(kind, a, gold), _is_right(kind, b, gold)
    if is_same and None in (a.correct, b.correct):
        # The engine's own reading of the gold, where a run has one, knows the policy's aliases.
        one = other = next((each for each in (a.correct, b.correct, one) if each is not None), None)
    return None if one is None or other is None else (one, other)


def _is_disputed(kind: Kind, a: Call, b: Call) -> bool:
    return a.gold is not None and b.gold is not None and not _is_same(kind, a.gold, b.gold, a)


def _flip(id_: str, a: Call, b: Call, mark: tuple[bool, bool] | None) -> Flip:
    gold = (b.gold if a.gold is None else a.gold) if mark else None
    outcome = _OUTCOMES[mark] if mark else "unlabelled"
    return {"id": id_, "a": a.verdict, "b": b.verdict, "gold": gold, "outcome": outcome}  # type: ignore[typeddict-item]


def _score(run: Run, shared: list[str], marks: list[bool]) -> RunScore:
    return {
        "correct": sum(marks),
        "accuracy": share(sum(marks), len(marks)) if marks else None,
        "interval": interval(sum(marks), len(marks)) if marks else None,
        "needs_review": sum(run.calls[id_].needs_review for id_ in shared),
        "unshared": len(run.calls) - len(shared),
    }


def _notes(a: Run, b: Run, shared: list[str], disputed: list[str]) -> Iterable[str]:
    texts = ((id_, a.calls[id_].text, b.calls[id_].text) for id_ in shared)
    if unlike := [id_ for id_, one, other in texts if one and other and one.split() != other.split()]:
        yield (
            f"The runs have different texts under the same id in {amount(len(unlike), 'case')}, "
            f"first {quote(unlike[0])}. Check that an id means the same case in both."
        )
    if len(shared) < min(len(a.calls), len(b.calls)) and all(map(_MADE_ID.fullmatch, shared)):
        yield (
            "The ids look as if they were made from each case's content. If so, only the cases that are the same in "
            "both runs were compared. Give each case an id of your own."
        )
    for name, run in (("A", a), ("B", b)):
        if run.is_fitted:
            yield f"{name}'s accuracy holds only if its model was not fitted on these cases."
    if disputed:
        yield (
            f"The runs' labels differ in {amount(len(disputed), 'case')}, first {quote(disputed[0])}. "
            "Such a case does not count towards either accuracy."
        )
