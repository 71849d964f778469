"""`petard demo`, which plays a bundled scene in the terminal."""

import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from petard.cli.output import echo
from petard.cli.parameters import command, table_argument
from petard.demo import DEFAULT, FILES, Demo
from petard.table import Table

SEED = 1
"""Each script tells a story, so Petard's rolls must be the same every time."""


@command(
    table_argument(required=False),
    click.Option(
        ["--scene"],
        type=click.Choice(list(FILES)),
        default=DEFAULT,
        help=f"The scene to play (default: {DEFAULT}).",
    ),
    click.Option(["--pause"], is_flag=True, help="Wait for a key between steps."),
)
def demo(file: Path | None, scene: Demo, pause: bool) -> None:
    """Watch a bundled scene play out, one command at a time.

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
                # This quotes with ", which every shell reads. cmd does not read shlex's '.
                shown = subprocess.list2cmdline(["petard", *name, str(file or path.name), *rest])
                echo(f"$ {shown}", "owed")
                root.main([*name, str(path.absolute()), *rest], standalone_mode=False)
            elif not line and pause:
                click.pause("")
                echo(line)
            else:
                echo(line, "quiet")
