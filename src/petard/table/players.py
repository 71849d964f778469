"""The players' view. Each type here is an allow-list: what is not named cannot leak."""

from collections import defaultdict
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from petard.geometry.area import Line, Outline
from petard.rules import ruin, stress
from petard.scene.materials import Look, looks
from petard.scene.scene import Scene
from petard.scene.things import Creature, HitPoints, Structure, StructureKind
from petard.table.seen_map import in_sight, place, runs
from petard.table.views import creature_view

Floor = Literal["stone", "timber", "ground", "rock"]
Health = Literal["unhurt", "hurt", "badly hurt", "down"]


class SeenStructure(Struct, frozen=True, omit_defaults=True):
    kind: StructureKind
    stage: ruin.Stage
    burning: bool
    open: bool
    line: Line | None = None
    look: Look | None = None


class SeenZone(Struct, frozen=True, omit_defaults=True):
    indoor: bool
    shaking: bool
    failed: bool
    outline: Outline | None = None
    floor: Floor | None = None


class SeenCreature(Struct, frozen=True, omit_defaults=True):
    """Words for anyone, and the numbers from `armor` on for the party alone."""

    party: bool
    health: Health
    conditions: list[str]
    zone: str | None
    at: tuple[float, float] | None
    size: float
    armor: list[int] | None = None
    layers: list[str] | None = None
    armor_range: list[int] | None = None
    fatigue: int | None = None
    exhaustion: int | None = None
    hp: int | None = None
    max_hp: int | None = None
    potentials: dict[str, int] | None = None
    stress: dict[str, int] | None = None
    spent: dict[str, int] | None = None
    marks: int | None = None
    threshold: int | None = None
    countdown: dict[str, int] | None = None
    scars_owed: int | None = None
    scars: list[dict[str, str]] | None = None
    damage: int | None = None
    factor: int | None = None
    injuries: dict[str, int] | None = None


class SeenMap(Struct, frozen=True):
    width: float
    height: float
    grid: float
    walls: dict[Look, list[Line]]
    """The plain, undamaged wall in sight. All the rest is among the structures."""


class PlayersView(Struct, frozen=True):
    title: str
    round: int
    structures: dict[str, SeenStructure]
    zones: dict[str, SeenZone]
    creatures: dict[str, SeenCreature]
    map: SeenMap | None


_OPEN_FLOORS: dict[str, Floor] = {"outdoor": "ground", "solid": "rock"}
_NUMBERS = SeenCreature.__struct_fields__[SeenCreature.__struct_fields__.index("armor") :]


def players_view(scene: Scene) -> PlayersView:
    named = [name for name in scene.structures if name not in scene.lines]
    structures = {name: seen for name in named if (seen := seen_structure(scene, name))}
    on_map, walls = _seen_on_map(scene)
    # Sorted by name, because the GM's own order could hint at what is missing.
    return PlayersView(
        scene.title,
        scene.round,
        dict(sorted((structures | on_map).items())),
        {name: zone for name in sorted(scene.zones) if (zone := seen_zone(scene, name))},
        {name: one for name in sorted(scene.creatures) if (one := seen_creature(scene, name))},
        SeenMap(*scene.map.size, scene.map.grid, walls) if scene.map else None,
    )


def _seen_on_map(scene: Scene) -> tuple[dict[str, SeenStructure], dict[Look, list[Line]]]:
    """Whatever is more than plain wall, named for its place, and then the plain wall."""
    lit = {name for name, zone in scene.zones.items() if zone.revealed}
    look_of, things = looks(scene), {}
    built: dict[Look, list[Line]] = defaultdict(list)
    marked: dict[SeenStructure, list[Line]] = defaultdict(list)
    for name, line in scene.lines.items():
        structure = scene.structures[name]
        if not _borders(scene, structure, lit):
            continue
        look = look_of(name)
        if structure.kind != "wall" and not structure.secret:
            seen = SeenStructure(
                structure.kind, structure.stage, structure.burning, structure.open, line, look
            )
            things[place(structure.kind, line)] = seen
            continue
        lines = in_sight(scene, name, lit)
        built[look] += lines
        if structure.stage != "undamaged" or structure.burning:
            marked[SeenStructure("wall", structure.stage, structure.burning, False, look=look)] += (
                lines
            )
    gaps: dict[Look | None, list[Line]] = defaultdict(list)
    for seen, lines in marked.items():
        gaps[seen.look] += lines
        # Each breached section has a hole of its own. Other damage shows no joints.
        joined = lines if seen.stage in ("breached", "compromised") else runs(tuple(lines)).whole
        things |= {place("wall", line): replace(seen, line=line) for line in joined}
    return things, {look: runs(tuple(built[look])).without(gaps[look]) for look in sorted(built)}


def _borders(scene: Scene, structure: Structure, lit: set[str]) -> bool:
    return not lit.isdisjoint(structure.zones) if structure.zones else not scene.outlines


def seen_structure(scene: Scene, name: str) -> SeenStructure | None:
    """On a map a secret door passes for wall. Off one, its very name would give it away."""
    structure = scene.structures.get(name)
    if structure is None or (structure.secret and name not in scene.lines):
        return None
    bordered = structure.zones or (scene.outlines and name in scene.lines)
    if bordered and not any(scene.zones[zone].revealed for zone in structure.zones):
        return None
    if structure.secret:
        return SeenStructure("wall", structure.stage, structure.burning, False)
    return SeenStructure(structure.kind, structure.stage, structure.burning, structure.open)


def seen_zone(scene: Scene, name: str) -> SeenZone | None:
    zone = scene.zones.get(name)
    if zone is None or not zone.revealed:
        return None
    shaking = scene.takes_points(name) and zone.fabric.shakes(scene.round)
    if name not in scene.outlines:
        return SeenZone(zone.kind == "indoor", shaking, zone.fabric.failed)
    floor: Floor = "timber" if zone.fabric.supports == "wood" else "stone"
    floor = {"indoor": floor, **_OPEN_FLOORS}[zone.kind]
    return SeenZone(zone.kind == "indoor", shaking, zone.fabric.failed, scene.outlines[name], floor)


def seen_creature(scene: Scene, name: str) -> SeenCreature | None:
    creature = scene.creatures.get(name)
    if creature is None or creature.hidden:
        return None
    # On a map, whoever is in no zone is waiting in the wings.
    in_the_dark = not scene.zones[creature.zone].revealed if creature.zone else bool(scene.outlines)
    if in_the_dark and not creature.hero:
        return None
    known = creature_view(scene, name) if creature.hero else {}
    numbers: dict[str, Any] = {key: known.get(key) for key in _NUMBERS}
    zone = None if in_the_dark else creature.zone
    return SeenCreature(
        creature.hero,
        health(creature),
        creature.conditions,
        zone,
        creature.at,
        creature.size,
        **numbers,
    )


def health(creature: Creature) -> Health:
    if creature.state != "standing":
        return "down"
    match creature.body:
        case HitPoints() as body:
            hurt, badly = body.hp < body.max_hp, 2 * body.hp <= body.max_hp
        case stress.Character() as body:
            hurt, badly = bool(body.marks or body.stress), 2 * body.marks >= body.threshold
        case body:
            hurt, badly = body.damage > 0, body.damage >= 3 * body.factor
    return "badly hurt" if badly else "hurt" if hurt else "unhurt"
