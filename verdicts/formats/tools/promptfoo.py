"""promptfoo's results: an item for each output, with each assertion and grader as a vote."""

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, Self

from pydantic import BaseModel, Field

from aggregation.errors import checked
from aggregation.labels import Kind
from aggregation.parsing.keys import fitted
from aggregation.text import shorten
from verdicts.formats.json_records import Record
from verdicts.formats.tools.chats import asked_in
from verdicts.formats.tools.converting import Fields, Given, convert_each, dig, extras
from verdicts.formats.tools.panels import (
    CHOOSE,
    Remarks,
    check_kind,
    chosen_voters,
    digest,
    offer,
    with_votes,
)
from verdicts.formats.tools.spool import Spool

_ALL_MUST_PASS = (
    "promptfoo fails an output if any one assertion fails, but here each is a vote, and can be outvoted. To have "
    f"every dissent reviewed, use the strategy unanimous. To count only some assertions, {CHOOSE}."
)
# The assertions that a model decides, under the grader that a whole test can name.
_GRADED = (
    *(
        "llm-rubric",
        "agent-rubric",
        "search-rubric",
        "g-eval",
        "model-graded-",
        "factuality",
        "answer-relevance",
    ),
    *("context-", "conversation-relevance", "select-best"),
)


class _Check(BaseModel):
    passed: bool = Field(alias="pass")
    score: Any = None
    reason: str | None = None
    assertion: dict[str, Any] | None = None
    metadata: Any = None
    parts: list[Self] | None = Field(None, alias="componentResults")

    @property
    def setting(self) -> Any:
        return self.assertion or dig(self.metadata, "assertionSet") or {}


class _Result(BaseModel):
    provider: Any
    prompt: dict[str, Any]
    response: dict[str, Any] | None = None
    grading: _Check | None = Field(None, alias="gradingResult")
    test: Any = Field(None, alias="testCase")
    test_number: int = Field(0, alias="testIdx")
    prompt_number: int = Field(0, alias="promptIdx")
    variables: dict[str, Any] | None = Field(None, alias="vars")
    success: bool | None = None
    error: str | None = None


def matches(first: object) -> bool:
    return _is_a_run(first) or (
        isinstance(first, dict) and first.keys() >= {"promptIdx", "testIdx", "provider"}
    )


def _is_a_run(record: object) -> bool:
    return (
        isinstance(record, dict) and "results" in record and bool(record.keys() & {"evalId", "shareableUrl"})
    )


def convert(records: Iterator[Record], given: Given) -> Iterator[Record]:
    check_kind(given, "promptfoo's output", [Kind.ITEM])
    remarks = Remarks()
    # Whether each source is a model.
    sources: dict[str, bool] = {}
    with closing(Spool()) as spool:
        for line, result in convert_each(
            _results(records), lambda each: checked(_Result, each), id_field="id"
        ):
            if not isinstance(result, _Result):
                yield line, result
            elif dig(result.response, "output") is None and not result.grading:
                remarks.add("Requests that failed with no output, which were passed over", line)
            else:
                item: Fields = _item(result) | {"votes": list(_votes(result, sources, remarks, line))}
                spool.add(line, ((result.test_number, result.prompt_number), item), group=item["id"])
        offer(given, [[name for name in sources if sources[name]], *([name] for name in sources)])
        voters = chosen_voters(given, sources, "assertion") or list(sources)
        if len(voters) > 1 and not given.options.votes_from:
            given.notes.append(_ALL_MUST_PASS)
        yield from with_votes(
            _numbered(spool, voters, remarks), given, remarks, "Outputs with no assertion to count"
        )


def _results(records: Iterator[Record]) -> Iterator[Record]:
    """A run's results are inside its record, or else follow it."""
    for line, record in records:
        inner = dig(record, "results", "results") if _is_a_run(record) else [record]
        yield from ((line, each) for each in (inner if isinstance(inner, list) else ()))


def _numbered(spool: Spool, voters: list[str], remarks: Remarks) -> Iterator[Record]:
    """A repeated test can give the same output again. Results are written as they finish, in no fixed order."""
    for group in spool.groups():
        for repeat, (line, (_, item)) in enumerate(sorted(group, key=lambda each: each[1][0]), 1):
            votes = [vote for vote in item["votes"] if vote["source"] in voters]
            labels = [vote.get("label") for vote in votes]
            if dig(item, "metadata", "passed_in_promptfoo") is False and labels.count("pass") > labels.count(
                "fail"
            ):
                remarks.add("Outputs that promptfoo failed, although most of their votes pass", line)
            name = item["id"] + (f"/{repeat}" if repeat > 1 else "")
            yield line, item | {"id": fitted(name), "votes": votes}


def _item(result: _Result) -> Fields:
    provider, prompt = _name_of(result.provider) or "provider", result.prompt.get("raw")
    output = dig(result.response, "output")
    variables = dig(result.test, "vars") if result.variables is None else result.variables
    # Those with a leading underscore are promptfoo's own, and differ from run to run.
    own = {name: each for name, each in _members(variables) if not name.startswith("_")}
    text, whole = asked_in(_as_chat(prompt))
    unseen = {name: each for name, each in own.items() if str(each) not in (whole or text)}
    fields = {"conversation": whole, "output": output}
    return {
        "id": f"{provider}/{digest(prompt, own, output)}",
        "text": text,
        "fields": fields
        | {f"vars.{name}" if name in fields else name: each for name, each in unseen.items()},
        "metadata": extras(
            provider=provider,
            test=dig(result.test, "description"),
            passed_in_promptfoo=result.success,
            prompt=result.prompt.get("label"),
            vars=own,
        ),
    }


def _members(value: object) -> list[tuple[str, Any]]:
    return sorted(value.items()) if isinstance(value, dict) else []


def _as_chat(prompt: object) -> object:
    """A prompt for a chat API is a list of messages as JSON text."""
    if isinstance(prompt, str) and prompt.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            if (messages := json.loads(prompt)) and all(dig(each, "role") for each in messages):
                return messages
    return prompt


def _name_of(provider: object) -> str | None:
    provider = dig(provider, "text") or provider
    names = (provider, dig(provider, "label"), dig(provider, "id"), dig(provider, "modelName"))
    return next((name for name in names if isinstance(name, str) and name), None)


def _votes(result: _Result, sources: dict[str, bool], remarks: Remarks, line: int) -> Iterator[Fields]:
    if result.grading is None and result.error:
        sources.setdefault("promptfoo", False)
        yield {"source": "promptfoo", "error": shorten(result.error, 1_000)}
    for check in _outermost(result.grading):
        if dig(check.setting, "weight") == 0:
            remarks.add("Assertions with a weight of 0, which always pass and so do not vote", line)
            continue
        what = str(dig(check.setting, "type") or "assertion")
        is_graded = what.removeprefix("not-").startswith(_GRADED)
        usual = dig(result.test, "options", "provider") if is_graded else None
        grader = _name_of(dig(check.setting, "provider") or usual)
        source = fitted(f"{dig(check.setting, 'metric') or what}{f' ({grader})' if grader else ''}".strip())
        sources[source] = is_graded
        vote = {"source": source, "metadata": extras(value=dig(check.setting, "value"), grade=check.score)}
        if dig(check.metadata, "graderError"):
            yield vote | {"error": shorten(check.reason or "The grader failed.", 1_000)}
        else:
            yield vote | {"label": "pass" if check.passed else "fail", "reasoning": check.reason}


def _outermost(grading: _Check | None) -> Iterator[_Check]:
    """A set of assertions is one vote. promptfoo lists its members inside it, and again after it."""
    if grading and grading.assertion and not grading.parts:
        yield grading
    members: list[_Check] = []
    for check in (grading and grading.parts) or ():
        if members and (check.passed, check.reason) == (members[0].passed, members[0].reason):
            del members[0]
        else:
            members = list(check.parts or ())
            yield check
