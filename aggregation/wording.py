"""Numbers and lists as a sentence has them."""

from collections.abc import Sequence

from aggregation.text import shorten


def percent(proportion: float) -> str:
    return f"{proportion * 100:.1f}".removesuffix(".0") + "%"


def amount(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def was(count: int) -> str:
    return "1 was" if count == 1 else f"{count} were"


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def listing(parts: Sequence[str], joint: str = "and") -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} {joint} {parts[-1]}"


def excerpt(text: str, length: int = 60) -> str:
    """Someone's text on one short line."""
    return shorten(" ".join(text[: 4 * length].split()), length)


def quoted(text: str) -> str:
    return f"“{excerpt(text)}”"
