"""Other tools' JSON output, turned into records in the desk's own case shape."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from verdicts.formats.json_records import Record
from verdicts.formats.tools import bare_scores


@dataclass(frozen=True)
class Tool:
    """`convert` takes the file's records, and those of the prompts file if there is one.

    It yields a bad record as its error, and raises InvalidInput for a file that is of no use as a whole.
    """

    title: str
    convert: Callable[[Iterator[Record], Iterator[Record] | None], Iterator[Record]]


def recognise(first: object) -> Tool | None:
    """The tool that wrote a file, from its first record. None for the desk's own shape."""
    return Tool("Scores with no cases", bare_scores.refuse) if bare_scores.matches(first) else None
