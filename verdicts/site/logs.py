"""Log lines, as text or JSON, with secrets taken out of messages and tracebacks alike."""

import logging
import os
import re
from functools import cache

from pythonjsonlogger.json import JsonFormatter

_HIDDEN = "[hidden]"
_SHORTEST_SECRET = 8
# Our own keys and webhook secrets, one-time links, and the password in any URL.
_SECRET_SHAPES = (
    r"\b(?:vd|whsec)_[\w+/=-]{20,}",
    r"(?:(?<=/join/)|(?<=/new-password/))[\w-]+",
    r"(?<=:)[^\s:/@\"\\]+(?=@[\w\[])",
)


@cache
def _secrets() -> re.Pattern[str]:
    values = (
        value.strip()
        for name, value in os.environ.items()
        if name == "SECRET_KEY" or (name.startswith("VERDICTS_") and name.endswith(("_KEY", "_SECRET")))
    )
    known = [re.escape(value) for value in values if len(value) >= _SHORTEST_SECRET]
    return re.compile("|".join([*known, *_SECRET_SHAPES]))


def without_secrets(text: str) -> str:
    return _secrets().sub(_HIDDEN, text)


class Text(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class Json(JsonFormatter):
    def __init__(self) -> None:
        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        super().__init__(["levelname", "name", "message"], rename_fields=names, timestamp="time")
        # Django and Celery attach whole requests and tasks. They say nothing that the message does not.
        self._skip_fields |= {"request", "data"}

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))
