"""Hive's AI-generated video detection: a video for each response, with a frame for each of its outputs."""

from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from aggregation.errors import InvalidInput, checked
from aggregation.parsing.fields import Fraction, Name, Seconds
from verdicts.formats.json_records import Record
from verdicts.formats.tools.converting import Fields, Given, convert_each, dig, failure

_GENERATED = "ai_generated"
_NO_FINDING = ("not_", "no_", "none", "inconclusive")


class _Class(BaseModel):
    name: Name = Field(validation_alias="class")
    score: Fraction = Field(validation_alias=AliasChoices("score", "value"))


class _Output(BaseModel):
    time: Seconds | None = None
    classes: list[_Class] = []
    extra: list[Any] | None = None


class _Response(BaseModel):
    output: list[_Output]


class _Task(BaseModel):
    status: list[dict[str, Any]]


def matches(first: object) -> bool:
    return (
        any(isinstance(dig(first, "status", 0, name), dict) for name in ("status", "response"))
        or dig(first, "output", 0, "classes") is not None
    )


def convert(records: Iterator[Record], given: Given) -> Iterator[Record]:
    return convert_each(records, _case, id_field="id")


def _case(record: object) -> Fields:
    frames = [_frame(output) for response in _responses(record) for output in response.output]
    if not any("score" in frame for frame in frames):
        raise InvalidInput.at(
            "",
            f"no frame has the class {_GENERATED}, so this is not a result of AI-generated video detection",
        )
    sent = dig(record, "status", 0, "response", "input")
    return {
        "id": dig(record, "id") or dig(record, "task_id") or dig(sent, "id"),
        "text": dig(sent, "media", "filename"),
        "media_url": dig(sent, "media", "url"),
        "frames": frames,
    }


def _responses(record: object) -> Iterator[_Response]:
    """Version 3 of the API gives its output at the top, where version 2 has a list of statuses."""
    if dig(record, "output") is not None:
        yield checked(_Response, record)
        return
    if not isinstance(dig(record, "status"), list) and (dig(record, "error") or dig(record, "message")):
        raise failure("", record)
    for place, status in enumerate(checked(_Task, record).status):
        if dig(status, "response", "output") is None:
            raise failure(f"status[{place}]", status.get("status") or dig(record, "error") or "no output")
        yield checked(_Response, status["response"], f"status[{place}].response")


def _frame(output: _Output) -> Fields:
    extra = {str(dig(item, "name")): dig(item, "value") for item in output.extra or ()}
    frame = {
        "time": extra.get("timestamp") if output.time is None else output.time,
        "index": extra.get("frame_index"),
        "source": "hive",
    }
    # Several heads share the list, so the highest score in it is often another head's "none".
    scores = {found.name: found.score for found in output.classes}
    if _GENERATED not in scores:
        return frame | {"error": f"Hive gave no {_GENERATED} score"}
    score = scores.pop(_GENERATED)
    findings = [name for name, chance in scores.items() if chance >= 0.5 and not name.startswith(_NO_FINDING)]
    return frame | {"score": score, "indicators": findings}
