"""The samples of an Inspect log, with what questions and items both need of them."""

import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any

from pydantic import BaseModel

from aggregation.errors import InvalidInput, checked
from aggregation.parsing.fields import Name
from aggregation.text import quote
from verdicts.formats.json_records import Record
from verdicts.formats.tools.chats import asked_in, text_of
from verdicts.formats.tools.converting import Given, dig, placed
from verdicts.formats.tools.panels import Remarks

_ATTACHMENT = re.compile(r"attachment://(\w+)")
_NO_SAMPLES = (
    "the Inspect log holds no samples. Run the task without --no-log-samples, or if the log was dumped, "
    "dump it without --header-only"
)


class Score(BaseModel):
    value: Any
    explanation: str | None = None


class _Choice(BaseModel):
    message: dict[str, Any]
    stop_reason: str | None = None


class _Output(BaseModel):
    choices: list[_Choice] = []
    usage: dict[str, Any] | None = None
    error: str | None = None


class Sample(BaseModel):
    id: Name
    epoch: int = 1
    input: Any
    choices: list[str] | None = None
    target: Any = None
    output: _Output = _Output()
    scores: dict[str, Score] | None = None
    metadata: Any = None
    error: Any = None
    invalidation: Any = None
    attachments: dict[str, str] | None = None
    # These two are the log's.
    task: Name
    model: Name

    @property
    def asked(self) -> tuple[str, str | None]:
        """The question with its choices, and the whole input if there is more to it."""
        text, whole = asked_in(self.input)
        choices = (
            f"{letter}) {each}" for letter, each in zip(ascii_uppercase, self.choices or (), strict=False)
        )
        return "\n\n".join([self._resolved(text), *choices]), whole and self._resolved(whole)

    @property
    def targets(self) -> list[Any]:
        targets = self.target if isinstance(self.target, list) else [self.target]
        return [each for each in targets if each not in (None, "")]

    @property
    def replies(self) -> list[tuple[str, str | None]]:
        """Each choice's text, and why it stopped."""
        choices = self.output.choices
        return [(self._resolved(text_of(each.message.get("content"))), each.stop_reason) for each in choices]

    @property
    def failure(self) -> str | None:
        """Without the traceback."""
        return str(dig(self.error, "message") or "unknown error") if self.error else self.output.error

    def _resolved(self, text: str) -> str:
        """A log can keep a long text once, and refer to it."""
        return _ATTACHMENT.sub(lambda found: (self.attachments or {}).get(found[1], found[0]), text)


def is_a_log(record: object) -> bool:
    return isinstance(record, dict) and "status" in record and dig(record, "eval", "task") is not None


def samples_in(
    records: Iterator[Record], given: Given, remarks: Remarks
) -> Iterator[tuple[int, Sample | InvalidInput]]:
    """A log's samples are inside its record, or else follow it."""
    run: dict[str, Any] = {}
    is_empty = True
    for line, record in records:
        inner = [record]
        if is_a_log(record):
            run = {"task": dig(record, "eval", "task"), "model": dig(record, "eval", "model")}
            if (status := dig(record, "status")) != "success":
                given.notes.append(f"The log's status is {quote(status)}, so samples may be missing from it.")
            inner = samples if isinstance(samples := dig(record, "samples"), list) else []
        for each in inner:
            is_empty = False
            sample = _sample(each, run, line)
            if isinstance(sample, Sample) and sample.invalidation:
                remarks.add(
                    "Samples that were invalidated in Inspect, which were passed over", line, sample.id
                )
            else:
                yield line, sample
    if is_empty and not given.is_partial:
        raise InvalidInput.at("", _NO_SAMPLES)


def _sample(record: object, run: dict[str, Any], line: int) -> Sample | InvalidInput:
    if isinstance(record, InvalidInput):
        return record
    try:
        return checked(Sample, record | run if isinstance(record, dict) else record)
    except InvalidInput as error:
        return placed(error, line, dig(record, "id"))
