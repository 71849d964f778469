"""Quick entry on the command line."""

from pathlib import Path
from typing import IO, Any

import click

from petard.cli.command_wording import CommandWording
from petard.cli.output import echo_json, echo_result, echo_rows
from petard.cli.parameters import Command, json_option, parameters, table_argument
from petard.formats.file_types import check_text
from petard.narration import Tone
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import read
from petard.scene.actions import Enter
from petard.scene.document.roster import LONGEST_LINE, MOST_LINES
from petard.table import Table
from petard.views.readings import ReadLine, read_line

_LARGEST_FILE = 4 * MOST_LINES * LONGEST_LINE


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
    action = read(Enter, given | {"lines": [*([_text(source)] if source else []), *lines]})
    with Table(file) as table:
        if not previewing:
            return echo_result(table.do(action), as_json)
        scene = table.scene
    shown = [read_line(each, scene.rules, CommandWording()) for each in action.readings(scene)]
    if as_json:
        echo_json(shown)
    else:
        echo_rows("Would add", [_row(each) for each in shown if each.names or each.error])
    if any(each.error for each in shown):
        raise click.exceptions.Exit(2)
    return None


def _text(source: IO[bytes]) -> str:
    with at(Key("source")):
        data = source.read(_LARGEST_FILE + 1)
        check_text(data, "lines of text")
        if len(data) > _LARGEST_FILE:
            raise Refused(f"it is too long. Add at most {MOST_LINES} lines at a time.")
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
        click.Option(["--from", "source"], type=click.File("rb"), help="A file of lines, or -."),
        *(each for each in parameters(Enter) if isinstance(each, click.Option)),
        click.Option(["--preview", "previewing"], is_flag=True, help="Only show how they read."),
        json_option(),
    ],
    help=(Enter.__doc__ or "").replace("Example:", "Example: game.petard"),
)
