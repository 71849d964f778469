"""Answers as lines of text with bars, and as CSV."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, Literal

from msgspec.structs import replace

from petard.odds.certainty import Certainty, Number
from petard.odds.report.contents import STAND_IN, Reportable, Series, SweepContents, Tables
from petard.odds.report.numerals import fraction, percent, plain, stated
from petard.parsing.words import printable

Line = tuple[str, Literal["heading", "plain", "quiet"]]

MOST_BARS = 40
MOST_END_BARS = 12
MOST_SCENE_CURVES = 3

_WIDTH = 36
_EIGHTHS = " ▏▎▍▌▋▊▉"
_NEARLY_ZERO = 0.00005
_NEARLY_ONE = 1 - _NEARLY_ZERO


def report(answer: Reportable) -> str:
    """Return an answer as the terminal shows it."""
    return "\n".join(text for text, _ in lines(answer))


def lines(answer: Reportable) -> Iterator[Line]:
    """Yield the report's lines, each with its tone."""
    contents = answer.contents()
    if isinstance(contents, SweepContents):
        yield from _sweep(contents)
        yield "", "plain"
        yield printable(contents.headline), "heading"
        if answer.stand_in:
            yield STAND_IN, "quiet"
    else:
        yield from ((fact, "plain") for fact in contents.facts)
        series = contents.series
        most = MOST_BARS if len(series) == 1 else MOST_END_BARS
        if contents.tables is not None:
            yield from _tables(contents.tables, answer.certainty)
            series = _merge_alike(series)
            series, most = series if len(series) <= MOST_SCENE_CURVES else [], MOST_BARS
        for each in series:
            yield "", "plain"
            yield from _series(each, most)
    yield "", "plain"
    yield str(answer.certainty), "quiet"


def as_csv(answer: Reportable) -> str:
    """Return an answer's main table as CSV, with how sure each row is."""
    sure = {"method": answer.certainty.method, "margin": answer.certainty.margin}
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for place, row in enumerate(answer.rows()):
        row = row if "method" in row else row | sure
        if not place:
            writer.writerow(map(_cell, row))
        writer.writerow(map(_cell, row.values()))
    return out.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        # A spreadsheet would run a name that starts like a formula.
        return "'" * value.startswith(("=", "+", "-", "@")) + printable(value)
    return plain(value)


def _merge_alike(curves: list[Series]) -> list[Series]:
    """Return the curves, with one for all the things that fare alike, such as a crew."""
    groups: dict[tuple[Number, ...], list[Series]] = {}
    for curve in curves:
        groups.setdefault(tuple(curve.chances.values()), []).append(curve)
    return [
        replace(first, over=f"{first.over} (the same for {len(rest):,} more)") if rest else first
        for first, *rest in groups.values()
    ]


def _series(series: Series, most: int) -> Iterator[Line]:
    chances = series.chances
    if series.kind == "curve":
        yield f"{series.title} {series.over}", "heading"
        yield from _columns(
            [[str(n), fraction(p), percent(p), _bar(p)] for n, p in _steps(series)], ">>><"
        )
    elif series.kind == "cases":
        yield series.title, "heading"
        yield from _columns(
            [[key, fraction(p), percent(p), _bar(p)] for key, p in chances.items()], "<>><"
        )
    elif sure := [value for value, chance in chances.items() if float(chance) > _NEARLY_ONE]:
        yield f"{series.title}: {series.over} {sure[0]} ({percent(chances[sure[0]])})", "heading"
    else:
        bins = _bins(series, most)
        tallest = max(chance for _, chance in bins)
        above = list(accumulate(float(chance) for _, chance in reversed(bins)))
        or_more = [1.0, *(min(chance, _NEARLY_ONE) for chance in reversed(above[:-1]))]
        rows = [
            [label, fraction(chance), percent(chance), percent(more), _bar(chance / tallest)]
            for (label, chance), more in zip(bins, or_more, strict=True)
        ]
        yield series.title, "heading"
        yield from _columns(
            [[series.over, "", "chance", "or more", ""], *rows], ">>>><", has_header=True
        )


def _steps(curve: Series) -> list[tuple[int, Number]]:
    """Return a curve's points. A long one loses its flat ends, and is shown in even steps."""
    points = list(curve.chances.items())
    if len(points) <= MOST_BARS // 2:
        return points
    top = float(points[-1][1])
    first = next((n for n, (_, chance) in enumerate(points) if float(chance) > _NEARLY_ZERO), 0)
    last = next(n for n, (_, chance) in enumerate(points) if float(chance) >= top - _NEARLY_ZERO)
    rising = points[max(0, min(first - 1, last)) : last + 1]
    shown = rising[:: math.ceil(len(rising) / (MOST_BARS // 2))]
    return shown if shown[-1] == points[-1] else [*shown, points[-1]]


def _bins(spread: Series, most: int) -> list[tuple[str, Number]]:
    """Return at most `most` labelled bars. Very unlikely tails join the bars at the ends."""
    values, chances = list(spread.chances), list(spread.chances.values())
    if len(values) <= most:
        return list(zip(map(str, values), chances, strict=True))
    under = list(accumulate(map(float, chances)))
    first = next(n for n, chance in enumerate(under) if chance > _NEARLY_ZERO)
    last = next(n for n, chance in enumerate(under) if chance >= under[-1] - _NEARLY_ZERO)
    low, reach = values[first], values[last] - values[first]
    width = 1 if last - first < most else reach // most + 1
    bins: dict[int, list[int]] = {}
    for place, value in enumerate(values):
        bins.setdefault(min(max(value - low, 0), reach) // width, []).append(place)
    return [
        (
            " to ".join(dict.fromkeys(str(values[n]) for n in (places[0], places[-1]))),
            sum(float(chances[n]) for n in places),
        )
        for places in bins.values()
    ]


def _bar(share: Number) -> str:
    whole, eighths = divmod(round(8 * _WIDTH * min(1.0, max(0.0, float(share)))), 8)
    return "█" * whole + _EIGHTHS[eighths]


def _columns(
    rows: Sequence[Sequence[str]], alignments: str, has_header: bool = False
) -> Iterator[Line]:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for place, row in enumerate(rows):
        laid = zip(row, alignments, widths, strict=True)
        cells = (f"{cell:{side}{width}}" for cell, side, width in laid if width)
        yield f"  {'  '.join(cells)}".rstrip(), "quiet" if has_header and not place else "plain"


def _tables(tables: Tables, certainty: Certainty) -> Iterator[Line]:
    def cell(chance: Number) -> str:
        low, high = certainty.interval(chance)
        unsure = certainty.trials and 0 < chance < 1
        return stated(chance) + (f" ±{50 * (high - low):.1f}" if unsure else "")

    for kind, table in tables.items():
        outcomes = list(next(iter(table.values())))
        rows = [[name, *map(cell, chances.values())] for name, chances in table.items()]
        yield "", "plain"
        yield f"{kind.title()}s", "heading"
        yield from _columns([["", *outcomes], *rows], "<" + ">" * len(outcomes), has_header=True)


def _sweep(sweep: SweepContents) -> Iterator[Line]:
    down, *across = sweep.axes
    side = "<" if down.named else ">"
    yield printable(sweep.title), "heading"
    if across:
        (cells,) = sweep.cells.values()
        head = [f"{down.name} \\ {across[0].name}", *map(str, across[0].values)]
        rows = [[str(y), *(cells[y, x] for x in across[0].values)] for y in down.values]
        yield from _columns([head, *rows], side + ">" * (len(head) - 1), has_header=True)
        return
    lengths = {point: abs(float(value or 0)) for point, value in sweep.values.items()}
    longest = 1.0 if sweep.are_chances else max(lengths.values()) or 1.0
    rows = [
        [str(point[0]), *(cells[point] for cells in sweep.cells.values()), _bar(length / longest)]
        for point, length in lengths.items()
    ]
    head = [down.name, *(name.replace("_", " ") for name in sweep.cells), ""]
    yield from _columns([head, *rows], side + ">" * (len(head) - 2) + "<", has_header=True)
