"""Time passing: fire first, then each zone's strike or failure."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from petard.parsing.refusals import Refused
from petard.rules import collapse
from petard.rules.resistance import Damage
from petard.scene.duration import PHASE, next_multiple
from petard.scene.events import (
    AirRanOut,
    ClockStopped,
    DebrisFell,
    PhaseEnded,
    TimePassed,
    ZoneFell,
)
from petard.scene.kinds import AnyStrength
from petard.scene.play import Play
from petard.scene.resolution.giving_way import change_structures
from petard.scene.resolution.harm import Harm, hurt
from petard.scene.resolution.steps import Step, resolve
from petard.scene.scene import Scene
from petard.scene.visibility import sees_creature

MOST_EVENTS = 50_000
DEBRIS = (("bludgeoning", 1),)


def advance(play: Play, rounds: int, through: bool = False) -> bool:
    """Let time pass, and say whether it all did.

    Without `through`, it ends with the first round in which anything falls on anyone.
    """
    start, told = play.scene.round, len(play.events)
    end = start + rounds
    due, fires = _due(play.scene), _fires(play.scene, play.scene.structures)
    while play.scene.round < end:
        if len(play.events) - told > MOST_EVENTS:
            raise Refused(f"over {MOST_EVENTS:,} things would happen in that time. Wait in parts.")
        now = play.scene.round
        burns = [next_multiple(now, every) for every in set(fires.values())]
        now = max(now + 1, min([end, *due.values(), *burns]))
        play.set(round=now)
        if now in burns:
            resolve(play, Burn(tuple(name for name, every in fires.items() if now % every == 0)))
            due, fires = _due(play.scene), _fires(play.scene, fires)
        if _shake(play, due, watching=not through):
            break
    play.events.insert(told, TimePassed("", start, play.scene.round))
    if play.scene.round < end:
        play.tell(ClockStopped("", end - play.scene.round))
    return play.scene.round == end


def _due(scene: Scene) -> dict[str, int]:
    """The round in which each zone that is astir next needs a look, in the scene's order."""
    rounds = ((name, zone.collapse.due) for name, zone in scene.zones.items())
    return {name: due for name, due in rounds if due is not None and scene.can_collapse(name)}


def _shake(play: Play, due: dict[str, int], watching: bool) -> bool:
    """Resolve and put off the zones that are `due`. If `watching`, say if one fell on anyone."""
    now, alarming = play.scene.round, False
    for name in [name for name, round in due.items() if round <= now]:
        zone_state = play.scene.zones[name].collapse
        if zone_state.failed:
            _run_out_of_air(play, name)
        else:
            after, fall = collapse.start_round(
                zone_state, now, play.dice(name), play.rules.collapse
            )
            play.change("zones", name, collapse=after)
            if fall:
                alarming = alarming or (watching and _occupied(play.scene, name))
                resolve(play, ComeDown(name, fall))
        if (round := play.scene.zones[name].collapse.due) is None:
            del due[name]
        else:
            due[name] = round
    return alarming


class ComeDown(Step, frozen=True):
    """Drop debris, or the whole zone, on everyone in it."""

    zone: str
    fall: collapse.Fall

    def run(self, play: Play) -> Sequence[Step]:
        scene, state = play.scene, play.scene.zones[self.zone].collapse
        play.tell(ZoneFell(self.zone, self.fall, scene.round, state.air_ends))
        return [FallOn(name, self.fall, state.weight) for name in scene.occupants(self.zone)]


class FallOn(Step, frozen=True):
    """Drop debris of some weight on one creature."""

    name: str
    fall: collapse.Fall
    weight: str

    def run(self, play: Play) -> Sequence[Step]:
        name, creature, rules = self.name, play.scene.creatures[self.name], play.rules.collapse
        dex, victim = creature.dex_score(rules), creature.victim
        debris = collapse.fall_on(self.fall, victim, dex, self.weight, play.dice(name), rules)
        play.tell(DebrisFell(name, debris, victim))
        play.change("creatures", name, plight=collapse.after_fall(creature.plight, debris, victim))
        return hurt(play, name, Harm(Damage(debris.damage), DEBRIS, debris.drive))


class Burn(Step, frozen=True):
    """Let fire harm some structures, all at once."""

    names: tuple[str, ...]

    def run(self, play: Play) -> Sequence[Step]:
        if play.scene.round % PHASE == 0:
            play.tell(PhaseEnded("", play.scene.round))
        burnt: dict[str, AnyStrength] = {}
        for name in self.names:
            dice = play.dice().of(name, "others")
            burnt[name], event = play.scene.structures[name].strength.burnt(name, dice, play.rules)
            play.tell(event)
        return change_structures(play, burnt)


def buried_in(scene: Scene, zone: str) -> tuple[str, ...]:
    return tuple(name for name in scene.occupants(zone) if scene.creatures[name].plight.buried)


def _occupied(scene: Scene, zone: str) -> bool:
    # Players see the round, so a clock that stopped for a secret creature would give it away.
    alive = {name for name in scene.occupants(zone) if scene.creatures[name].state != "dead"}
    return any(sees_creature(scene, name) for name in alive)


def _fires(scene: Scene, among: Iterable[str]) -> dict[str, int]:
    """Return the structures that burn, each with the rounds between the harms of its fire."""
    strengths = ((name, scene.structures[name].strength) for name in among)
    return {name: strength.burns_every for name, strength in strengths if strength.alight}


def _run_out_of_air(play: Play, zone: str) -> None:
    play.change(
        "zones",
        zone,
        collapse=replace(play.scene.zones[zone].collapse, air_ends=None, airless=True),
    )
    play.tell(AirRanOut(zone, play.scene.round, buried_in(play.scene, zone)))
