"""Fitting a model to labelled cases, and certifying its error budget on labels that it has not seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from aggregation.cases import Case, Edits
from aggregation.claims import count_evidence
from aggregation.engine import NO_EDITS, aggregate_case
from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.learning.budget import certify
from aggregation.learning.design import Lesson, build_design, choose_columns, make_lesson
from aggregation.learning.model import Model
from aggregation.learning.signals import NO_ANSWER, claim_signals, video_signals
from aggregation.learning.softmax import PLAIN_VOTE, fit_weights
from aggregation.policy import LEARNED, Policy
from aggregation.questions import count_candidates
from aggregation.text import quote
from aggregation.videos import count_frames
from aggregation.weights import source_factors

# Never to be changed: a model would then be judged on labels that it was fitted on.
_HELD_OUT_SHARE = 0.5


@dataclass(frozen=True)
class Example:
    """A case whose truth is its `gold`. For a question, "" says that no answer is right."""

    case: Case
    edits: Edits = NO_EDITS
    # Audited, or declared to be a random sample. Only such labels certify a threshold.
    is_random: bool = False


@dataclass(frozen=True)
class Fitted:
    model: Model
    # The examples that the weights were not fitted on, random or not.
    held_out: list[Example]


def is_held_out(case_id: str) -> bool:
    return _draw("held out", case_id) < _HELD_OUT_SHARE


def fit(
    examples: Sequence[Example], policy: Policy, *, max_error: float | None = None, hold_out: bool = False
) -> Fitted:
    """A model for cases counted as `policy` counts them, or InvalidInput.

    With `max_error` or `hold_out`, the labels that `is_held_out` names are kept from the weights. Examples without
    gold are ignored, and of several with one id the last counts.
    """
    if max_error is not None and not 0 < max_error < 1:
        raise InvalidInput.at("max_error", f"should be above 0 and under 1, not {quote(max_error)}")
    latest = {example.case.id: example for example in examples if example.case.gold is not None}
    ordered = [latest[case_id] for case_id in sorted(latest, key=lambda case_id: _draw("order", case_id))]
    kind = _kind_of(ordered)
    policy = policy.model_copy(update={"strategy": LEARNED, "model": None}).for_kind(kind)
    held_out: list[Example] = []
    taught: list[Example] = []
    for example in ordered:
        withheld = (hold_out or max_error is not None) and is_held_out(example.case.id)
        (held_out if withheld else taught).append(example)
    model = _fit_model(kind, [lesson for example in taught if (lesson := _lesson(example, policy))])
    if max_error is not None:
        outcomes = _outcomes(held_out, policy.model_copy(update={"model": model}))
        model = model.model_copy(update={"budget": certify(outcomes, max_error, share=_HELD_OUT_SHARE)})
    return Fitted(model, held_out)


def _draw(purpose: str, case_id: str) -> float:
    """A number from 0 to 1 that is fixed for a case, and unrelated to its draws for other purposes."""
    return int.from_bytes(sha256(f"{purpose}:{case_id}".encode()).digest()[:8]) / 2**64


def _kind_of(examples: Sequence[Example]) -> Kind:
    kinds = sorted({example.case.kind for example in examples})
    if not kinds:
        raise InvalidInput.at("", "no case has gold, so there is nothing to learn from")
    if len(kinds) > 1:
        raise InvalidInput.at("", f"a model is for one kind of case, and these are {'s and '.join(kinds)}s")
    return kinds[0]


def _lesson(example: Example, policy: Policy) -> Lesson | None:
    """None where nothing is counted, since such a case is left undecided whatever the weights."""
    case, gold = example.case, example.case.gold or ""
    if case.kind is Kind.CLAIM:
        _, evidence, _, factors = count_evidence(case, policy, example.edits)
        return make_lesson(case.kind, claim_signals(evidence, factors), [gold]) if evidence else None
    if case.kind is Kind.VIDEO:
        frames, _ = count_frames(case, policy, example.edits)
        signals = video_signals(frames, source_factors(frames, policy))
        return make_lesson(case.kind, signals, [gold]) if frames else None
    count = count_candidates(case, policy, example.edits)
    answers = {answer.key: answer for _, answer in reversed(count.poll.ballots)}
    right = [key for key, answer in answers.items() if count.is_gold(answer, gold)]
    return make_lesson(case.kind, count.poll.signals(), right or [NO_ANSWER]) if answers else None


def _fit_model(kind: Kind, lessons: Sequence[Lesson]) -> Model:
    if not lessons:
        return Model(format=1, kind=kind, labels=0, weights=PLAIN_VOTE)
    columns = choose_columns(kind, lessons)
    shared: dict[str, float] = {}
    sources: dict[str, dict[str, float]] = {}
    for (source, name), value in zip(
        columns, fit_weights(build_design(kind, lessons, columns), columns), strict=True
    ):
        if weight := round(float(value), 4):
            (shared if source is None else sources.setdefault(source, {}))[name] = weight
    return Model(format=1, kind=kind, labels=len(lessons), weights=shared, sources=sources)


def _outcomes(held_out: Iterable[Example], policy: Policy) -> list[tuple[float | None, bool]]:
    results = (aggregate_case(each.case, policy, each.edits) for each in held_out if each.is_random)
    return [(result["probability"], result["correct"]) for result in results]
