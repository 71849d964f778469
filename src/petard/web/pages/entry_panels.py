"""The quick entry dialog, and its preview of each line."""

from collections.abc import Mapping
from typing import Any

from petard.parsing.values import read
from petard.scene.actions import Enter
from petard.scene.preset_lookup import creature_names
from petard.scene.scene import Scene
from petard.views.quick_entry_lines import read_line
from petard.web.server.catalog import OpenTable
from petard.web.templating import macros
from petard.web.wording import PAGE

_EXAMPLES = {
    "threshold": ("Wren nerve 3 heart 6", "4 cultists threshold 1"),
    "con": ("Tam con 5 wgt 7 chainmail", "6 guards gambeson"),
    "hp": ("Ilse 34 hp", "3 marines 20 hp 5 LSR"),
}
"""Example lines for the empty box, by a key that the game's default creature has."""


def box(opened: OpenTable, _: Mapping[str, Any]) -> str:
    """Return the dialog. On a table with no party, named creatures join it by default."""
    scene = opened.table.scene
    has_party = any(each.hero for each in scene.creatures.values())
    return str(macros("entry").box(_examples(scene), "none" if has_party else "named"))


def readings(opened: OpenTable, given: Mapping[str, Any]) -> str:
    """Return a row for each line, with any fault marked."""
    scene = opened.table.scene
    action = read(Enter, {key: given.get(key) for key in ("lines", "party")})
    lines = [
        (read_line(each, scene.rules, PAGE), each.creatures) for each in action.previews(scene)
    ]
    sized = [(line, max((each.size for each in new.values()), default=0)) for line, new in lines]
    return str(macros("entry").readings(sized))


def _examples(scene: Scene) -> tuple[str, ...]:
    if "goblin" in creature_names(scene):
        return "Ilse 34 hp AC 16", "Bran 20/28 hp", "6 goblins"
    return next(
        (_EXAMPLES[k] for k in scene.preset.new_creature if k in _EXAMPLES), _EXAMPLES["hp"]
    )
