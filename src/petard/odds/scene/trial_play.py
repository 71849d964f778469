"""One trial's play. It runs the usual steps, but looks up any that another trial has run."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.odds.dice.damage import merged_faces
from petard.odds.dice.roll_tree import Trees, TrialRolls
from petard.odds.scene.trial_states import BodyState, States, StructuresState
from petard.rules.collapse import Plight
from petard.scene.events import Event
from petard.scene.play import Play
from petard.scene.resolution.damage import DamageStep, Dealt
from petard.scene.resolution.falling import DropDebris, FallOn
from petard.scene.resolution.fire import Burn, Spread, fill_rooms
from petard.scene.resolution.giving_way import Blast, GiveWay
from petard.scene.resolution.harm import Arrive, Hurt
from petard.scene.resolution.landing import Land, Strike, takes_critical
from petard.scene.resolution.passage import checked_structures, roll_d20s
from petard.scene.resolution.steps import CaughtFire, Step
from petard.scene.things import Creature

_ALL_BUT_THE_NAME = {
    kind: attrgetter(*(field for field in kind.__struct_fields__ if field != "name"))
    for kind in (Arrive, Hurt)
}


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
    """The same steps for each of an attack's damage rolls."""


class TrialPlay(Play):
    """A play that shares its work through `States`, and skips what cannot change a fate.

    Each of its `shortcuts` looks a step up by a key, which must hold all that the step reads.
    """

    watched = False

    def __init__(self, states: States, rolls: TrialRolls, last_round: int) -> None:
        start = states.start
        super().__init__(start.scene, Dice(rolls))
        self.relations, self._occupants = start.relations, start.occupied
        self.states, self.rolls, self.last_round = states, rolls, last_round
        self.bodies: dict[str, BodyState] = {}
        """The state of the body of each creature that has been reached."""
        self.zones: dict[str, None] = {}
        """The zones that have been changed."""
        self.downed: list[str] = []
        """The creatures that have gone down, in order."""
        self._structures = states.first_structures
        self._edited: list[str] = []
        self._failed: frozenset[str] = frozenset()
        self._burning = states.burning_rooms
        self._aims: dict[Hashable, Hashable] = {}
        self._fallout: set[str] = set()

    def structures(self) -> StructuresState:
        """Return the state that the structures are in."""
        if self.scene.structures is not self._structures.structures:
            edited = *self._structures.changed, *self._edited
            self._enter(self.states.structures(self.scene, edited))
        return self._structures

    def aim_key(self) -> Hashable:
        """Return a value that is equal in any two trials in which an attack catches the same."""
        failed = self.states.falls_change_aim and self._failed
        return self.structures().aim, failed, frozenset(self._aims.items()) if self._aims else ()

    def dice(self, name: str = "") -> Dice:
        return Dice(self.rolls, name)

    def tell(self, *events: Event) -> None:
        self.events += events
        for event in events:
            self.states.named.add(event.name)
            if event.fallout:
                self._fallout.add(event.name)

    def put(self, field: str, name: str, thing: Any) -> None:
        self.states.named.add(name)
        if field == "creatures":
            self._put_creature(name, thing)
            return
        self.edit(field)[name] = thing
        self.changed.append(name)
        if field == "structures":
            self._edited.append(name)
        elif field == "zones":
            self.zones[name] = None
            if thing.collapse.failed:
                self._failed |= {name}
            if thing.burning is not (name in self._burning):
                self._burning ^= {name}

    def active(self) -> Iterable[str]:
        return *self.states.active_zones, *self.zones, *self.structures().burning

    def next_due(self, zone: str) -> int | None:
        """Return the zone's next turn, but skip debris that could change no one's fate."""
        state = self.scene.zones[zone].collapse
        check, fails = state.next_check, state.fails_in
        if check is None or (fails is not None and fails <= check):
            return fails
        if self.states.has_floors:  # Someone may yet fall into it.
            return check
        for name in self.occupied.get(zone, ()):
            if self._debris_matters(name, fails):
                return check
        return fails

    def beyond_harm(self, name: str) -> bool:
        # Harm to a rider strikes its vehicle first.
        state = self.bodies.get(name)
        return state is not None and state.settled and not self.scene.creatures[name].aboard

    def _debris_matters(self, name: str, fails: int | None) -> bool:
        """Return whether debris could change the fate of a creature in a zone that `fails` then."""
        if not self.beyond_harm(name):
            return True
        # Only a standing creature can be pinned, and burial ends a pin.
        buried_later = fails is not None and fails <= self.last_round
        pinned = self.scene.creatures[name].plight.pinned
        return not (buried_later or pinned or self.bodies[name].down)

    def _put_creature(self, name: str, now: Creature) -> None:
        creatures, before = self.edit("creatures"), self._body(name)
        was, creatures[name] = creatures[name], now
        if now.zone != was.zone or now.at != was.at:
            self._aims[name, "place"] = now.zone, now.at
        fallout = before.fallout or name in self._fallout
        if now.body is not was.body or now.armor is not was.armor or fallout != before.fallout:
            self._note_body(name, before, self.states.body(name, now, before.likeness, fallout))

    def _body(self, name: str) -> BodyState:
        if name not in self.bodies:
            self.bodies[name] = self.states.first_body(name)
            self.states.named.add(name)
        return self.bodies[name]

    def _note_body(self, name: str, before: BodyState, after: BodyState) -> None:
        self.bodies[name] = after
        if after.down is not before.down:
            self.downed.append(name)
        if after.aim != before.aim:
            self._aims[name] = after.aim

    def _enter(self, state: StructuresState) -> None:
        self._structures, self._edited = state, []
        self.set(structures=state.structures)

    def _harm(self, step: Arrive | Hurt) -> Sequence[Step]:
        """Look up a step that reads and changes only one creature's body and armor."""
        name = step.name
        before = self.bodies.get(name) or self._body(name)
        if before.settled:
            return ()
        key = _ALL_BUT_THE_NAME[type(step)](step)
        after, steps = self.rolls.recall(before.steps, key, self._run_harm, step)
        if after is not self.bodies[name]:
            creatures = self.edit("creatures")
            creatures[name] = replace(creatures[name], body=after.body, armor=after.armor)
            self._note_body(name, before, after)
        return steps

    def _run_harm(self, step: Arrive | Hurt) -> tuple[BodyState, Sequence[Step]]:
        steps = step.run(self)
        return self.bodies[step.name], steps

    def _fall_on(self, step: FallOn) -> Sequence[Step]:
        """Look up debris, which changes only the plight of a creature that has no riders."""
        name = step.name
        if name in self.relations.riders:
            return step.run(self)
        creature = self.scene.creatures[name]
        key = step, creature.plight, (self.bodies.get(name) or self._body(name)).down
        plight, steps = self.rolls.recall(self.states.trees, key, self._run_fall, step)
        if plight != creature.plight:
            self.edit("creatures")[name] = replace(creature, plight=plight)
        return steps

    def _run_fall(self, step: FallOn) -> tuple[Plight, Sequence[Step]]:
        steps = step.run(self)
        return self.scene.creatures[step.name].plight, steps

    def _drop_debris(self, step: DropDebris) -> Sequence[Step]:
        falls, fails = step.run(self), self.scene.zones[step.zone].collapse.fails_in
        if self.states.has_floors:
            return falls
        return [f for f in falls if type(f) is not FallOn or self._debris_matters(f.name, fails)]

    def _fire(self, step: Burn | Spread | CaughtFire) -> Sequence[Step]:
        """Look up a step that depends only on the structures, and on which zones burn or stand."""
        key = step, self._failed, self._burning
        return self._apply(self.rolls.recall(self.structures().steps, key, self._run, step)).steps

    def _run(self, step: Step) -> _Result:
        """Run a step on the structures, and also its `GiveWay`, which depends on no more."""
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
        if (steps := self._apply(struck).by_damage.get(dealt)) is None:
            steps = struck.by_damage[dealt] = [
                step.with_roll(dealt) if dealt and isinstance(step, DamageStep) else step
                for step in struck.steps
            ]
            self.states.size += len(steps)
        return steps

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
        dice = land.name, land.by_itself, land.doubled
        damage_key = *dice, zones, reach.zone_wide, critical, rolls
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
        DropDebris: _drop_debris,
        Burn: _fire,
        Spread: _fire,
        CaughtFire: _fire,
    }
