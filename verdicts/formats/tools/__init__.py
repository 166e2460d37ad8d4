"""Other tools' JSON output, turned into records in the desk's own case shape."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from aggregation.errors import InvalidInput
from aggregation.parsing import list_names
from verdicts.formats.json_records import Record
from verdicts.formats.tools import batches, climate_fever, completions, harness, hive
from verdicts.formats.tools.converting import Given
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
)


def recognise(first: object) -> Tool | None:
    """The tool that wrote a file, from its first record. None for the desk's own shape."""
    if isinstance(first, dict) and any(isinstance(first.get(name), list) for name in list_names()):
        return None
    tool = next((tool for tool in _TOOLS if tool.matches(first)), None)
    if tool is None and (advice := why_unread(first)):
        raise InvalidInput.at("", advice)
    return tool
