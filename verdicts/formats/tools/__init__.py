"""Other tools' JSON output, turned into records in the desk's own case shape."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from aggregation.errors import InvalidInput
from aggregation.parsing import list_names
from verdicts.formats.json_records import Record
from verdicts.formats.tools import (
    batches,
    climate_fever,
    completions,
    harness,
    hive,
    inspect_logs,
    label_studio,
    promptfoo,
)
from verdicts.formats.tools.converting import Given, dig
from verdicts.formats.tools.inspect_samples import is_a_log
from verdicts.formats.tools.unread import why_unread


@dataclass(frozen=True)
class Tool:
    """`convert` yields a bad record as its error, and raises InvalidInput for a file that is of no use as a whole."""

    title: str
    matches: Callable[[object], bool]
    convert: Callable[[Iterator[Record], Given], Iterator[Record]]
    takes_prompts: bool = False


_TOOLS = (
    Tool("lm-evaluation-harness samples", harness.matches, harness.convert),
    Tool("OpenAI Batch output", batches.is_output, batches.convert, takes_prompts=True),
    Tool("OpenAI Batch input", batches.is_request, batches.refuse_input, takes_prompts=True),
    Tool("OpenAI chat completions", completions.matches, completions.convert),
    Tool("Hive responses", hive.matches, hive.convert),
    Tool("Claims in the shape of CLIMATE-FEVER", climate_fever.matches, climate_fever.convert),
    Tool("Inspect log", is_a_log, inspect_logs.convert),
    Tool("promptfoo results", promptfoo.matches, promptfoo.convert),
    Tool("Label Studio export", label_studio.matches, label_studio.convert),
)
# How the files start that are one object around a list of any length, and where that list is.
_LONG_LISTS = (
    (re.compile(r'\s*\{\s*"version"\s*:\s*\d+\s*,\s*"status"\s*:\s*"\w+"\s*,\s*"eval"\s*:'), ("samples",)),
    (re.compile(r'\s*\{\s*"evalId"\s*:\s*(?:null|"[^"]*")\s*,\s*"results"\s*:\s*\{'), ("results", "results")),
)


def long_list_in(start: str) -> tuple[str, ...]:
    """The path of a list that has to be read a piece at a time, from the first text of a tool's file."""
    return next((path for pattern, path in _LONG_LISTS if pattern.match(start)), ())


def recognise(first: object, *, to_be_judged: bool = False) -> Tool | None:
    """The tool that wrote a file, from its first record. None for the desk's own shape."""
    if isinstance(first, dict) and any(isinstance(first.get(name), list) for name in list_names()):
        return None
    tool = next((tool for tool in _TOOLS if tool.matches(first)), None)
    # A judge can work on any record that has a text.
    if tool is None and not (to_be_judged and dig(first, "text")) and (advice := why_unread(first)):
        raise InvalidInput.at("", advice)
    return tool
