"""OpenAI Batch output. Its rows come in any order and hold no prompts, so they are joined to the input file."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from pydantic import BaseModel

from aggregation.errors import InvalidInput, checked
from aggregation.parsing.fields import Name
from aggregation.text import clean_text, quote
from verdicts.formats.json_records import Record
from verdicts.formats.tools.completions import read_reply, text_of
from verdicts.formats.tools.converting import Fields, Given, convert_each, dig, failure
from verdicts.formats.tools.texts_on_disk import TextsOnDisk


class _Request(BaseModel):
    custom_id: Name
    body: dict[str, Any]


class _Response(BaseModel):
    status_code: int = 200
    body: Any = None


class _Row(BaseModel):
    custom_id: Name
    response: _Response | None = None
    error: Any = None


def is_output(first: object) -> bool:
    return isinstance(first, dict) and "custom_id" in first and ("response" in first or "error" in first)


def is_request(first: object) -> bool:
    return isinstance(first, dict) and first.keys() >= {"custom_id", "body"}


def refuse_input(records: Iterator[Record], given: Given) -> Iterator[Record]:
    raise InvalidInput.at(
        "",
        "this is the input file of an OpenAI batch, which holds prompts and no answers. "
        "Give the batch's output file instead, and this one as the prompts file, with the prompts option",
    )


def convert(records: Iterator[Record], given: Given) -> Iterator[Record]:
    with closing(TextsOnDisk()) as questions:
        for line, request in given.prompts or ():
            try:
                _keep_question(request, questions)
            except InvalidInput as error:
                first = error.problems[0]
                cause = ": ".join(filter(None, (first.path, first.message)))
                raise InvalidInput.at("", f"the prompts file, line {first.line or line}: {cause}") from None
        to_case = partial(_case, None if given.prompts is None else questions)
        yield from convert_each(records, to_case, id_field="custom_id")


def _keep_question(record: object, questions: TextsOnDisk) -> None:
    if isinstance(record, InvalidInput):
        raise record
    if not is_request(record):
        raise InvalidInput.at("", "should be a request from the batch's input file, with custom_id and body")
    request = checked(_Request, record)
    if not questions.add(request.custom_id, clean_text(_question(request.body))):
        raise InvalidInput.at("custom_id", f"{quote(request.custom_id)} is used twice")


def _question(body: Fields) -> str:
    """The user's last message: those before it are instructions or examples."""
    prompt = body.get("messages") or body.get("input") or body.get("prompt")
    said = (
        [dig(turn, "content") for turn in prompt if dig(turn, "role") == "user"]
        if isinstance(prompt, list)
        else []
    )
    return text_of(said[-1] if said else prompt)


def _case(questions: TextsOnDisk | None, record: object) -> Fields:
    row = checked(_Row, record)
    if row.error or row.response is None:
        raise failure("error", row.error or "no response")
    if row.response.status_code != 200:
        error = dig(row.response.body, "error") or row.response.body
        raise failure(
            "response", {"code": f"status {row.response.status_code}", "message": dig(error, "message")}
        )
    text = None if questions is None else questions.get(row.custom_id)
    if questions is not None and text is None:
        raise InvalidInput.at("custom_id", "is not in the prompts file; is that the input of this batch?")
    return {"id": row.custom_id, "text": text or None, **read_reply(row.response.body, "response.body")}
