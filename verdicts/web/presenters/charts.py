"""Charts of counts, for `charts/columns.html` and `charts/rows.html`. Lengths are percentages of the plot."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

_BAR_SHARE = 0.76
_THINNEST = 1.5
_TICKS = 4


@dataclass(frozen=True)
class Row:
    """One horizontal bar."""

    label: str
    count: int
    share: float
    url: str


@dataclass(frozen=True)
class Series:
    """`tone` names its colour. Its place among the chart's series gives it a pattern too."""

    label: str
    tone: str


@dataclass(frozen=True)
class Cell:
    count: int
    url: str = ""


@dataclass(frozen=True)
class Column:
    """It has one cell for each series. `tick` is a label short enough for the axis."""

    label: str
    tick: str
    cells: list[Cell]


@dataclass(frozen=True)
class Block:
    series: Series
    pattern: int
    column: Column
    cell: Cell
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class ColumnChart:
    """Stacked columns. `name` is unique on its page, and `axis` says what a column is."""

    name: str
    title: str
    axis: str
    series: list[Series]
    columns: list[Column]

    @cached_property
    def tallest(self) -> int:
        return max((sum(cell.count for cell in column.cells) for column in self.columns), default=0)

    @cached_property
    def top(self) -> int:
        """A round number whose half is whole."""
        steps: Iterator[int] = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10, 12, 16))
        return next(step for step in steps if step >= self.tallest)

    @property
    def levels(self) -> list[tuple[int, int]]:
        return [(0, self.top), (50, self.top // 2), (100, 0)]

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Counted back from the last column, which always has one."""
        total = len(self.columns)
        places = range(total - 1, -1, -max(1, -(-total // _TICKS)))
        return [(100 * (place + 0.5) / total, self.columns[place].tick) for place in places]

    @property
    def blocks(self) -> Iterator[Block]:
        for place, column in enumerate(self.columns):
            slot, y = 100 / len(self.columns), 100.0
            x = slot * (place + (1 - _BAR_SHARE) / 2)
            for pattern, (series, cell) in enumerate(zip(self.series, column.cells, strict=True)):
                if cell.count:
                    height = max(100 * cell.count / self.top, _THINNEST)
                    y -= height
                    yield Block(series, pattern, column, cell, x, y, slot * _BAR_SHARE, height)
