"""Reports as a notebook shows them. Each is still the plain dict or list that it stands for."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from typing import Any, TypeVar, cast

from aggregation.reports.plots import Line, Plot
from aggregation.reports.tables import Part, Table, as_text

Figures = TypeVar("Figures")

_COLOURS = {"main": "#4f6bed", "second": "#1a9c74", "third": "#d9822b", "spot": "#d9822b", "guide": "#8a92a1"}
_DASHES = {"second": "2 3", "third": "7 3", "guide": "6 4"}
_WIDTH, _HEIGHT = 300, 160


class _Shown:
    parts: list[Part]

    def __str__(self) -> str:
        return as_text(self.parts)

    def _repr_pretty_(self, printer: Any, is_a_cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        # Without these classes, Jupyter would typeset whatever stands between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_as_html, self.parts))}</div>'


class _ShownDict(_Shown, dict[str, Any]):
    pass


class _ShownList(_Shown, list[Any]):
    pass


def shown(figures: Figures, parts: Callable[[Figures], Iterable[Part]]) -> Figures:
    wrapped = _ShownList(figures) if isinstance(figures, list) else _ShownDict(cast(dict[str, Any], figures))
    wrapped.parts = list(parts(figures))
    return cast(Figures, wrapped)


def _as_html(part: Part) -> str:
    if isinstance(part, Plot):
        return _as_svg(part)
    if isinstance(part, Table):
        rows = "".join(_row("td", row) for row in part.rows)
        head = f"<p><b>{escape(part.title)}</b></p><table><thead>{_row('th', part.headers)}</thead>"
        return f"{head}<tbody>{rows}</tbody></table>" if rows else ""
    return "".join(f"<p>{escape(line)}</p>" for line in part.splitlines())


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"


def _as_svg(plot: Plot) -> str:
    height = _HEIGHT + 95 + 16 * len(plot.lines)
    return (
        f'<svg role="img" aria-label="{escape(plot.title)}" width="{_WIDTH + 80}" height="{height}" '
        f'viewBox="-50 -50 {_WIDTH + 80} {height}" font-size="11" fill="currentColor">{"".join(_marks(plot))}</svg>'
    )


def _marks(plot: Plot) -> Iterator[str]:
    across, up = _WIDTH / 100, _HEIGHT / 100
    yield f'<text x="-45" y="-30" font-size="13" font-weight="bold">{escape(plot.title)}</text>'
    yield _words(-45, -14, plot.up, "start")
    yield _words(_WIDTH / 2, _HEIGHT + 32, plot.across, "middle")
    yield from (_words(x * across, _HEIGHT + 16, words, "middle") for x, words in plot.ticks)
    for y, words in plot.levels:
        yield f'<path d="M0 {y * up}H{_WIDTH}" stroke="currentColor" opacity="0.2"/>'
        yield _words(-6, y * up + 4, words, "end")
    stretch = f'transform="scale({across} {up})"'
    for line, outline in plot.bands:
        yield f'<polygon points="{outline}" {stretch} fill="{_COLOURS[line.style]}" opacity="0.13"/>'
    for number, (line, points) in enumerate(plot.drawn):
        yield _line(line, [(float(x) * across, float(y) * up) for x, y in points])
        level = _HEIGHT + 48 + 16 * number
        yield _line(line, [(10, level)] if line.style == "spot" else [(0, level), (20, level)])
        yield _words(28, level + 4, line.label, "start")


def _line(line: Line, points: list[tuple[float, float]]) -> str:
    pen = f'fill="none" stroke="{_COLOURS[line.style]}" stroke-width="2"'
    if len(points) == 1:
        return f'<circle cx="{points[0][0]:.1f}" cy="{points[0][1]:.1f}" r="4" {pen}/>'
    places = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{places}" {pen} stroke-dasharray="{_DASHES.get(line.style, "none")}"/>'


def _words(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'
