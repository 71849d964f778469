"""Making a table, and writing it out."""

from pathlib import Path

import click

from petard.cli.output import echo, echo_json, echo_result
from petard.cli.parameters import command, json_option, table_argument
from petard.table import Result, Table

_PATH = click.Path(path_type=Path, readable=False)


@command(
    table_argument(),
    click.Option(["--from", "source"], type=_PATH, help="A scene file. Without it, a blank table."),
    click.Option(["--seed"], type=int, metavar="N", help="Make all its rolls repeatable."),
    json_option(),
)
def new(file: Path, source: Path | None, seed: int | None, as_json: bool) -> None:
    """Make a table from a scene file. It never overwrites.

    Example: night.petard --from scene.toml
    """
    with Table.new(file, source, seed=seed) as table:
        echo_result(Result(table.log()[0], [], table.scene), as_json)


@command(
    table_argument(),
    click.Argument(["out"], type=_PATH),
    click.Option(["--force"], is_flag=True, help="Overwrite OUT."),
    json_option(),
)
def export(file: Path, out: Path, force: bool, as_json: bool) -> None:
    """Write the scene as .toml, or the log as .md.

    Example: game.petard log.md
    """
    from petard.table import exports

    with Table(file) as table:
        exports.export(table, out, overwrite=force)
    if as_json:
        echo_json({"written": [str(out)]})
    else:
        echo(f"Wrote {out}.")
