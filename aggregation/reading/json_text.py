"""Decoding JSON, with errors that name the line."""

import json
from typing import Any

from aggregation.errors import InvalidInput
from aggregation.limits import MAX_METADATA_DEPTH


def decode_json(text: str | bytes, *, line: int = 1) -> Any:
    """`line` is where the text starts in its file. NaN gets through, for validation to refuse by its field."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise json_error(error, line=line) from None


def json_error(error: ValueError | RecursionError, *, line: int) -> InvalidInput:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").replace(
            "Extra data", "several cases go in one list, but more follows"
        )
        return InvalidInput.at(
            "", f"not valid JSON: {cause} at column {error.colno}", line=line + error.lineno - 1
        )
    if isinstance(error, UnicodeDecodeError):
        line += error.object.count(b"\n", 0, error.start)
        return InvalidInput.at("", f"not valid {error.encoding.upper()}: {error.reason}", line=line)
    if isinstance(error, RecursionError):
        return InvalidInput.at("", f"nested too deep: the limit is {MAX_METADATA_DEPTH} levels", line=line)
    return InvalidInput.at("", "holds a number with too many digits; send it as text", line=line)
