"""Keys that follow from a judgment's source, so that another run's judgments never take them."""

import hashlib
from functools import lru_cache

from aggregation.limits import MAX_NAME_LENGTH


@lru_cache(maxsize=1024)
def key_of(source: str, number: int = 1) -> str:
    """Of a source's first, second or later judgment in a case. It is never a position, which is a bare number."""
    return fitted(source if number == 1 and not source.isdecimal() else f"{source}#{number}")


def fitted(name: str) -> str:
    """Within the limit on names, and still unlike any other."""
    if len(name) <= MAX_NAME_LENGTH:
        return name
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]
    return f"{name[: MAX_NAME_LENGTH - 13]}~{digest}"
