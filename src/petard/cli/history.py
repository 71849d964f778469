"""Undo, redo and the log."""

from pathlib import Path

import click

from petard.cli.command_wording import CommandWording
from petard.cli.output import echo, echo_json, echo_lines, echo_result
from petard.cli.parameters import NumberOption, command, full_option, json_option, table_argument
from petard.table import Table


@command(table_argument(), json_option())
def undo(file: Path, as_json: bool) -> None:
    """Take back the last action. Repeat it to go back as far as you like.

    Example: game.petard
    """
    with Table(file) as table:
        echo_result(table.undo(), as_json)


@command(table_argument(), json_option())
def redo(file: Path, as_json: bool) -> None:
    """Put back what was undone, with the same dice.

    Example: game.petard
    """
    with Table(file) as table:
        echo_result(table.redo(), as_json)


@command(
    table_argument(),
    NumberOption("--last", 1, 10**9, default=20, help="Show this many entries (default: 20)."),
    click.Option(["--all", "everything"], is_flag=True, help="Show every entry."),
    click.Option(["--player"], is_flag=True, help="Show only what the players saw."),
    full_option(),
    json_option(),
)
def log(file: Path, last: int, everything: bool, player: bool, full: bool, as_json: bool) -> None:
    """Show what has happened so far.

    Example: game.petard --last 5
    """
    count = None if everything else last
    with Table(file) as table:
        news, entries = (table.news(count), []) if player else ([], table.log(count))
    entries = [entry.in_full() if full else entry for entry in entries]
    if as_json:
        entries = [entry.worded(CommandWording()) for entry in entries]
        echo_json({"entries": news or entries})
        return
    if entries and entries[0].number > 1:
        echo(f"({entries[0].number - 1} earlier entries are shown with --all.)", "quiet")
    for entry in entries:
        echo(entry.heading, "heading")
        if entry.status not in ("undone", "dropped"):
            echo_lines(entry.lines[1:])
    for seen in news:
        for line in seen.lines:
            echo(f"Round {seen.round}: {line}")
