"""Prints text and JSON, with color on a terminal and none in a pipe."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click
import msgspec

from petard.cli.command_wording import CommandWording
from petard.narration import Line, Tone
from petard.parsing.words import printable

if TYPE_CHECKING:
    from petard.table import Result

_STYLES: dict[Tone, dict[str, Any]] = {
    "heading": {"bold": True},
    "plain": {},
    "harm": {"fg": "yellow"},
    "grave": {"fg": "bright_red"},
    "good": {"fg": "green"},
    "quiet": {"dim": True},
    "secret": {"fg": "magenta", "italic": True},
    "owed": {"fg": "cyan"},
}
# JSON allows these control characters unescaped, but a terminal acts on them.
_JSON_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F))}


def echo(text: str, tone: Tone = "plain") -> None:
    """Print a line in a tone's color, with any control characters escaped."""
    _write([(printable(text), tone)])


def _write(lines: Iterable[tuple[str, Tone]]) -> None:
    color = False if os.environ.get("NO_COLOR") else None
    click.echo("\n".join(click.style(text, **_STYLES[tone]) for text, tone in lines), color=color)


def echo_lines(lines: Iterable[Line], indent: bool = True) -> None:
    """Print lines of narration, worded for the command line."""
    wording = CommandWording()
    for line in lines:
        text = str(line.worded(wording))
        echo(text if indent else text.lstrip(), line.tone)


def echo_json(value: object) -> None:
    """Print a value as indented JSON."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
    click.echo(text.translate(_JSON_ESCAPES))


def echo_result(result: "Result", as_json: bool) -> None:
    """Print an action's narration, or its whole entry as JSON."""
    if as_json:
        entry = result.entry.worded(CommandWording())
        echo_json({**msgspec.structs.asdict(entry), "decisions": result.decisions})
    else:
        echo_lines(result.lines)


def echo_rows(title: str, rows: Sequence[tuple[Sequence[str], Tone]]) -> None:
    """Print a heading, and then the rows with their columns lined up."""
    if not rows:
        return
    echo(title, "heading")
    table = [[printable(cell) for cell in cells] for cells, _ in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = []
    for cells, (_, tone) in zip(table, rows, strict=True):
        padded = [cell.ljust(width) for cell, width in zip(cells, widths, strict=True) if width]
        lines.append((f"  {'  '.join(padded)}".rstrip(), tone))
    _write(lines)
