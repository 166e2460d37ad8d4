"""Line charts, for a page or a notebook to draw. Places are percentages of the plot, from its top left."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Line:
    """Its points run from 0 to 1 across. A guide is dashed and has no dots; a spot is one ring.

    `band` has the ends of an interval for each point.
    """

    label: str
    points: Sequence[tuple[float, float]]
    style: Literal["main", "second", "third", "guide", "spot"] = "main"
    band: Sequence[Sequence[float]] = ()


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
    bottom: float = 0.0

    @property
    def levels(self) -> list[tuple[int, str]]:
        return [(place, f"{self.top * (100 - place) + self.bottom * place:g}%") for place in (0, 50, 100)]

    @property
    def drawn(self) -> list[tuple[Line, list[tuple[str, str]]]]:
        return [(line, [self._place(*point) for point in line.points]) for line in self.lines]

    @property
    def bands(self) -> list[tuple[Line, str]]:
        """Each band's outline, as the points of a polygon."""
        return [(line, self._outline(line)) for line in self.lines if line.band]

    def _outline(self, line: Line) -> str:
        ends = [(x, low, high) for (x, _), (low, high) in zip(line.points, line.band, strict=True)]
        corners = [*((x, high) for x, _, high in ends), *((x, low) for x, low, _ in reversed(ends))]
        return " ".join(",".join(self._place(*corner)) for corner in corners)

    def _place(self, x: float, y: float) -> tuple[str, str]:
        return f"{100 * x:.2f}", f"{100 - 100 * (y - self.bottom) / (self.top - self.bottom):.2f}"
