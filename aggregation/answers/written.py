"""Showing an answer as its candidates wrote it: 3/8, where the verdict is spelled 0.375."""

from collections import Counter
from collections.abc import Iterable

from aggregation.answers import Answer
from aggregation.result import Result, Share


def commonest_fraction(answers: Iterable[Answer]) -> str | None:
    """The fraction that most wrote this answer as, unless more of them wrote it as no fraction."""
    forms = Counter(answer.fraction for answer in answers)
    return max(forms, key=lambda form: (forms[form], form is not None), default=None)


def written_label(entry: Share) -> str:
    return entry.get("written", entry["label"])


def as_written(result: Result | None, verdict: str | None) -> str | None:
    """The spelling to show for a verdict. It is the verdict itself unless the result knows another."""
    entries = result["breakdown"] if result else []
    return next((written_label(entry) for entry in entries if entry["label"] == verdict), verdict)
