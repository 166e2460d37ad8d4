"""The sample logs of lm-evaluation-harness: a question for each document, with its generations as candidates."""

import ast
import hashlib
import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any

from pydantic import BaseModel

from aggregation.errors import InvalidInput, checked
from aggregation.limits import MAX_METADATA_BYTES
from aggregation.parsing.fields import Name
from aggregation.text import quote
from verdicts.formats.json_records import Record
from verdicts.formats.tools.converting import Fields, Given, convert_each, dig, extras
from verdicts.formats.tools.harness_targets import read_target, settle_targets
from verdicts.formats.tools.texts_on_disk import TextsOnDisk

_QUESTION_FIELDS = ("question", "problem", "query", "prompt", "input")
_SAMPLES_SEEN_FIRST = 200
_NO_GENERATIONS = (
    "this task is scored by likelihood, so the model wrote no answers to compare. "
    "Log a task whose output_type is generate_until, with repeats above 1"
)


class _Sample(BaseModel):
    doc_id: Name
    doc: Any = None
    target: Any = None
    arguments: Any = None
    resps: list[list[Any]]


def matches(first: object) -> bool:
    return isinstance(first, dict) and first.keys() >= {"doc_id", "resps"}


def convert(records: Iterator[Record], given: Given) -> Iterator[Record]:
    first = list(islice(records, _SAMPLES_SEEN_FIRST))
    samples = [record for _, record in first if matches(record)]
    if any(map(_is_scored_by_likelihood, samples[:1])):
        raise InvalidInput.at("", _NO_GENERATIONS)
    way, notes = (given.options.targets, []) if given.options.targets else settle_targets(samples)
    given.notes.extend(notes)
    with closing(TextsOnDisk()) as seen:
        yield from convert_each(chain(first, records), partial(_case, seen, way), id_field="doc_id")


def _case(seen: TextsOnDisk, way: str, record: object) -> Fields | None:
    if _is_scored_by_likelihood(record):
        raise InvalidInput.at("resps", _NO_GENERATIONS)
    sample = checked(_Sample, record)
    if _is_repeat(sample, seen):
        return None
    prompt = _argument(sample.arguments, 0)
    text = _question(sample.doc, prompt)
    targets = _targets(sample.target) if way == "answer" else [read_target(record, way)]
    if way in ("letter", "choice") and targets == [None]:
        raise InvalidInput.at("target", f"{quote(sample.target)} is not the place of a {way}, counted from 0")
    return {
        "id": sample.doc_id,
        "text": text,
        # With several right answers, naming one of them as gold would mark the others wrong.
        "gold": targets[0] if len(targets) == 1 else None,
        "candidates": [{"text": generation} for request in sample.resps for generation in request],
        "metadata": extras(
            targets=targets if len(targets) > 1 else None,
            target=None if way == "answer" else sample.target,
            doc=sample.doc,
            prompt=None if prompt == text else prompt,
        ),
    }


def _is_repeat(sample: _Sample, seen: TextsOnDisk) -> bool:
    """The harness writes every document again for each filter, with the same generations."""
    content = json.dumps([_argument(sample.arguments, 0), sample.resps])
    digest = hashlib.sha256(content.encode()).hexdigest()
    if seen.add(sample.doc_id, digest):
        return False
    if seen.get(sample.doc_id) != digest:
        raise InvalidInput.at(
            "doc_id",
            "came earlier with another prompt or other generations: use one file for each task and run",
        )
    return True


def _is_scored_by_likelihood(record: object) -> bool:
    """Likelihoods are logged as text too. Only a request to generate has settings after its prompt."""
    arguments = dig(record, "arguments")
    if _argument(arguments, 0) is None:
        return isinstance(dig(record, "resps", 0, 0), list)
    return not isinstance(_argument(arguments, 1), dict)


def _argument(arguments: object, place: int) -> Any:
    """Early releases of the harness wrote lists where later ones write objects."""
    if isinstance(arguments, list):
        return dig(arguments, 0, place)
    return dig(arguments, "gen_args_0", f"arg_{place}")


def _question(doc: object, prompt: object) -> str | None:
    """The document's own question if it has one, since the prompt also holds the few-shot examples."""
    named = {name.lower(): value for name, value in doc.items()} if isinstance(doc, dict) else {}
    # A prompt for a chat API is a list with the messages as JSON text.
    texts = (*map(named.get, _QUESTION_FIELDS), prompt, dig(prompt, 0))
    return next((text for text in texts if isinstance(text, str) and text.strip()), None)


def _targets(target: object) -> list[Any]:
    """The harness writes a list of accepted answers as Python would print it."""
    if isinstance(target, str) and target.startswith(("['", '["')) and len(target) <= MAX_METADATA_BYTES:
        try:
            target = ast.literal_eval(target)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return [target]
    return target if isinstance(target, list) else [target]
