"""What every judge is given, and how it fails."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

# The metadata of a judgment names the model that made it under this key.
JUDGED_BY = "judged_by"

_EXTRAS = {
    "nli": (
        "torch",
        "transformers",
        "sentence_transformers",
        "usearch",
        "pypdf",
        "bs4",
        "trafilatura",
        "markdown_it",
        "semantic_text_splitter",
    ),
    "llm": ("openai",),
    "video": ("av", "PIL", "openai"),
    "classifier": ("av", "PIL", "torch", "transformers"),
}


class JudgeError(Exception):
    """Its message is for the user, and holds no secret."""


class RequestRefused(JudgeError):
    """The endpoint works, and will not take this request. It may be too long, for example."""


class TryLater(JudgeError):
    """The same request may work after `seconds`."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass
class Notebook:
    """What has been answered for a case, so that a retry asks only for the rest. Values are JSON."""

    answers: dict[str, Any] = field(default_factory=dict)
    on_answer: Callable[[dict[str, Any]], None] = lambda _: None
    progress: Callable[[str, float], None] = lambda *_: None
    # Whether a failure that may pass is followed by another attempt.
    will_retry: bool = False

    def keep(self, name: str, answer: Any) -> None:
        self.answers[name] = answer
        self.on_answer(self.answers)


def name_for(*question: str | bytes) -> str:
    """Where a notebook keeps an answer. A case that has changed meanwhile asks another question."""
    parts = (part if isinstance(part, bytes) else part.encode() for part in question)
    return sha256(b"\0".join(parts)).hexdigest()[:24]


def missing_extra(extra: str) -> str:
    """How to install it, or "" if it is there."""
    if all(find_spec(module) for module in _EXTRAS[extra]):
        return ""
    return f"This needs the extra '{extra}'. In a checkout of Verdict Desk, run: pip install '.[{extra}]'"


def require(extra: str) -> None:
    if advice := missing_extra(extra):
        raise JudgeError(advice)


def public_name(model: str) -> str:
    """A folder's place on the server is nobody else's business."""
    return Path(model).name if Path(model).is_absolute() or Path(model).exists() else model
