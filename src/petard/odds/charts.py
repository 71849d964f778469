"""Answers as pictures: curves, bars, and heat maps for grids."""

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, PercentFormatter
from msgspec import Struct

from petard.odds.certainty import Certainty
from petard.odds.report.contents import (
    STAND_IN,
    AnswerContents,
    Point,
    Reportable,
    Series,
    SweepContents,
    Tables,
)
from petard.odds.report.numerals import number, percent
from petard.parsing.words import printable

MOST_PANELS = 8
MOST_THINGS = 40
MOST_CURVES = 12

_MOST_BARS = 120
_WIDE_SPREAD = 20
# matplotlib shares its fonts between figures, and a server draws on many threads.
_DRAWING = threading.Lock()


class Theme(Struct, frozen=True):
    """The colors of a chart."""

    background: str
    text: str
    grid: str
    lines: tuple[str, ...]
    heat: tuple[str, ...]
    gap: str = "#b9c2c9"
    """The color of a heat map's cell that has no value."""


LIGHT = Theme(
    "#ffffff",
    "#26221e",
    "#e3dfd9",
    ("#c2501b", "#20638f", "#4d7a2f", "#7c4a94", "#8a6d1c", "#555555"),
    ("#fbf6ee", "#f0b05c", "#c2501b", "#5c1a10"),
)
DARK = Theme(
    "none",
    "#e6e0d6",
    "#403c37",
    ("#f0a04b", "#6cb4e0", "#94c973", "#c59bdb", "#e0cb6c", "#b0b0b0"),
    ("#26221e", "#7a3416", "#e0852f", "#fce8b8"),
    "#3a4650",
)


def svg(answer: Reportable, theme: Theme = LIGHT, columns: int = 2) -> str:
    """Return the chart as an `<svg>` element, to put in a page."""
    text = picture(answer, "svg", theme, columns).decode()
    return text[text.index("<svg") :]


def save(answer: Reportable, path: str | Path) -> None:
    """Write the chart to a file: SVG if its name ends in .svg, and otherwise PNG."""
    path = Path(path)
    path.write_bytes(picture(answer, "svg" if path.suffix.lower() == ".svg" else "png"))


def picture(
    answer: Reportable,
    format: Literal["png", "svg"],
    theme: Theme = LIGHT,
    columns: int = 2,
) -> bytes:
    """Return the chart as the bytes of an image file."""
    out = io.BytesIO()
    with _DRAWING, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure(answer, theme, columns).savefig(out, format=format, dpi=150)
    return out.getvalue()


def figure(answer: Reportable, theme: Theme = LIGHT, columns: int = 2) -> Figure:
    """Return the chart as a matplotlib figure. One column suits a phone."""
    width = 4.0 * columns
    chart = _Chart(theme, answer.certainty, width)
    contents = answer.contents()
    if isinstance(contents, SweepContents):
        _sweep(chart, contents)
    elif contents.tables is not None:
        _scene(chart, contents.facts[0], contents.tables, contents.series[:MOST_CURVES])
    else:
        _answer(chart, contents)
    note = textwrap.fill(f"{answer.certainty} {STAND_IN * answer.stand_in}", int(15 * width))
    chart.figure.supxlabel(note, color=theme.text, fontsize=8, alpha=0.75)
    return chart.figure


class _Chart:
    def __init__(self, theme: Theme, certainty: Certainty, width: float) -> None:
        self.theme, self.certainty, self.width = theme, certainty, width
        self.figure = Figure((width, 4.5), facecolor=theme.background, layout="constrained")

    def title(self, text: str) -> None:
        self.figure.suptitle(self._wrapped(text), color=self.theme.text, parse_math=False, size=11)

    def _wrapped(self, text: str) -> str:
        return textwrap.fill(_short(text, 240), int(9.5 * self.width))

    def panel(self, place: Any, title: str, x: str = "", y: str = "") -> Axes:
        axes = self.figure.add_subplot(place, facecolor="none", axisbelow=True)
        ink: dict[str, Any] = {"color": self.theme.text, "parse_math": False}
        axes.set_title(self._wrapped(title), loc="left", fontsize=11, fontweight="bold", **ink)
        axes.set_xlabel(x, **ink)
        axes.set_ylabel(y, **ink)
        axes.tick_params(labelcolor=self.theme.text, length=0, labelsize=9)
        axes.spines[:].set_visible(False)
        return axes

    def as_chances(self, axes: Axes) -> None:
        axes.grid(axis="y", color=self.theme.grid)
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(lambda chance, _: f"{100 * chance:g}%")

    def curves(self, axes: Axes, curves: Sequence[Series]) -> None:
        for place, curve in enumerate(curves):
            cycle, shade = divmod(place, len(self.theme.lines))
            color, steps = self.theme.lines[shade], list(curve.chances)
            chances = [float(chance) for chance in curve.chances.values()]
            label = _short(curve.title.removesuffix(" by"), 40).replace("$", r"\$")
            marker = "os^Dv<"[shade] * (len(steps) <= 40)
            style = "-:"[cycle % 2]
            # A label that starts with an underscore would be left out of the legend.
            axes.plot(steps, chances, style, color=color, marker=marker, ms=4, label=f" {label}")
            if self.certainty.trials:
                low, high = zip(*map(self.certainty.interval, chances), strict=True)
                axes.fill_between(steps, low, high, color=color, alpha=0.2, linewidth=0)
        self.as_chances(axes)
        axes.set_ylim(-0.02, 1.02)
        axes.xaxis.set_major_locator(_whole_ticks())
        if len(curves) > 1:
            axes.legend(frameon=False, labelcolor=self.theme.text, fontsize=9)

    def bars(self, axes: Axes, series: Series) -> None:
        color, values = self.theme.lines[0], list(series.chances)
        chances = [float(chance) for chance in series.chances.values()]
        self.as_chances(axes)
        if series.kind == "cases":
            bars = axes.bar(values, chances, 0.6, color=color)
            axes.bar_label(bars, list(map(percent, chances)), color=self.theme.text, fontsize=9)
            axes.margins(y=0.12)
            return
        least = max(chances) / 2000
        seen = [value for value, chance in zip(values, chances, strict=True) if chance >= least]
        low, high = seen[0], seen[-1]
        width = (high - low) // _MOST_BARS + 1
        bins: dict[int, float] = {}
        for value, chance in zip(values, chances, strict=True):
            if low <= value <= high:
                bins[(value - low) // width] = bins.get((value - low) // width, 0) + chance
        middles = [low + place * width + (width - 1) / 2 for place in bins]
        axes.bar(middles, list(bins.values()), 0.8 * width, color=color)
        axes.set_xlim(low - 0.9 * width, high + 2 * width - 1.1)
        axes.xaxis.set_major_locator(_whole_ticks())
        if width > 1:
            axes.set_xlabel(f"{series.over} (each bar holds {width:,})")

    def heat(
        self, axes: Axes, cells: list[list[float]], chances: bool, gaps: Sequence[list[str]] = ()
    ) -> Any:
        """Draw a heat map, and return its mesh. `gaps` has the words for cells with no value."""
        shades = LinearSegmentedColormap.from_list("heat", self.theme.heat)
        colors = shades.with_extremes(bad=self.theme.gap)
        limits: dict[str, Any] = {"vmin": 0, "vmax": 1} if chances else {}
        if not chances and _is_widely_spread(value for row in cells for value in row):
            limits = {"norm": "log"}
        mesh = axes.pcolormesh(
            cells, cmap=colors, rasterized=len(cells) * len(cells[0]) > 400, **limits
        )
        if len(cells) <= MOST_THINGS and len(cells[0]) <= 1.5 * self.width:
            for y, row in enumerate(cells):
                for x, value in enumerate(row):
                    if not math.isnan(value):
                        bright = sum(mesh.to_rgba(np.array(value))[:3]) > 1.45
                        text = percent(value) if chances else number(value)
                        ink = "black" if bright else "white"
                        axes.text(
                            x + 0.5, y + 0.5, text, color=ink, size=8, ha="center", va="center"
                        )
                    elif gaps:
                        place: dict[str, Any] = {"ha": "center", "va": "center", "size": 8}
                        axes.text(x + 0.5, y + 0.5, gaps[y][x], color=self.theme.text, **place)
        return mesh


def _answer(chart: _Chart, answer: AnswerContents) -> None:
    series = answer.series
    curves = [each for each in series if each.kind == "curve"]
    others = [each for each in series if each.kind != "curve"]
    others = others if len(others) <= MOST_PANELS else others[-MOST_PANELS:]
    columns = 2 if len(others) > 1 and chart.width >= 6 else 1
    heights = [3.6] * bool(curves) + [2.3 if curves else 3.6] * math.ceil(len(others) / columns)
    chart.figure.set_size_inches(chart.width, sum(heights) + 0.9)
    chart.title(answer.facts[0])
    if not series:
        return
    grid = chart.figure.add_gridspec(len(heights), columns, height_ratios=heights)
    if curves:
        title = f"{curves[0].title} {curves[0].over}" if len(curves) == 1 else ""
        chart.curves(chart.panel(grid[0, :], title, curves[0].over), curves)
    for place, each in enumerate(others, columns * bool(curves)):
        title, x = each.title * (len(series) > 1), each.over * (each.kind == "spread")
        chart.bars(chart.panel(grid[place], title, x), each)


def _scene(chart: _Chart, title: str, tables: Tables, curves: list[Series]) -> None:
    heights = [0.9 + 0.24 * min(len(table), MOST_THINGS) for table in tables.values()]
    heights += [3.2] * bool(curves)
    chart.figure.set_size_inches(chart.width, sum(heights) + 0.9)
    chart.title(title)
    if not heights:
        return
    grid = chart.figure.add_gridspec(len(heights), height_ratios=[h - 0.6 for h in heights])
    for place, (kind, table) in enumerate(tables.items()):
        names = list(table)[:MOST_THINGS]
        more = f" (the first {MOST_THINGS} of {len(table)})" * (len(table) > MOST_THINGS)
        axes = chart.panel(grid[place], f"{kind.title()}s{more}")
        chart.heat(axes, [[float(p) for p in table[name].values()] for name in names], True)
        _label(axes.xaxis, list(table[names[0]]))
        _label(axes.yaxis, names, MOST_THINGS)
        axes.invert_yaxis()
    if curves:
        title = f"{curves[0].title} hit" if len(curves) == 1 else "Razed or down by hit"
        chart.curves(chart.panel(grid[-1], title, "hit"), curves)


def _sweep(chart: _Chart, sweep: SweepContents) -> None:
    shown = {point: math.nan if n is None else float(n) for point, n in sweep.values.items()}
    chart.title(sweep.headline)
    draw = _grid if sweep.axes[1:] else _named_bars if sweep.axes[0].named else _line
    draw(chart, sweep, shown)


def _line(chart: _Chart, sweep: SweepContents, shown: dict[Point, float]) -> None:
    axes = chart.panel(111, sweep.title, sweep.axes[0].name)
    if sweep.are_chances:
        curve = {x: n for (x,), n in shown.items() if not math.isnan(n)}
        chart.curves(axes, [Series("", "", curve, "curve")])
        return
    axes.plot(sweep.axes[0].values, list(shown.values()), "o-", color=chart.theme.lines[0], ms=4)
    if _is_widely_spread(shown.values()):
        axes.set_yscale("log")
        _plain_log_ticks(axes.yaxis)
    axes.grid(axis="y", color=chart.theme.grid)
    axes.xaxis.set_major_locator(_whole_ticks())


def _grid(chart: _Chart, sweep: SweepContents, shown: dict[Point, float]) -> None:
    chances, (first, second), texts = sweep.are_chances, sweep.axes, sweep.texts
    rows = min(len(first.values), MOST_THINGS)
    height = 2.6 + 0.36 * rows if first.named else max(5.5, 1.5 + 0.18 * rows)
    chart.figure.set_size_inches(chart.width, height)
    axes = chart.panel(111, sweep.title, second.name, first.name)
    across = second.values
    cells = [[shown[y, x] for x in across] for y in first.values]
    mesh = chart.heat(axes, cells, chances, [[texts[y, x] for x in across] for y in first.values])
    _label(axes.xaxis, across, MOST_THINGS if second.named else int(2.6 * chart.width) - 3)
    _label(axes.yaxis, first.values, MOST_THINGS if first.named else 21)
    if first.named:
        axes.invert_yaxis()
    if second.named and len(across) * max(len(str(x)) + 1 for x in across) > 9 * chart.width:
        for label in axes.get_xticklabels():
            label.set(rotation=40, ha="right", rotation_mode="anchor")
    key = chart.figure.colorbar(mesh, format=PercentFormatter(1) if chances else None)
    key.ax.tick_params(labelcolor=chart.theme.text, length=0, labelsize=9)
    key.ax.spines[:].set_visible(False)
    if key.ax.get_yscale() == "log":
        _plain_log_ticks(key.ax.yaxis)


def _named_bars(chart: _Chart, sweep: SweepContents, shown: dict[Point, float]) -> None:
    values, texts = list(shown.values()), list(sweep.texts.values())
    names = sweep.axes[0].values[:MOST_THINGS]
    more = f" (the first {MOST_THINGS} of {len(values)})" * (len(values) > MOST_THINGS)
    chart.figure.set_size_inches(chart.width, 1.8 + 0.3 * len(names))
    axes = chart.panel(111, sweep.title + more)
    lengths = np.nan_to_num(values[:MOST_THINGS])
    bars = axes.barh(np.arange(len(names)) + 0.5, lengths, 0.7, color=chart.theme.lines[0])
    axes.bar_label(bars, texts[:MOST_THINGS], color=chart.theme.text, fontsize=9, padding=3)
    _label(axes.yaxis, names, MOST_THINGS)
    axes.set_xticks([])
    axes.margins(x=0.15)
    axes.invert_yaxis()


def _is_widely_spread(values: Iterable[float]) -> bool:
    """Return whether the largest would hide the differences among the rest, on a linear scale."""
    known = [value for value in values if not math.isnan(value)]
    return bool(known) and 0 < _WIDE_SPREAD * min(known) < max(known)


def _plain_log_ticks(axis: Any) -> None:
    axis.set_major_locator(LogLocator(subs=(1, 3)))
    axis.set_major_formatter(lambda value, _: number(value))
    axis.set_minor_locator(NullLocator())


def _whole_ticks() -> MaxNLocator:
    return MaxNLocator(8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def _label(axis: Any, labels: Sequence[object], most: int = 21) -> None:
    places = range(0, len(labels), math.ceil(len(labels) / most))
    texts = [_short(str(labels[place]), 30) for place in places]
    axis.set_ticks([place + 0.5 for place in places], texts, parse_math=False)


def _short(text: str, most: int) -> str:
    return printable(text if len(text) <= most else text[: most - 1] + "…")
