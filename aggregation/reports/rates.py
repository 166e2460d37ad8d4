"""Rates as tables."""

from collections.abc import Sequence

from aggregation.reports.tables import Table, printable, table
from aggregation.shares.rows import Difference, Interval, Rate, group_key


def rates_table(rates: Sequence[Rate], confidence: float) -> Table:
    is_grouped = any(each["group"] is not None for each in rates)
    rows = (
        [
            printable(f"{group_key(each['group']) or '(none)'}: " * is_grouped + each["label"], None),
            f"{each['cases']:,}",
            f"{each['labelled']:,}",
            f"{each['raw']:.1%}",
            *_cells(each, ".1%"),
        ]
        for each in rates
    )
    return table(
        "Rates", ["Label", "Cases", "Labelled", "Raw", "Corrected", f"{confidence:.0%} interval"], rows
    )


def differences_table(differences: Sequence[Difference], confidence: float, first: str, second: str) -> Table:
    gaps = ([printable(each["label"], None), *_cells(each, "+.1%")] for each in differences)
    return table(f"{first} less {second}", ["Label", "Difference", f"{confidence:.0%} interval"], gaps)


def _cells(found: Interval, style: str) -> list[str]:
    estimate = "no labels" if found["estimate"] is None else format(found["estimate"], style)
    return [estimate, f"{found['low']:{style}} to {found['high']:{style}}"]
