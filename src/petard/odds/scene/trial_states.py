"""The states that trials reach. Equal states are one object, which holds what follows from it."""

from collections.abc import Hashable, Iterable
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace

from petard.odds.dice.roll_tree import Trees
from petard.odds.scene.outcomes import fate
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.things import Creature, Structure

Finding = tuple[str, str, Hashable]
"""One result of a trial: what was found, such as "fate", the thing's name, and a value."""

_STRUCTURES_PER_ENTRY = 8
"""A dict of this many structures takes about as much memory as one entry of a tree."""


class Part(Struct, eq=False):
    """The fields of a creature that some steps read and change, and the results of those steps."""

    fields: dict[str, Any]
    fallout: bool | None
    """Whether it has taken Fallout, if those steps can change that."""
    steps: Trees = {}


class CreatureState(Struct, eq=False):
    """One creature at some point in a trial."""

    creature: Creature
    fallout: bool
    finding: Finding
    down: bool
    settled: bool
    """No further damage could change its fate, or reach anyone through it."""
    aim: Hashable
    """Everything about it that can change what an attack catches."""
    body: Part
    plight: Part
    with_part: dict[Part, "CreatureState"] = {}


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

    def __init__(self, start: Play, single_target: bool) -> None:
        self.start = start
        """A play that stays at the first scene, with its relations and occupants."""
        self._single_target = single_target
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
        self.first_creatures: dict[str, CreatureState] = {}
        self._structures: dict[Hashable, StructuresState] = {frozenset(): self.first_structures}
        self._creatures: dict[Hashable, CreatureState] = {}
        self._parts: dict[Hashable, Part] = {}

    def first_creature(self, name: str) -> CreatureState:
        """Return the state in which a creature starts."""
        if name not in self.first_creatures:
            self.first_creatures[name] = self.creature(name, self.start.scene.creatures[name])
        return self.first_creatures[name]

    def creature(self, name: str, creature: Creature, fallout: bool = False) -> CreatureState:
        """Return the state of a creature that has these values."""
        # Bodies hold dicts, so they cannot be keys as they are.
        body_key = name, fallout, msgpack.encode(creature.body), creature.armor
        key = (
            body_key,
            creature.plight,
            creature.zone,
            creature.at,
            creature.storey,
            creature.behind,
        )
        if state := self._creatures.get(key):
            return state
        before, body, condition = self.start.scene.creatures[name], creature.body, creature.state
        down = condition != "standing"
        settled = (
            (down or not body.downed_by_damage)
            and (fallout if body.has_potentials else body != before.body)
            and name not in self.start.relations.riders
        )
        # An area catches those who are down too, but a shot at a group picks one who stands.
        matters = self._single_target or condition in ("dead", "away")
        aim = matters and condition, creature.zone, creature.at
        finding = "fate", name, fate(before, creature, fallout)
        body_part = Part({"body": body, "armor": creature.armor}, fallout)
        plight_part = Part({"plight": creature.plight}, None)
        state = self._creatures[key] = CreatureState(
            creature,
            fallout,
            finding,
            down,
            settled,
            aim,
            self._parts.setdefault(body_key, body_part),
            self._parts.setdefault((name, down, creature.plight), plight_part),
        )
        self.size += 4
        return state

    def with_part(self, name: str, state: CreatureState, part: Part) -> CreatureState:
        """Return a creature's state with one part replaced, and remember that."""
        fallout = state.fallout if part.fallout is None else part.fallout
        after = self.creature(name, replace(state.creature, **part.fields), fallout)
        state.with_part[part] = after
        return after

    def structures(self, scene: Scene, edited: Iterable[str]) -> StructuresState:
        """Return the state of a scene's structures, of which only those `edited` can differ."""
        first, now = self.start.scene.structures, scene.structures
        built = now.keys() - first.keys() if len(now) > len(first) else ()
        changed = {name: now[name] for name in (*edited, *built) if now[name] != first.get(name)}
        key = frozenset(changed.items())
        if state := self._structures.get(key):
            return state
        old = {name: each for name, each in changed.items() if name in first}
        state = self._structures[key] = StructuresState(
            now,
            tuple(changed),
            [("fate", name, fate(first[name], each, False)) for name, each in old.items()],
            frozenset(name for name, each in old.items() if not each.standing),
            [name for name in {*self._first_burning, *changed} if now[name].burning],
            frozenset(
                (name, _aim(each))
                for name, each in changed.items()
                if name not in first or _aim(each) != _aim(first[name])
            ),
        )
        self.size += len(changed) + len(now) // _STRUCTURES_PER_ENTRY
        return state


def _aim(structure: Structure) -> Hashable:
    return structure.strength.times_given_way, structure.zones
