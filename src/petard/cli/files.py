"""The commands that make, copy and export a table, and set its picture."""

from pathlib import Path
from typing import Any

import click

from petard.cli.command_wording import CommandWording
from petard.cli.output import echo, echo_json, echo_result
from petard.cli.parameters import (
    PATH,
    command,
    json_option,
    parameters,
    picture_option,
    table_argument,
    typed_values,
)
from petard.formats.options import MapOptions
from petard.games import GAMES
from petard.parsing.refusals import Refused
from petard.parsing.values import read
from petard.parsing.words import listed
from petard.scene.actions.map_setup import PictureOptions
from petard.table import Result, Table, sources
from petard.table.storage import check_free


@command(
    table_argument(),
    click.Option(
        ["--from", "source"], type=PATH, help="A scene file or a map (default: a blank table)."
    ),
    click.Option(
        ["--game"],
        metavar="GAME",
        help=f"The game's preset: {', '.join(GAMES)}, or your own .toml file.",
    ),
    picture_option(),
    *parameters(MapOptions),
    click.Option(
        ["--seed"], type=int, metavar="N", help="Make all of the table's rolls repeatable."
    ),
    json_option(),
)
def new(
    file: Path,
    source: Path | None,
    game: str | None,
    picture: Path | None,
    seed: int | None,
    as_json: bool,
    **values: Any,
) -> None:
    """Make a table from a scene file or a battle map. It never overwrites.

    A map is a Universal VTT file, a Foundry scene, a One Page Dungeon, or a picture with --grid.
    It may be inside a Foundry pack, an adventure or a zip: choose among several with --scene.

    Example: night.petard --from scene.toml
    """
    options = read(MapOptions, typed_values(MapOptions, values))
    if not source and (picture or options != MapOptions()):
        raise Refused("those options are for a map. Name it with --from.")
    check_free(file)
    loaded = source and sources.load(source, options, picture, seed, game)
    with Table.new(file, loaded, seed=seed, game=None if loaded else game) as table:
        echo_result(Result(table.log()[0], [], loaded.scene if loaded else table.scene), as_json)


@command(
    table_argument(),
    click.Argument(["to"], type=PATH),
    click.Option(
        ["--as-it-began"], is_flag=True, help="Copy the table as it was before any action."
    ),
    json_option(),
)
def copy(file: Path, to: Path, as_it_began: bool, as_json: bool) -> None:
    """Copy a table, as it is now or as it began. It never overwrites.

    Example: game.petard again.petard --as-it-began
    """
    with Table(file) as table:
        table.copy(to, as_it_began=as_it_began).close()
    return echo_json({"written": [str(to)]}) if as_json else echo(f"Wrote {to}.")


@command(
    table_argument(),
    click.Argument(["image"], type=PATH, required=False),
    *parameters(PictureOptions),
    json_option(),
)
def picture(file: Path, image: Path | None, as_json: bool, **values: Any) -> None:
    """Add or replace the map's picture, or line it up with the walls.

    The walls do not move. If they already match the picture and only the squares are wrong,
    use the grid command.

    Example: game.petard night.webp --pixels 140 --offset 70,70
    """
    with Table(file) as table:
        echo_result(table.set_picture(image, **typed_values(PictureOptions, values)), as_json)


@command(
    table_argument(),
    click.Argument(["out"], type=PATH),
    click.Option(["--gm"], is_flag=True, help="For a .png: show and name everything."),
    click.Option(["--player"], is_flag=True, help="For a .md: the players' log."),
    click.Option(["--no-fog"], is_flag=True, help="For the players' .png: show dark zones too."),
    click.Option(
        ["--storey"], type=int, metavar="N", help="For a map: one storey; 0 is the ground."
    ),
    click.Option(["--force", "overwrite"], is_flag=True, help="Overwrite OUT."),
    json_option(),
)
def export(
    file: Path,
    out: Path,
    gm: bool,
    player: bool,
    no_fog: bool,
    storey: int | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Write the scene (.toml), the log (.md) or the map (.dd2vtt, Foundry .json, .png).

    A .png is the players' version unless you give --gm. A .md is the GM's unless you give --player.

    Example: game.petard log.md
    """
    from petard.table import exports

    with Table(file) as table:
        paths, notes = exports.export(
            table, out, overwrite=overwrite, gm=gm, fog=not no_fog, player=player, storey=storey
        )
    worded = [CommandWording().text(note) for note in notes]
    if as_json:
        return echo_json({"written": list(map(str, paths)), "notes": worded})
    echo(f"Wrote {listed(paths)}.")
    for note in worded:
        echo(note, "quiet")
    return None
