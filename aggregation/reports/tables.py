"""The parts that a report is made of, and how they read in a terminal."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from aggregation.reports.plots import Plot
from aggregation.wording import excerpt


class Table(NamedTuple):
    """One without rows is not shown."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


Part: TypeAlias = str | Table | Plot


def table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    return Table(title, headers, list(rows))


def as_text(parts: Iterable[Part]) -> str:
    """A terminal gets no charts."""
    texts = (
        _as_text(part) if isinstance(part, Table) else part for part in parts if not isinstance(part, Plot)
    )
    return "\n\n".join(filter(None, texts))


def _as_text(table: Table) -> str:
    from tabulate import tabulate

    alignment = ["left", *["right"] * (len(table.headers) - 1)]
    rows = table.rows and tabulate(table.rows, table.headers, disable_numparse=True, colalign=alignment)
    return f"{table.title}\n{rows}" if rows else ""


def as_share(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def as_number(number: float | None) -> str:
    return "-" if number is None else f"{number:.3f}"


def as_range(interval: Sequence[float] | None) -> str:
    return " to ".join(map(as_share, interval)) if interval else "-"


def printable(text: str, length: int | None = 40) -> str:
    """Someone's text, without the control characters that a terminal would act on."""
    return "".join(
        each if each.isprintable() else "\ufffd" for each in (excerpt(text, length) if length else text)
    )
