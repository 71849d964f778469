"""One trial's play. It runs the usual steps, but looks up any that another trial has run."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from msgspec import Struct

from petard.dice import Dice
from petard.odds.dice.damage import merged_faces
from petard.odds.dice.roll_tree import Trees, TrialRolls
from petard.odds.scene.trial_states import CreatureState, Part, States, StructuresState
from petard.scene.events import Event
from petard.scene.play import Play
from petard.scene.resolution.damage import DamageStep, Dealt
from petard.scene.resolution.falling import FallOn
from petard.scene.resolution.fire import Burn, Scorch, Spread, fill_rooms
from petard.scene.resolution.giving_way import Blast, GiveWay
from petard.scene.resolution.harm import Arrive, Hurt
from petard.scene.resolution.landing import Land, Strike, takes_critical
from petard.scene.resolution.passage import checked_structures, roll_d20s
from petard.scene.resolution.steps import CaughtFire, Step


class _Attack(Struct, eq=False):
    """One attack on one state of the structures, with all that is known before it is rolled."""

    land: Land
    checked: list[str]
    lowest_faces: list[dict[int, int]]
    """For each checked structure, a map from each face of the d20 to the lowest that acts alike."""
    critical: bool
    rolls_damage: bool
    soaked: bool
    damage_key: Hashable
    trees: Trees = {}


class _Result(Struct, eq=False):
    """The result of a step that changes only structures."""

    after: StructuresState
    changed: list[str]
    steps: Sequence[Step]
    by_damage: dict[Dealt | None, Sequence[Step]] = {}
    """The same steps for each damage roll."""

    def steps_for(self, dealt: Dealt | None) -> Sequence[Step]:
        if (steps := self.by_damage.get(dealt)) is None:
            steps = self.by_damage[dealt] = [
                step.with_roll(dealt) if dealt and isinstance(step, DamageStep) else step
                for step in self.steps
            ]
        return steps


class TrialPlay(Play):
    """A play that shares its work through `States`, and skips what cannot change a fate."""

    watched = False

    def __init__(self, states: States, rolls: TrialRolls, last_round: int) -> None:
        start = states.start
        super().__init__(start.scene, Dice(rolls))
        self.relations, self._occupants = start.relations, start.occupied
        self.states, self.rolls, self.last_round = states, rolls, last_round
        self.creatures: dict[str, CreatureState] = {}
        """The state of each creature that has been changed."""
        self.zones: dict[str, None] = {}
        """The zones that have been changed."""
        self.downed: list[str] = []
        """The creatures that have gone down, in order."""
        self._structures = states.first_structures
        self._edited: list[str] = []
        self._failed: frozenset[str] = frozenset()
        self._burning = states.burning_rooms
        self._aims: dict[str, Hashable] = {}
        self._fallout: set[str] = set()

    def structures(self) -> StructuresState:
        """Return the state that the structures are in."""
        state = self._structures
        if self.scene.structures is not state.structures:
            self._enter(self.states.structures(self.scene, (*state.changed, *self._edited)))
        return self._structures

    def aim_key(self) -> Hashable:
        """Return a value that is equal in any two trials in which an attack catches the same."""
        return self.structures().aim, self._failed, frozenset(self._aims.items())

    def tell(self, *events: Event) -> None:
        self.events += events
        for event in events:
            self.states.named.add(event.name)
            if event.fallout:
                self._fallout.add(event.name)

    def put(self, field: str, name: str, thing: Any) -> None:
        if field == "creatures":
            before = self._creature(name)
            fallout = before.fallout or name in self._fallout
            if (after := self.states.creature(name, thing, fallout)) is not before:
                self._move(name, before, after)
        else:
            self.edit(field)[name] = thing
            self.changed.append(name)
        if field == "zones":
            self.zones[name] = None
            if thing.collapse.failed:
                self._failed |= {name}
            if thing.burning is not (name in self._burning):
                self._burning ^= {name}
        elif field == "structures":
            self._edited.append(name)
        self.states.named.add(name)

    def active(self) -> Iterable[str]:
        return *self.states.active_zones, *self.zones, *self.structures().burning

    def next_due(self, zone: str) -> int | None:
        """Return the zone's next turn, but skip debris that could change no one's fate."""
        state = self.scene.zones[zone].collapse
        check, fails = state.next_check, state.fails_in
        if check is None or (fails is not None and fails <= check):
            return fails
        if self.relations.bearing:  # Someone may yet fall into it.
            return check
        buries = fails is not None and fails <= self.last_round
        for name in self.occupied.get(zone, ()):
            each = self.creatures.get(name)
            if not (each and each.settled) or each.creature.aboard:
                return check
            # Only those who stand can be pinned, and burial ends a pin.
            if not (buries or each.down or each.creature.plight.pinned):
                return check
        return fails

    def _creature(self, name: str) -> CreatureState:
        return self.creatures.get(name) or self.states.first_creature(name)

    def _move(self, name: str, before: CreatureState, after: CreatureState) -> None:
        self.creatures[name] = after
        self.edit("creatures")[name] = after.creature
        if after.down is not before.down:
            self.downed.append(name)
        if after.aim != before.aim:
            self._aims[name] = after.aim

    def _enter(self, state: StructuresState) -> None:
        self._structures, self._edited = state, []
        self.set(structures=state.structures)

    def _harm(self, step: Arrive | Hurt) -> Sequence[Step]:
        before = self.creatures.get(step.name) or self.states.first_creature(step.name)
        return () if before.settled else self._on_creature(step, before, before.body)

    def _fall_on(self, step: FallOn) -> Sequence[Step]:
        if step.name in self.relations.riders:
            return step.run(self)
        before = self.creatures.get(step.name) or self.states.first_creature(step.name)
        return self._on_creature(step, before, before.plight)

    def _scorch(self, step: Scorch) -> Sequence[Step]:
        if (state := self.creatures.get(step.name)) and state.settled:
            return ()
        return step.run(self)

    def _on_creature(
        self, step: Arrive | Hurt | FallOn, before: CreatureState, part: Part
    ) -> Sequence[Step]:
        """Look up a step that depends on only one part of a creature, and changes only that."""
        new, steps = self.rolls.recall(part.steps, step, self._run_on_creature, step)
        if new is not part and self.creatures.get(step.name, before) is before:
            after = before.with_part.get(new) or self.states.with_part(step.name, before, new)
            self._move(step.name, before, after)
        return steps

    def _run_on_creature(self, step: Arrive | Hurt | FallOn) -> tuple[Part, Sequence[Step]]:
        steps, after = step.run(self), self._creature(step.name)
        return after.plight if isinstance(step, FallOn) else after.body, steps

    def _fire(self, step: Burn | Spread | CaughtFire) -> Sequence[Step]:
        """Look up a step that depends only on the structures, and on which zones burn or stand."""
        key = step, self._failed, self._burning
        return self._apply(self.rolls.recall(self.structures().steps, key, self._run, step)).steps

    def _run(self, step: Step) -> _Result:
        changes, steps = len(self.changed), list[Step]()
        for later in fill_rooms(self, step.names) if type(step) is CaughtFire else step.run(self):
            steps += later.run(self) if isinstance(later, GiveWay) else [later]
        self.states.size += len(steps)
        return _Result(self.structures(), self.changed[changes:], steps)

    def _apply(self, result: _Result) -> _Result:
        if result.after is not self._structures:
            self._enter(result.after)
            self.changed += result.changed
        return result

    def _land(self, land: Land) -> Sequence[Step]:
        """Do as `Land` and its `Strike` do, with the d20s and the damage looked up apart."""
        if land.built and land.ready(self.scene) is not self.scene:
            return land.run(self)
        state, recall = self.structures(), self.rolls.recall
        key = land.name, land.by_itself, land.reach, self._failed
        attack = state.steps.get(key) or state.steps.setdefault(key, self._prepare(land))
        faces = recall(attack.trees, "d20s", self._roll_d20s, attack) if attack.checked else ()
        dealt, blast, blows = recall(self.states.trees, attack.damage_key, self._damage, attack)
        # Unless a structure soaks damage, one strike serves for every damage roll.
        case = faces, blows, attack.soaked and dealt
        struck = recall(attack.trees, case, self._strike, attack, faces, dealt, blast)
        return self._apply(struck).steps_for(dealt)

    def _prepare(self, land: Land) -> _Attack:
        scene, reach, trees = self.scene, land.reach, self.states.trees
        checked = checked_structures(scene, land.attack, reach.targets)
        lowest = []
        for strength in (scene.structures[name].strength for name in checked):
            if (key := (land.name, land.by_itself, strength)) not in trees:
                trees[key] = merged_faces([strength.d20_results(land.attack, scene.rules)])
            lowest.append(trees[key])
        critical, rolls = takes_critical(scene, reach.targets), land.rolls_damage(scene)
        zones = tuple(filter(scene.takes_points, reach.zones))
        damage_key = land.name, land.by_itself, zones, reach.zone_wide, critical, rolls
        self.states.size += len(reach.targets)
        return _Attack(land, checked, lowest, critical, rolls, any(land.soaking(scene)), damage_key)

    def _roll_d20s(self, attack: _Attack) -> tuple[int, ...]:
        faces = roll_d20s(self.scene, attack.checked, attack.land.dice(self)).values()
        return tuple(map(dict.__getitem__, attack.lowest_faces, faces))

    def _damage(self, attack: _Attack) -> tuple[Dealt | None, Blast, Hashable]:
        dealt = attack.land.damage(self, attack.critical) if attack.rolls_damage else None
        blast = attack.land.blast(self.scene, dealt)
        return dealt, blast, tuple((zone, blow.dice) for zone, blow in blast.blows.items())

    def _strike(
        self, attack: _Attack, faces: tuple[int, ...], dealt: Dealt | None, blast: Blast
    ) -> _Result:
        land, by_name = attack.land, dict(zip(attack.checked, faces, strict=True))
        return self._run(Strike(land.attack, land.reach.targets, by_name, dealt, blast))

    shortcuts: ClassVar[Mapping[type, Callable[[Any, Any], Sequence[Any]]]] = {
        Land: _land,
        Arrive: _harm,
        Hurt: _harm,
        FallOn: _fall_on,
        Scorch: _scorch,
        Burn: _fire,
        Spread: _fire,
        CaughtFire: _fire,
    }
