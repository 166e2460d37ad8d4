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
    convert: Callable[[Iterator[Record], Given], Iterator[Record]]


_TOOLS = (
    (harness.matches, Tool("lm-evaluation-harness samples", harness.convert)),
    (batches.is_output, Tool("OpenAI Batch output", batches.convert)),
    (batches.is_request, Tool("OpenAI Batch input", batches.refuse_input)),
    (completions.matches, Tool("OpenAI chat completions", completions.convert)),
    (hive.matches, Tool("Hive responses", hive.convert)),
    (climate_fever.matches, Tool("Claims in the shape of CLIMATE-FEVER", climate_fever.convert)),
)


def recognise(first: object) -> Tool | None:
    """The tool that wrote a file, from its first record. None for the desk's own shape."""
    if isinstance(first, dict) and any(isinstance(first.get(name), list) for name in list_names()):
        return None
    tool = next((tool for matches, tool in _TOOLS if matches(first)), None)
    if tool is None and (advice := why_unread(first)):
        raise InvalidInput.at("", advice)
    return tool
