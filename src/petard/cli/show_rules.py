"""`petard rules`, which lists the rules' settings and tables."""

from pathlib import Path

from petard.cli.output import echo, echo_json
from petard.cli.parameters import command, json_option, table_argument
from petard.narration import Tone
from petard.narration.edits import shown
from petard.parsing.words import listed
from petard.scene.rules import RULES
from petard.scene.scene import Scene
from petard.scene.settings import settings
from petard.table import Table
from petard.table.sources import load

_SOURCES = {
    "ours": "ours: Petard's ruling or stand-in, not the game's",
    "game": "from the game",
    "page": "from the game's rule page",
    "scene": "changed in this scene",
}
_TONES: dict[str, Tone] = {"ours": "harm", "scene": "owed"}


@command(table_argument(required=False), json_option())
def rules(file: Path | None, as_json: bool) -> None:
    """Show the rules' settings and tables, and which numbers are Petard's own.

    FILE is a table or a scene file. To change a setting, put it under [rules.NAME] in the scene
    file, or run: petard set FILE rules KEY=VALUE

    Example: game.petard
    """
    found = settings(load_scene(file).rules if file else RULES)
    if as_json:
        echo_json(found)
        return
    for key, setting in found.items():
        has_rows = isinstance(setting.value, dict | list)
        echo(key if has_rows else f"{key} = {shown(setting.value)}", "heading")
        echo(
            f"  {setting.description}. [{_SOURCES[setting.source]}]",
            _TONES.get(setting.source, "quiet"),
        )
        if setting.changed:
            echo(f"  [but {_SOURCES['scene']}: {listed(setting.changed)}]", "owed")
        for name, row in _rows(setting.value):
            echo(f"    {name}{shown(row)}")


def load_scene(path: Path) -> Scene:
    """Return the scene in a scene file or a table."""
    if path.suffix.lower() == ".toml":
        return load(path).scene
    with Table(path) as table:
        return table.scene


def _rows(value: object) -> list[tuple[str, object]]:
    if isinstance(value, dict):
        return [(f"{key}: ", row) for key, row in value.items()]
    return [("", row) for row in value] if isinstance(value, list) else []
