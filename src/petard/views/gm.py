"""The GM's view: every key of every thing, and what the rules make of them."""

from typing import Any

from msgspec import to_builtins

from petard.rules import collapse
from petard.scene.decisions import decisions
from petard.scene.document.entries import values_of
from petard.scene.scene import KINDS, Kind, Scene
from petard.scene.visibility import known_as

View = dict[str, Any]


def gm_view(scene: Scene) -> View:
    return {
        "title": scene.title,
        "round": scene.round,
        "map": to_builtins(scene.map),
        **{f"{kind}s": {n: view_of(scene, kind, n) for n in scene.things(kind)} for kind in KINDS},
        "decisions": to_builtins(decisions(scene)),
    }


def view_of(scene: Scene, kind: Kind, name: str) -> View:
    if kind == "attack":
        return values_of(scene.attacks[name])
    return {"structure": structure_view, "zone": zone_view, "creature": creature_view}[kind](
        scene, name
    )


def structure_view(scene: Scene, name: str) -> View:
    structure = scene.structures[name]
    view = values_of(structure) | {"stage": structure.stage}
    view |= structure.strength.derived_keys(scene.rules)
    if name in scene.lines:
        view["line"] = scene.lines[name]
    return view


def zone_view(scene: Scene, name: str) -> View:
    zone, rules = scene.zones[name], scene.rules.collapse
    degree = zone.collapse.degree
    view = values_of(zone) | {
        "degree": degree,
        "degree_name": collapse.timing(degree, rules).name if degree else None,
        "indoor": zone.kind == "indoor",
        "can_collapse": scene.can_collapse(name),
        "labor_needed": collapse.labor_goal(zone.collapse, rules),
    }
    if name in scene.outlines:
        view["outline"] = scene.outlines[name]
    return view


def creature_view(scene: Scene, name: str) -> View:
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
