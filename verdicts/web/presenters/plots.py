"""Line charts, for `charts/lines.html`. Places are percentages of the plot, from its top left."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Line:
    """Its points run from 0 to 1 across. A guide is dashed and has no dots; a spot is one ring."""

    label: str
    points: Sequence[tuple[float, float]]
    style: Literal["main", "second", "guide", "spot"] = "main"


@dataclass(frozen=True)
class Plot:
    """`name` is unique on its page. `table` holds the same figures, with its headers first."""

    name: str
    title: str
    across: str
    up: str
    lines: list[Line]
    table: list[list[str]]
    top: float = 1.0
    ticks: Sequence[tuple[float, str]] = field(default=((0, "0%"), (50, "50%"), (100, "100%")))

    @property
    def levels(self) -> list[tuple[int, str]]:
        return [(place, f"{self.top * (100 - place):g}%") for place in (0, 50, 100)]

    @property
    def drawn(self) -> list[tuple[Line, list[tuple[str, str]]]]:
        return [
            (line, [(f"{100 * x:.2f}", f"{100 - 100 * y / self.top:.2f}") for x, y in line.points])
            for line in self.lines
        ]
