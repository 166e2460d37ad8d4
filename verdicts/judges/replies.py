"""Finding the answer in a language model's reply."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_MAX_READ = 20_000
_START_OF_THINKING = re.compile(r"<think(?:ing)?>|\[THINK\]")
_END_OF_THINKING = re.compile(r"</think(?:ing)?>|\[/THINK\]")


class Found(NamedTuple):
    """A JSON object, with its names in lower case, and where in the text it stands."""

    fields: dict[str, Any]
    start: int
    end: int


def is_cut_off(finish_reason: str) -> bool:
    return finish_reason.lower() in ("length", "max_tokens", "model_length")


def without_thinking(text: str) -> str:
    # Chat templates often put the opening tag in the prompt, so that only the closing one is in the reply.
    return _START_OF_THINKING.split(_END_OF_THINKING.split(text)[-1])[0]


def objects_in(text: str) -> Iterator[Found]:
    decoder, text, start = json.JSONDecoder(strict=False, object_pairs_hook=_fields), text[:_MAX_READ], 0
    while (start := text.find("{", start)) >= 0:
        try:
            fields, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            start += 1
        else:
            yield Found(fields, start, end)
            start = end


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A name that is given two values has none."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name.lower(), value) != value:
            fields[name.lower()] = None
    return fields
