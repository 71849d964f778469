"""Playing a bundled scene in the terminal."""

import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from petard.cli.output import echo
from petard.cli.parameters import command, table_argument
from petard.demo import FILES, Demo
from petard.table import Table

SEED = 1
"""The scripts tell a story, so the dice that they do not type must fall the same way each time."""


@command(
    table_argument(required=False),
    click.Option(
        ["--scene"], type=click.Choice(list(FILES)), default="siege", help="Which to play."
    ),
    click.Option(["--pause"], is_flag=True, help="Wait for a key between steps."),
)
def demo(file: Path | None, scene: Demo, pause: bool) -> None:
    """Play a bundled scene, one real command at a time.

    Give a FILE to keep the table, so that you can undo it and play on.

    Example: tower.petard --scene tower
    """
    root = click.get_current_context().find_root().command
    with TemporaryDirectory() as folder:
        path = file or Path(folder, f"{scene}.petard")
        Table.new(path, FILES[scene], seed=SEED).close()
        script = FILES[scene].with_suffix(".txt").read_text(encoding="utf-8")
        for line in script.splitlines():
            if line.startswith("$"):
                _, *words = shlex.split(line)
                # The table's name comes straight after the command, which may be two words.
                end = 2 if words[0] == "odds" else 1
                name, rest = words[:end], words[end:]
                echo(f"$ {shlex.join(['petard', *name, str(file or path.name), *rest])}", "owed")
                root.main([*name, str(path.absolute()), *rest], standalone_mode=False)
            elif not line and pause:
                click.pause("")
                echo(line)
            else:
                echo(line, "quiet")
