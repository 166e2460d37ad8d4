"""Tables and figures for a terminal."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate

from aggregation.wording import excerpt


def table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty if there are no rows."""
    if not (listed := list(rows)):
        return ""
    alignment = ["left", *["right"] * (len(headers) - 1)]
    return f"{title}\n{tabulate(listed, headers, disable_numparse=True, colalign=alignment)}"


def as_share(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def as_number(number: float | None) -> str:
    return "-" if number is None else f"{number:.3f}"


def as_range(interval: Sequence[float]) -> str:
    return " to ".join(map(as_share, interval))


def printable(text: str, length: int | None = 40) -> str:
    """Someone's text, without the control characters that a terminal would act on."""
    return "".join(
        each if each.isprintable() else "\ufffd" for each in (excerpt(text, length) if length else text)
    )
