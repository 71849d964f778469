"""`petard enter`, which adds creatures from a line of text each."""

from pathlib import Path
from typing import IO, Any

import click

from petard.cli.command_wording import CommandWording
from petard.cli.output import echo_json, echo_result, echo_rows
from petard.cli.parameters import Command, action_help, json_option, parameters, table_argument
from petard.formats.file_types import what_is
from petard.narration import Tone
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import read
from petard.scene.actions import Enter
from petard.scene.actions.quick_entry import NO_ONE
from petard.table import Table
from petard.views.quick_entry_lines import ReadLine, read_line

_LARGEST_FILE = 1_000_000


def _run(
    file: Path,
    lines: tuple[str, ...],
    source: IO[bytes] | None,
    previewing: bool,
    as_json: bool,
    **values: Any,
) -> None:
    if not (lines or source):
        raise Refused('give lines such as "Ilse 34 hp", or a file of them with --from.')
    given = {key: value for key, value in values.items() if value}
    action = read(Enter, given | {"lines": [*([_read_text(source)] if source else []), *lines]})
    with Table(file) as table:
        if not previewing:
            return echo_result(table.do(action), as_json)
        scene = table.scene
    shown = [read_line(each, scene.rules, CommandWording()) for each in action.previews(scene)]
    if not any(each.names or each.error for each in shown):
        raise Refused(NO_ONE)
    if as_json:
        echo_json(shown)
    else:
        echo_rows("Would add", [_row(each) for each in shown if each.names or each.error])
    if any(each.error for each in shown):
        raise click.exceptions.Exit(2)
    return None


def _read_text(source: IO[bytes]) -> str:
    with at(Key("source")):
        data = source.read(_LARGEST_FILE + 1)
        if found := what_is(data):
            raise Refused(f"it is {found[0]}. Save the lines as plain text or CSV.")
        if len(data) > _LARGEST_FILE:
            raise Refused("it is over 1 MB, which is too long for a list of creatures.")
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise Refused("this is not UTF-8 text. Save it again as UTF-8.") from None


def _row(line: ReadLine) -> tuple[list[str], Tone]:
    if line.error:
        return [f"line {line.number}", "", line.error], "harm"
    return [line.who, "party" if line.party else "other", line.figures], "plain"


enter = Command(
    "enter",
    callback=_run,
    params=[
        table_argument(),
        click.Argument(["lines"], nargs=-1),
        click.Option(
            ["--from", "source"], type=click.File("rb"), help="Read a file, or - for stdin."
        ),
        *(each for each in parameters(Enter) if isinstance(each, click.Option)),
        click.Option(["--preview", "previewing"], is_flag=True, help="Show them, but add no one."),
        json_option(),
    ],
    help=action_help(Enter),
)
