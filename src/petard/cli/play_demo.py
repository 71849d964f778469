"""Playing the bundled siege in the terminal."""

import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from petard.cli.output import echo
from petard.cli.parameters import command, table_argument
from petard.demo import SCRIPT, SIEGE
from petard.table import Table


@command(
    table_argument(required=False),
    click.Option(["--pause"], is_flag=True, help="Wait for a key between steps."),
)
def demo(file: Path | None, pause: bool) -> None:
    """Play the bundled siege, one real command at a time.

    Give a FILE to keep the table, so that you can undo it and play on.

    Example: siege.petard
    """
    root = click.get_current_context().find_root().command
    with TemporaryDirectory() as folder:
        path = file or Path(folder, "siege.petard")
        Table.new(path, SIEGE).close()
        for line in SCRIPT.read_text(encoding="utf-8").splitlines():
            if line.startswith("$"):
                _, name, *words = shlex.split(line)
                echo(f"$ {shlex.join(['petard', name, str(file or path.name), *words])}", "owed")
                root.main([name, str(path.absolute()), *words], standalone_mode=False)
            elif not line and pause:
                click.pause("")
                echo(line)
            else:
                echo(line, "quiet")
