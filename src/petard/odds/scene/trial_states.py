"""The states that trials reach. Equal states are one object, which holds what follows from it."""

from collections.abc import Hashable, Iterable

from msgspec import Struct, msgpack

from petard.odds.dice.roll_tree import Trees
from petard.odds.scene.outcomes import fate, likeness
from petard.rules.resistance import Layer
from petard.scene.attacks import Attack
from petard.scene.kinds import AnyBody
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.things import Creature, Structure

Finding = tuple[str, str, Hashable]
"""One result of a trial: what was found, such as "fate", the thing's name, and a value."""

_STRUCTURES_PER_ENTRY = 8
"""A dict of this many structures takes about as much memory as one entry of a tree."""


class BodyState(Struct, eq=False):
    """A creature's body and armor at some point in a trial. Like creatures share it."""

    body: AnyBody
    armor: tuple[Layer, ...]
    likeness: Hashable
    """Equal for creatures that start alike."""
    fallout: bool
    down: bool
    settled: bool
    """No further damage could change the creature's fate, or reach anyone through it."""
    aim: Hashable
    """Everything about it that can change what an attack catches."""
    steps: Trees = {}


class StructuresState(Struct, eq=False):
    """All of the structures at some point in a trial. Trials share its dict, and never edit it."""

    structures: dict[str, Structure]
    changed: tuple[str, ...] = ()
    findings: list[Finding] = []
    razed: frozenset[str] = frozenset()
    burning: list[str] = []
    aim: Hashable = frozenset()
    """Everything about them that can change what an attack catches."""
    steps: Trees = {}


class States:
    """All that the trials of one simulation share."""

    def __init__(self, start: Play, attack: Attack | None) -> None:
        self.start = start
        """A play that stays at the first scene, with its relations and occupants."""
        self._single_target = attack is not None and not attack.area
        self._spreads = attack is not None and bool(attack.spreads)
        self.has_floors = bool(start.relations.bearing)
        """Whether any zone rests on another."""
        self.falls_change_aim = self.has_floors or bool(attack and attack.overhead)
        self.size = 0
        """A rough count of the entries that are held here."""
        self.named: set[str] = set()
        """Everything that any trial has touched."""
        self.trees: Trees = {}
        scene, active = start.scene, list(start.active())
        self.active_zones = [name for name in active if name in scene.zones]
        self.burning_rooms = frozenset(n for n in self.active_zones if scene.zones[n].burning)
        self._first_burning = [name for name in active if name in scene.structures]
        self.first_structures = StructuresState(scene.structures, burning=self._first_burning)
        self._first_bodies: dict[str, BodyState] = {}
        self._structures: dict[Hashable, StructuresState] = {frozenset(): self.first_structures}
        self._bodies: dict[Hashable, BodyState] = {}
        self._aims: dict[Hashable, Hashable] = {}

    def first_body(self, name: str) -> BodyState:
        """Return the state in which a creature's body starts."""
        if name not in self._first_bodies:
            creature = self.start.scene.creatures[name]
            alike = name if name in self.start.relations.riders else likeness(creature)
            self._first_bodies[name] = self.body(name, creature, alike, False)
        return self._first_bodies[name]

    def body(self, name: str, creature: Creature, alike: Hashable, fallout: bool) -> BodyState:
        """Return the state of a creature's body, given the `likeness` that it started with."""
        body, condition = creature.body, creature.state
        # Bodies hold dicts, so they cannot be keys as they are.
        key = alike, fallout, msgpack.encode(body), creature.armor
        if state := self._bodies.get(key):
            return state
        down = condition != "standing"
        settled = (
            (down or not body.downed_by_damage)
            and (fallout if body.has_potentials else body != self.start.scene.creatures[name].body)
            and name not in self.start.relations.riders
        )
        # An area catches those who are down too, but a shot at a group picks one who stands.
        aim = (self._single_target or condition in ("dead", "away")) and condition
        state = BodyState(body, creature.armor, alike, fallout, down, settled, aim)
        self._bodies[key] = state
        self.size += 2
        return state

    def structures(self, scene: Scene, edited: Iterable[str]) -> StructuresState:
        """Return the state of a scene's structures, of which only those `edited` can differ."""
        first, now = self.start.scene.structures, scene.structures
        built = now.keys() - first.keys() if len(now) > len(first) else ()
        changed = {name: now[name] for name in (*edited, *built) if now[name] != first.get(name)}
        key = frozenset(changed.items())
        if state := self._structures.get(key):
            return state
        aim = frozenset(
            (name, self._aim(each))
            for name, each in changed.items()
            if name not in first or self._aim(each) != self._aim(first[name])
        )
        old = {name: each for name, each in changed.items() if name in first}
        state = self._structures[key] = StructuresState(
            now,
            tuple(changed),
            [("fate", name, fate(first[name], each, False)) for name, each in old.items()],
            frozenset(name for name, each in old.items() if not each.standing),
            [name for name in {*self._first_burning, *changed} if now[name].burning],
            self._aims.setdefault(aim, aim),
        )
        self.size += len(changed) + len(now) // _STRUCTURES_PER_ENTRY
        return state

    def _aim(self, structure: Structure) -> Hashable:
        # A breach matters only in a roof, or to an area that spreads through it.
        breached = (self._spreads or structure.roof) and structure.strength.times_given_way > 0
        return structure.standing, breached, structure.zones
