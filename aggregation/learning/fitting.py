"""Fitting a model to labelled cases, and certifying its error budget on labels that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aggregation.errors import InvalidInput
from aggregation.labels import Kind
from aggregation.learning.allowance import Allowance
from aggregation.learning.certifying import with_budget
from aggregation.learning.design import Column, Lesson, Vector, build_design, choose_columns, make_lesson
from aggregation.learning.examples import Example, is_held_out, usable
from aggregation.learning.model import Model
from aggregation.learning.softmax import PLAIN_VOTE, Spreads, fit_each, fit_weights
from aggregation.policy import LEARNED, Policy
from aggregation.progress import Progress, tracked, unheeded
from aggregation.text import quote

_MANY_LESSONS = 400


@dataclass(frozen=True)
class Fitted:
    model: Model
    # The examples that the weights were not fitted on, random or not.
    held_out: list[Example]
    allowance: Allowance | None = None


def fit(
    examples: Sequence[Example],
    policy: Policy,
    *,
    max_error: float | None = None,
    hold_out: bool = False,
    spreads: Spreads | None = None,
    allowance: Allowance | None = None,
    progress: Progress = unheeded,
) -> Fitted:
    """A model for cases counted as `policy` counts them, or InvalidInput.

    With `max_error` or `hold_out`, the labels that `is_held_out` names are kept from the weights. An `allowance` is
    for a fit that is one of a series: without one, its test takes all of the chance of a wrong certificate.
    """
    if max_error is not None and not 0 < max_error < 1:
        raise InvalidInput.at("max_error", f"should be above 0 and under 1, not {quote(max_error)}")
    ordered = usable(examples)
    kind = ordered[0].case.kind
    policy = policy.model_copy(update={"strategy": LEARNED, "model": None}).for_kind(kind)
    held_out: list[Example] = []
    taught: list[Example] = []
    for example in ordered:
        withheld = (hold_out or max_error is not None) and is_held_out(example.case.id)
        (held_out if withheld else taught).append(example)
    lessons = [lesson_of(example, policy) for example in tracked(taught, "Reading the labels", progress)]
    progress("Fitting", 0)
    model = fit_model(kind, list(filter(None, lessons)), spreads)
    if max_error is not None:
        progress("Testing the error budget", 0)
        model, allowance = with_budget(model, ordered, policy, max_error, allowance)
    return Fitted(model, held_out, allowance)


def lesson_of(example: Example, policy: Policy) -> Lesson | None:
    taught = example.case.kind.spec.lesson(example.case, policy)
    return make_lesson(example.case.kind, *taught) if taught else None


def fit_model(kind: Kind, lessons: Sequence[Lesson], spreads: Spreads | None = None) -> Model:
    """Given `spreads`, it is one fit, without the cross-validation that chooses them."""
    if not lessons:
        return Model(format=1, kind=kind, labels=0, weights=PLAIN_VOTE)
    columns = choose_columns(kind, lessons)
    return _as_model(
        kind, lessons, columns, fit_weights(build_design(kind, lessons, columns), columns, spreads)
    )


def _as_model(kind: Kind, lessons: Sequence[Lesson], columns: Sequence[Column], weights: Vector) -> Model:
    shared: dict[str, float] = {}
    sources: dict[str, dict[str, float]] = {}
    for (source, name), value in zip(columns, weights, strict=True):
        # A label's base rate is kept even at 0, since it says that the model knows the label.
        if (weight := round(float(value), 4)) or name.startswith("base:"):
            (shared if source is None else sources.setdefault(source, {}))[name] = weight
    voices = sorted(lesson.voices for lesson in lessons)[len(lessons) // 10]
    return Model(format=1, kind=kind, labels=len(lessons), voices=voices, weights=shared, sources=sources)


def fit_folds(kind: Kind, lessons: Sequence[Lesson | None], folds: int) -> list[Model]:
    """The model at place n has not seen the lessons at n, n + `folds`, and so on.

    With many lessons, the prior that the first model picks serves them all. That is a choice of two numbers from
    a short list, which cannot flatter the others by much.
    """
    parts = [[one for place, one in enumerate(lessons) if one and place % folds != n] for n in range(folds)]
    if min(map(len, parts)) < _MANY_LESSONS:
        return [fit_model(kind, part) for part in parts]
    usable_ones = list(filter(None, lessons))
    columns = choose_columns(kind, usable_ones)
    design, places = build_design(kind, usable_ones, columns), np.flatnonzero(list(map(bool, lessons)))
    weights = fit_each([design.only(places % folds != n) for n in range(folds)], columns)
    return [_as_model(kind, part, columns, each) for part, each in zip(parts, weights, strict=True)]
