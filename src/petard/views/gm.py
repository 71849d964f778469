"""The GM's view as data: every key of every thing, and the values that follow from them."""

from typing import TypedDict

from msgspec import to_builtins

from petard.rules import collapse
from petard.scene.decisions import decisions
from petard.scene.document.entries import values_of
from petard.scene.document.presets import source_of
from petard.scene.kinds.base import Entry
from petard.scene.relations import Relations
from petard.scene.scene import Kind, Scene
from petard.scene.storeys import map_of, storeys_of
from petard.scene.visibility import known_as
from petard.views.bearing import bearing_of


class GmView(TypedDict):
    """Each thing has the scene file's keys for its kind, and some that follow from them."""

    title: str
    game: str | None
    round: int
    map: Entry | None
    storeys: dict[str, Entry]
    attacks: dict[str, Entry]
    structures: dict[str, Entry]
    zones: dict[str, Entry]
    creatures: dict[str, Entry]
    decisions: list[Entry]


def gm_view(scene: Scene) -> GmView:
    """Return what `show --json` prints."""
    relations = Relations(scene)

    def each(kind: Kind) -> dict[str, Entry]:
        return {name: all_keys(scene, kind, name, relations) for name in scene.things(kind)}

    return GmView(
        title=scene.title,
        game=scene.game,
        round=scene.round,
        map=to_builtins(scene.map),
        storeys={str(n): to_builtins(map_of(scene, n)) for n in storeys_of(scene) if n},
        attacks=each("attack"),
        structures=each("structure"),
        zones=each("zone"),
        creatures=each("creature"),
        decisions=to_builtins(decisions(scene)),
    )


def all_keys(scene: Scene, kind: Kind, name: str, relations: Relations | None = None) -> Entry:
    """Return one thing's keys, with their values."""
    if kind == "attack":
        return values_of(scene.attacks[name]) | {"source": source_of(scene, name)}
    relations = relations or Relations(scene)
    if kind == "zone":
        return _zone(scene, name, relations)
    view = (_structure if kind == "structure" else _creature)(scene, name)
    if name in relations.riders:
        view["riders"] = relations.riders[name]
    return view


def _structure(scene: Scene, name: str) -> Entry:
    structure = scene.structures[name]
    view = values_of(structure) | {"stage": structure.stage}
    view |= structure.strength.derived_keys(scene.rules)
    if name in scene.lines:
        view["line"] = scene.lines[name]
    return view


def _zone(scene: Scene, name: str, relations: Relations) -> Entry:
    zone, rules = scene.zones[name], scene.rules.collapse
    degree, bearing = zone.collapse.degree, bearing_of(scene, name, relations)
    view = values_of(zone) | {
        "degree": degree,
        "degree_name": collapse.degree_name(degree, rules) or None,
        "indoor": zone.kind == "indoor",
        "can_collapse": scene.can_collapse(name),
        "labor_needed": collapse.labor_goal(zone.collapse, rules),
        "held_up_by": list(bearing.held_up_by),
        "support_left": bearing.support_left,
        "bears": list(bearing.bears),
    }
    if name in scene.outlines:
        view["outline"] = scene.outlines[name]
    return view


def _creature(scene: Scene, name: str) -> Entry:
    creature = scene.creatures[name]
    view = values_of(creature)
    view |= {
        "layers": view["armor"],
        "armor": [layer.left for layer in creature.armor],
        "conditions": creature.conditions,
        "state": creature.state,
        "known_as": known_as(scene, name),
        "dex_score": creature.dex_score(scene.rules.collapse),
        "str_score": creature.str_score(scene.rules.collapse),
    }
    return view | creature.body.derived_keys(scene.rules)
