"""Replies from OpenAI's API and the servers that copy it: a question for each, with its choices as candidates."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from aggregation.errors import InvalidInput, checked
from aggregation.parsing.fields import Count, Name, read_moment
from verdicts.formats.json_records import Record
from verdicts.formats.tools.converting import Fields, Given, convert_each, dig, extras, failure

_STREAMED = "chat.completion.chunk"
_OBJECTS = ("chat.completion", "text_completion", "response", "error", _STREAMED)


class _Message(BaseModel):
    content: str | list[Any] | None = None
    refusal: Any = None
    tool_calls: Any = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    index: Count = 0
    message: _Message = _Message()
    text: str | None = None
    finish_reason: Name | None = None


class _Completion(BaseModel):
    choices: list[_Choice]


class _Response(BaseModel):
    output: list[dict[str, Any]]


def matches(first: object) -> bool:
    return (
        dig(first, "object") in _OBJECTS
        or dig(first, "choices", 0, "message") is not None
        or (isinstance(first, dict) and first.keys() == {"error"})
    )


def convert(records: Iterator[Record], given: Given) -> Iterator[Record]:
    return convert_each(records, lambda reply: {"id": dig(reply, "id"), **read_reply(reply)}, id_field="id")


def read_reply(reply: object, path: str = "") -> Fields:
    """A case's candidates and metadata. `path` is where the reply lies in its record."""
    kind = dig(reply, "object")
    if kind == "error" or dig(reply, "error"):
        raise failure(path, reply)
    if kind == _STREAMED:
        raise InvalidInput.at(
            path, "is a piece of a streamed reply: save whole replies, with stream turned off"
        )
    if kind == "response":
        candidates = [_response_candidate(reply, checked(_Response, reply, path))]
    else:
        choices = sorted(checked(_Completion, reply, path).choices, key=lambda choice: choice.index)
        candidates = [_choice_candidate(choice) for choice in choices]
    if not candidates:
        raise InvalidInput.at(path, "has no choices")
    usage = dig(reply, "usage")
    shared = {"source": dig(reply, "model"), "created_at": _created(reply)}
    # Usage is the sum over all choices, so it gives a candidate's length only when there is one.
    if len(candidates) == 1:
        shared["tokens"] = dig(usage, "completion_tokens") or dig(usage, "output_tokens")
    return {"candidates": [candidate | shared for candidate in candidates], "metadata": extras(usage=usage)}


def text_of(content: object) -> str:
    """A message's content is text, or a list of parts of which some are text."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    parts = (part if isinstance(part, str) else dig(part, "text") for part in content)
    return "\n".join(part for part in parts if isinstance(part, str))


def _choice_candidate(choice: _Choice) -> Fields:
    """A refusal or a tool call has no content. It stays, as a candidate with no answer."""
    message = choice.message
    return {
        "text": choice.text or text_of(message.content),
        "finish_reason": choice.finish_reason,
        "metadata": extras(
            refusal=message.refusal,
            tool_calls=message.tool_calls,
            reasoning=message.reasoning or message.reasoning_content,
        ),
    }


def _response_candidate(reply: object, response: _Response) -> Fields:
    """Commentary is what the model says on its way, and no part of its answer."""
    messages = [item for item in response.output if item.get("type") == "message"]
    answer, commentary = (
        "\n".join(
            text_of(item.get("content")) for item in messages if (item.get("phase") == "commentary") == aside
        )
        for aside in (False, True)
    )
    reason = dig(reply, "incomplete_details", "reason")
    statuses = (dig(reply, "status"), *(item.get("status") for item in messages))
    unfinished = reason or next((each for each in statuses if each not in (None, "completed")), None)
    # Whatever stopped it, the reply is cut off, and `length` is the name that the rules have for that.
    finish = "content_filter" if reason == "content_filter" else "length" if unfinished else None
    other_cause = None if reason in ("content_filter", "max_output_tokens") else unfinished
    return {
        "text": answer,
        "finish_reason": finish,
        "metadata": extras(unfinished=other_cause, commentary=commentary),
    }


def _created(reply: object) -> object:
    """Some servers send 0, which is no reason to refuse the answers."""
    stamp = dig(reply, "created") or dig(reply, "created_at")
    try:
        return stamp if read_moment(stamp) else None
    except ValueError:
        return None
