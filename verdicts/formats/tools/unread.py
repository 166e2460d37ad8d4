"""Shapes of JSON that are known but not read, each with what to do instead."""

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
        lambda first: _has(first, "eval", "status") and dig(first, "eval", "task") is not None,
        "the file is an Inspect log, which is not read as it is. Write a table with a row for each sample and "
        "epoch, and the columns id, question (its input), gold (its target) and candidate (its output's text)",
    ),
    (
        lambda first: _has(first, "data") and (_has(first, "annotations") or _has(first, "predictions")),
        "the file is a Label Studio export, which is not read as it is. Export the project as CSV instead, "
        "which has a row for each annotation, and say which of its columns is the label",
    ),
    (
        lambda first: _has(first, "results") and (_has(first, "evalId") or _has(first, "shareableUrl")),
        "the file is promptfoo's output, which is not read as it is. Write a table with a row for each of its "
        "results, and the columns id (the test), question, candidate (the output) and source (the provider)",
    ),
    (
        lambda first: _has(first, "user_input", "response") and not _has(first, "text"),
        "the file holds Ragas samples, which have one response each and no judgments to combine. To compare "
        f"several runs, gather each user_input's responses in one case: {_A_QUESTION}",
    ),
)


def why_unread(first: object) -> str | None:
    return next((advice for matches, advice in _SHAPES if matches(first)), None)
