"""NLI labels and scores, in the forms that models emit them."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeGuard

from pydantic import TypeAdapter, ValidationError

from aggregation.errors import InvalidInput, problems_in
from aggregation.labels import NLILabel, nli_label
from aggregation.parsing.fields import Fraction, Number
from aggregation.text import quote, shorten

LabelOrder: TypeAlias = tuple[NLILabel, ...]

_NUMBERED = re.compile(r"(?:label[_ -]?)?([0-9])", re.IGNORECASE)
_CODE = re.compile(r"(?:label[_ -]?|-)?[0-9](?:\.0)?|true|false", re.IGNORECASE)
_NOT_ENTAILED = re.compile(r"(?:not|non)[_ -]?entail(?:ment|ed)", re.IGNORECASE)
_ROUNDING = 0.02
_DECLARE_ORDER = (
    "NLI models order their labels in different ways, so declare yours: "
    'add "label_order": ["entailment", "neutral", "contradiction"] to the case, or use the label-order option'
)
_FRACTION: TypeAdapter[float] = TypeAdapter(Fraction)
_NUMBER: TypeAdapter[float] = TypeAdapter(Number)


def parse_label_order(names: object) -> LabelOrder:
    """A model's labels in the order of its outputs, as a list or separated by commas."""
    listed = names.split(",") if isinstance(names, str) else names
    if isinstance(listed, list | tuple) and 2 <= len(listed) <= len(NLILabel):
        order = tuple(filter(None, (_named(name) for name in listed if isinstance(name, str))))
        if len(set(order)) == len(listed) and NLILabel.ENTAILMENT in order:
            return order
    raise InvalidInput.at(
        "label_order",
        "should name entailment, neutral and contradiction, once each "
        "(or entailment and not_entailment, for a model with two labels)",
    )


def read_label(name: str, order: LabelOrder | None, path: str = "label") -> NLILabel:
    if label := _named(name):
        return label
    if numbered := _NUMBERED.fullmatch(name.strip()):
        if order is None:
            raise InvalidInput.at(path, f"{quote(name)} does not say which label it is. {_DECLARE_ORDER}")
        if int(numbered[1]) < len(order):
            return order[int(numbered[1])]
    raise InvalidInput.at(
        path, f"should be entailment, contradiction or neutral, not {quote(name)}{advice_if_numbered(name)}"
    )


def advice_if_numbered(name: str) -> str:
    """What to add to the refusal of a label that is a number, since either side can be 0."""
    is_numbered = _CODE.fullmatch(name.strip())
    return (
        "; in a file, say which number means which label with the label-numbers option" if is_numbered else ""
    )


def read_scores(scores: object, order: LabelOrder | None) -> dict[str, float]:
    """Scores by label, from an object, a classification pipeline's output, or a bare vector."""
    scores = _of_one_passage(scores)
    if _is_zero_shot(scores):
        pairs = _zero_shot_pairs(scores)
    elif isinstance(scores, Mapping):
        pairs = [(scores["label"], scores["score"])] if _is_labelled_score(scores) else list(scores.items())
    elif not isinstance(scores, list | tuple):
        raise InvalidInput.at("scores", f"should be an object of scores by label, not {quote(scores)}")
    elif all(map(_is_labelled_score, scores)):
        pairs = _pipeline_pairs(scores)
    else:
        pairs = _name_vector(scores, order)
    named: dict[str, float] = {}
    for name, score in pairs:
        label = read_label(str(name), order, "scores")
        if label in named:
            raise InvalidInput.at("scores", f"gives {label} twice")
        named[label.value] = _number(_FRACTION, score, f"scores.{shorten(str(name), 40)}")
    return dict(sorted(named.items()))


def top_score(scores: Mapping[str, float]) -> tuple[NLILabel, float]:
    """The label with the highest score. Scores that cannot choose between two labels are neutral."""
    best = max(scores.values())
    leaders = [name for name, score in scores.items() if score == best]
    return (NLILabel(leaders[0]) if len(leaders) == 1 else NLILabel.NEUTRAL), best


def _named(name: str) -> NLILabel | None:
    # A model with two labels cannot tell a contradiction from an unrelated passage, so it refutes nothing.
    return nli_label(name) or (NLILabel.NEUTRAL if _NOT_ENTAILED.fullmatch(name.strip()) else None)


def _of_one_passage(scores: object) -> object:
    """Models answer a batch, so one passage's scores often come in a list of one, or as an array."""
    if callable(as_list := getattr(scores, "tolist", None)):
        scores = as_list()
    if not isinstance(scores, list | tuple) or not scores:
        return scores
    is_batch = _is_zero_shot(scores[0]) or all(isinstance(row, list | tuple) for row in scores)
    if is_batch and len(scores) > 1:
        raise _several_passages(len(scores))
    return scores[0] if is_batch else scores


def _is_zero_shot(scores: object) -> TypeGuard[Mapping[str, Any]]:
    return isinstance(scores, Mapping) and "labels" in scores and "scores" in scores


def _zero_shot_pairs(output: Mapping[str, Any]) -> list[tuple[Any, Any]]:
    names, values = output["labels"], output["scores"]
    if not isinstance(names, list) or not isinstance(values, list) or len(names) != len(values):
        raise InvalidInput.at("scores", "should have a list of labels, and a list with a score for each")
    return list(zip(names, values, strict=True))


def _pipeline_pairs(items: Sequence[Mapping[str, Any]]) -> list[tuple[Any, Any]]:
    names = [item["label"] for item in items]
    values = [_number(_NUMBER, item["score"], f"scores.{shorten(str(item['label']), 40)}") for item in items]
    if len(values) == len(NLILabel) and min(values) < 0:
        # The pipeline gives logits when told to apply no function.
        values = softmax(values)
    elif all(0 <= value <= 1 for value in values) and sum(values) > 1 + _ROUNDING:
        # The top labels of a whole batch look just like all the labels of one passage.
        raise _several_passages(len(values))
    return list(zip(names, values, strict=True))


def _several_passages(count: int) -> InvalidInput:
    return InvalidInput.at(
        "scores", f"looks like the scores of {count:,} passages: give each passage its own item of evidence"
    )


def _is_labelled_score(item: object) -> bool:
    return isinstance(item, Mapping) and item.keys() == {"label", "score"}


def _name_vector(vector: Sequence[object], order: LabelOrder | None) -> list[tuple[Any, Any]]:
    if order is None:
        raise InvalidInput.at("scores", f"has no label names. {_DECLARE_ORDER}")
    if len(vector) != len(order):
        raise InvalidInput.at("scores", f"should have {len(order)} numbers, not {len(vector)}")
    values = [_number(_NUMBER, value, f"scores[{place}]") for place, value in enumerate(vector)]
    are_probabilities = all(0 <= value <= 1 for value in values) and abs(sum(values) - 1) <= _ROUNDING
    return list(zip(order, values if are_probabilities else softmax(values), strict=True))


def softmax(logits: list[float]) -> list[float]:
    powers = [math.exp(logit - max(logits)) for logit in logits]
    return [power / math.fsum(powers) for power in powers]


def _number(adapter: TypeAdapter[float], value: object, path: str) -> float:
    try:
        return adapter.validate_python(value)
    except ValidationError as error:
        raise InvalidInput(problem.under(path) for problem in problems_in(error)) from None
