"""The players' view. Each type here is an allow-list: what is not named cannot leak."""

from itertools import filterfalse
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from petard.geometry.area import Line, Outline
from petard.geometry.lattice import GridType
from petard.scene.kinds.sheet import Health, Look, Sheet
from petard.scene.rules import RULES
from petard.scene.scene import Scene
from petard.scene.storeys import on_storey
from petard.scene.things import Creature, Zone
from petard.scene.visibility import (
    party_storey,
    public_name,
    public_title,
    reached_storeys,
    sees_creature,
    sees_structure,
    sees_zone,
)
from petard.views.cards import CreatureCard, creature_sheet
from petard.views.gm import all_keys
from petard.views.players_map import SectionsInSight, SeenStructure

Floor = Literal["stone", "timber", "ground", "rock", "air", "water"]


class SeenZone(Struct, frozen=True, omit_defaults=True):
    indoor: bool
    shaking: bool
    failed: bool
    outline: Outline | None = None
    floor: Floor | None = None
    storey: int = 0
    burning: bool = False
    cut_off: bool = False
    deck: bool = False

    @property
    def states(self) -> list[str]:
        """The words for its states, such as shaking or on fire."""
        held = {
            "fallen": self.failed,
            "shaking": self.shaking and not self.failed,
            "on fire": self.burning,
            "cut off": self.cut_off,
        }
        return [state for state, holds in held.items() if holds]


class SeenCreature(Struct, frozen=True, omit_defaults=True):
    """A creature in sight. Only the party has a `sheet`, and the fields from `armor` onward."""

    party: bool
    health: Health
    conditions: list[str]
    zone: str | None
    at: tuple[float, float] | None
    size: float
    sheet: Sheet | None = None
    storey: int = 0
    aboard: str | None = None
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

    def card(self) -> CreatureCard:
        """Return it as the terminal and the pages show it."""
        words = self.party, self.health, self.conditions
        return CreatureCard(*words, self.zone, self.at, self.size, self.sheet, self.aboard)


class SeenMap(Struct, frozen=True):
    width: float
    height: float
    grid: float
    walls: dict[Look, list[Line]]
    """The plain, undamaged wall in sight. All the rest is among the structures."""
    grid_type: GridType = "squares"
    grid_offset: tuple[float, float] = (0, 0)


class PlayersView(Struct, frozen=True):
    """It has the map of one `storey`. Zones and creatures elsewhere have no shape or place."""

    title: str
    round: int
    structures: dict[str, SeenStructure]
    zones: dict[str, SeenZone]
    creatures: dict[str, SeenCreature]
    map: SeenMap | None
    storey: int = 0
    storeys: tuple[int, ...] = ()
    """The storeys that the players have reached, lowest first."""
    rounds_per_minute: int = RULES.collapse.minute


WHOLE_ROOF = SeenStructure("wall", "undamaged", False, False, roof=True)
"""An undamaged roof. These are not listed, or the list would show where attacks have landed."""

_NUMBERS = SeenCreature.__struct_fields__[SeenCreature.__struct_fields__.index("armor") :]


def players_view(scene: Scene, storey: int | None = None) -> PlayersView:
    """Return what the players know, with the map of a storey, or else of the party's own."""
    return PlayersViewCache().view(scene, storey)


class PlayersViewCache:
    """Gives the players' view of one scene after another, looking again only at what changed."""

    def __init__(self) -> None:
        self._sights: dict[int, SectionsInSight] = {}

    def view(self, scene: Scene, storey: int | None = None) -> PlayersView:
        """Return the view. For a storey that they have not reached, the party's own is shown."""
        reached = reached_storeys(scene)
        if storey is None or storey not in reached:
            storey = party_storey(scene)
        here = on_storey(scene, storey)
        if not (storey in self._sights and self._sights[storey].follow(here)):
            self._sights[storey] = SectionsInSight(here)
        map, (on_map, walls) = here.map, self._sights[storey].seen()
        named = filterfalse(here.lines.__contains__, here.structures)
        structures = {
            name: seen
            for name in named
            if (seen := seen_structure(scene, name)) and seen != WHOLE_ROOF
        }
        creatures = {
            public: one if name in here.creatures else replace(one, at=None)
            for name in scene.creatures
            if (public := public_name(scene, name)) and (one := seen_creature(scene, name))
        }
        # Sorted by name, because the GM's own order could hint at what is missing.
        return PlayersView(
            public_title(scene),
            scene.round,
            dict(sorted((structures | on_map).items())),
            {name: zone for name in sorted(scene.zones) if (zone := seen_zone(here, name))},
            dict(sorted(creatures.items())),
            SeenMap(*map.size, map.grid, walls, map.grid_type, map.grid_offset) if map else None,
            storey,
            tuple(reached),
            scene.rules.collapse.minute,
        )


def seen_structure(scene: Scene, name: str) -> SeenStructure | None:
    """Return how a structure looks to the players, or None if they cannot see it."""
    structure = scene.structures.get(name)
    if structure is None or not sees_structure(scene, name):
        return None
    if structure.secret:
        return SeenStructure("wall", structure.stage, structure.burning, False)
    state = structure.stage, structure.burning, structure.open
    return SeenStructure(structure.kind, *state, roof=structure.roof)


def seen_label(scene: Scene, name: str) -> str | None:
    """Return what the players call a thing. What is drawn on a map is only "a door" or the like."""
    if name not in scene.lines:
        return public_name(scene, name)
    seen = seen_structure(scene, name)
    return f"{'an' if seen.kind == 'object' else 'a'} {seen.kind}" if seen else None


def seen_zone(scene: Scene, name: str) -> SeenZone | None:
    """Return how a zone looks to the players, or None if it is not revealed."""
    zone = scene.zones.get(name)
    if zone is None or not sees_zone(scene, name):
        return None
    shaking = scene.takes_points(name) and zone.collapse.shakes(scene.round)
    seen = SeenZone(
        zone.kind == "indoor",
        shaking,
        zone.collapse.failed,
        storey=zone.storey,
        burning=zone.burning,
        cut_off=bool(zone.cut_off) and not zone.cut_off_secret,
    )
    if name not in scene.outlines:
        return seen
    return replace(seen, outline=scene.outlines[name], floor=_floor(zone), deck=zone.deck)


def _floor(zone: Zone) -> Floor:
    if zone.kind == "indoor" or zone.deck:
        return "timber" if zone.collapse.supports == "wood" else "stone"
    if zone.kind == "solid":
        return "rock"
    return "air" if zone.open_air else "water" if zone.terrain == "water" else "ground"


def _seen_vehicle(scene: Scene, rider: Creature) -> str | None:
    """Return what the players call a rider's vehicle. They know the name of an object they ride."""
    label = rider.aboard and seen_label(scene, rider.aboard)
    if not (label and rider.aboard and rider.aboard in scene.lines):
        return label
    # Its number would tell them how many more there are.
    return rider.aboard.rstrip("-0123456789") or label if rider.hero else "something"


def seen_creature(scene: Scene, name: str) -> SeenCreature | None:
    """Return how a creature looks to the players, or None if they cannot see it."""
    creature = scene.creatures.get(name)
    if creature is None or not sees_creature(scene, name):
        return None
    known = all_keys(scene, "creature", name) if creature.hero else {}
    numbers: dict[str, Any] = {key: known.get(key) for key in _NUMBERS}
    zone = creature.zone if sees_zone(scene, creature.zone) else None
    return SeenCreature(
        creature.hero,
        creature.health,
        creature.conditions,
        zone,
        creature.at,
        creature.size,
        creature_sheet(creature, scene.rules) if creature.hero else None,
        creature.storey,
        _seen_vehicle(scene, creature),
        **numbers,
    )
