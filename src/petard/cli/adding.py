"""The part of `petard add` that takes a map or another table, instead of a scene file."""

from pathlib import Path
from typing import Any

import click

from petard.cli.parameters import parameters, picture_option, typed_values
from petard.formats.options import MapOptions
from petard.parsing.refusals import Refused, at
from petard.scene.actions.map_setup import Placement
from petard.table import Result, Table, sources
from petard.table.storage import holds_table


def map_options() -> list[click.Parameter]:
    """Return the options that say how a map is read, and where it goes."""
    others = [each for each in parameters(MapOptions) if each.name != "collapse"]
    return [*parameters(Placement), picture_option(), *others]


def add_map_or_party(table: Table, values: dict[str, Any]) -> Result | None:
    """Add a map or a table's party, and return the result. Return None for a scene file."""
    path, picture = Path(values["scene"]), values["picture"]
    options = typed_values(Placement, values) | typed_values(MapOptions, values)
    if holds_table(path):
        with Table(path) as other, at(path):
            if options or picture:
                raise Refused("those options are for a map, and this is a table. Leave them out.")
            return table.bring_party(other)
    if path.is_file() and sources.is_map(path.name, data := sources.read_file(path)):
        return table.add_map(data, picture=picture, name=str(path), **options)
    if (options or picture) and path.exists():
        with at(path):
            raise Refused("those options are for a map. In a scene file, give each thing a storey.")
    return None
