"""Making users' text safe to store, and short enough to repeat in a message."""

import re

# PostgreSQL refuses NUL, and UTF-8 cannot encode half of a surrogate pair. Scraped text has both.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean_text(text: str) -> str:
    if text.isascii() and "\x00" not in text:
        return text
    return _UNSTORABLE.sub("\ufffd", text)


def clean_if_text(value: object) -> object:
    return clean_text(value) if isinstance(value, str) else value


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def quote(value: object) -> str:
    """A value as an error message repeats it: in JSON's words, on one short line."""
    match value:
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case str():
            return repr(clean_text(shorten(value, 60)))
        case int() if value.bit_length() > 200:
            return "a number this large"
        case int() | float():
            return repr(value)
        case dict():
            return "an object"
        case list() | tuple():
            return "a list"
    return f"a {type(value).__name__}"
