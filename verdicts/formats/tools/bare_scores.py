"""A pipeline's or a CrossEncoder's output saved alone, which does not say what was judged."""

from collections.abc import Iterator

from aggregation.errors import InvalidInput
from verdicts.formats.json_records import Record


def matches(first: object) -> bool:
    while isinstance(first, list) and first:
        first = first[0]
    return isinstance(first, float) or (isinstance(first, dict) and first.keys() == {"label", "score"})


def refuse(records: Iterator[Record], prompts: Iterator[Record] | None) -> Iterator[Record]:
    raise InvalidInput.at(
        "",
        "the file holds a model's scores alone, which do not say what claim they are about. Put each passage's "
        'scores in its case, as they are: {"text": "The claim", "evidence": [{"scores": ...}]}. '
        "Scores without label names, such as a CrossEncoder's, also need the label-order option",
    )
