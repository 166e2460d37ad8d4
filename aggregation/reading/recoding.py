"""Applying to a case's record what the user has said about its numbers. The record itself stays as it was written."""

from collections.abc import Mapping
from typing import Any

from aggregation.parsing.scores import softmax
from aggregation.reading.options import ReadOptions, code_of
from aggregation.voting.weights import logistic


def recoded(record: Any, options: ReadOptions, *, logits: bool = False) -> Any:
    """`logits` is for JSON. A table's columns have a scale each, and are read on it."""
    if not isinstance(record, dict) or not (options.label_numbers or options.score_as or logits):
        return record
    lists = {
        name: [_judgment(each, name == "frames", options, logits) for each in record[name]]
        for name in ("evidence", "frames")
        if isinstance(record.get(name), list)
    }
    return record if record.get("candidates") else record | lists | _named(record, "gold", options)


def _named(fields: Mapping[str, Any], field: str, options: ReadOptions) -> dict[str, str]:
    if not isinstance(value := fields.get(field), str | int | float):
        return {}
    name = options.label_numbers.get(code_of(value))
    return {field: name} if name else {}


def _judgment(judgment: object, is_frame: bool, options: ReadOptions, logits: bool) -> object:
    if not isinstance(judgment, dict):
        return judgment
    fields: dict[str, Any] = judgment | _named(judgment, "label", options)
    if logits:
        if _is_number(fields.get("score")) and (is_frame or options.score_as):
            fields["score"] = logistic(fields["score"])
        if isinstance(scores := fields.get("scores"), dict) and all(map(_is_number, scores.values())):
            fields["scores"] = from_logits(scores)
    if fields.get("label") in (None, ""):
        return fields
    if options.score_as == "vote" and fields.get("score" if is_frame else "scores") is not None:
        # An unknown field is kept in the metadata.
        fields["given_label"] = fields.pop("label")
    elif options.score_as == "confidence" and fields.get("confidence") is None and "score" in fields:
        fields["confidence"] = fields.pop("score")
    return fields


def from_logits(logits: Mapping[str, float]) -> dict[str, float]:
    """One logit alone is the odds of its label against the rest."""
    values = list(logits.values())
    return dict(zip(logits, softmax(values) if len(values) > 1 else map(logistic, values), strict=True))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300
