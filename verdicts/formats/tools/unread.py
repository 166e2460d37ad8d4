"""Shapes that are known but not read, each with what to do instead."""

import re
from collections.abc import Callable

from verdicts.formats.tools.converting import dig

_A_QUESTION = '{"id": ..., "text": ..., "gold": ..., "candidates": [{"text": ..., "source": ...}]}'


def _has(first: object, *names: str) -> bool:
    return isinstance(first, dict) and first.keys() >= set(names)


def _are_scores(first: object) -> bool:
    while isinstance(first, list) and first:
        first = first[0]
    if isinstance(first, dict):
        return first.keys() in ({"label", "score"}, {"sequence", "labels", "scores"})
    return isinstance(first, float)


_SHAPES: tuple[tuple[Callable[[object], bool], str], ...] = (
    (
        _are_scores,
        "the file holds a model's scores alone, which do not say what claim they are about. Put each passage's "
        'scores in its case, as they are: {"text": "The claim", "evidence": [{"scores": ...}]}. '
        "Scores without label names, such as a CrossEncoder's, also need the label-order option",
    ),
    (
        lambda first: _has(first, "annotation_id", "annotator", "lead_time"),
        "the file is Label Studio's JSON-MIN export, which does not say which of its keys are labels, or which "
        "annotations were skipped. Export the project as JSON instead",
    ),
    (
        lambda first: (
            _has(first, "data", "completions") and dig(first, "completions", 0, "result") is not None
        ),
        "the file is an export of Label Studio before version 1. Rename each task's completions to annotations",
    ),
    (
        lambda first: (
            _has(first, "epoch", "input", "target") and (_has(first, "scores") or _has(first, "events"))
        ),
        "the file holds samples from an Inspect log, without the header that names their model. "
        "Use the whole log, as .eval or JSON",
    ),
    (
        lambda first: (
            _has(first, "version", "results", "stats") and dig(first, "results", 0, "provider") is not None
        ),
        "the file is a summary from promptfoo's Node API. Save the list under its results as the whole file",
    ),
    (
        lambda first: _has(first, "user_input", "response") and not _has(first, "text"),
        "the file holds Ragas samples, which have one response each and no judgments to combine. To compare "
        f"several runs, gather each user_input's responses in one case: {_A_QUESTION}",
    ),
)


def why_unread(first: object) -> str | None:
    return next((advice for matches, advice in _SHAPES if matches(first)), None)


def why_text_is_unread(start: str) -> str | None:
    """For a file that is not JSON, before it is taken for a table."""
    if re.match(r"evalId: .*\s+results:", start):
        return "the file is promptfoo's output as YAML. Write it as JSON: promptfoo export eval ID -o results.json"
    return None
