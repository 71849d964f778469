"""Time passing: fire first, then each zone's strike or failure."""

from msgspec.structs import replace

from petard.parsing.refusals import Refused
from petard.rules import collapse, ruin
from petard.rules.resistance import Damage
from petard.scene.duration import PHASE, phase_end
from petard.scene.events import (
    AirRanOut,
    ClockStopped,
    DebrisFell,
    PhaseEnded,
    SectionChanged,
    TimePassed,
    ZoneFell,
)
from petard.scene.play import Play
from petard.scene.resolution.chain import harm_creature
from petard.scene.resolution.giving_way import give_way
from petard.scene.resolution.harm import Harm
from petard.scene.scene import Scene

MOST_EVENTS = 50_000


def advance(play: Play, rounds: int, through: bool = False) -> bool:
    """Let time pass, and say whether it all did.

    Without `through`, it ends with the first round in which anything falls on anyone.
    """
    start, told = play.scene.round, len(play.events)
    end = start + rounds
    due = _due(play.scene)
    while play.scene.round < end:
        if len(play.events) - told > MOST_EVENTS:
            raise Refused(f"over {MOST_EVENTS:,} things would happen in that time. Wait in parts.")
        play.set(round=_next_busy_round(play.scene, min([end, *due.values()])))
        if play.scene.round % PHASE == 0:
            _burn(play)
            due = _due(play.scene)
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
                come_down(play, name, fall)
        if (round := play.scene.zones[name].collapse.due) is None:
            del due[name]
        else:
            due[name] = round
    return alarming


def come_down(play: Play, zone: str, fall: collapse.Fall) -> None:
    """Drop debris, or the whole zone, on everyone in it."""
    zone_state, rules = play.scene.zones[zone].collapse, play.rules.collapse
    play.tell(ZoneFell(zone, fall, play.scene.round, zone_state.air_ends))
    for name in play.scene.occupants(zone):
        creature = play.scene.creatures[name]
        dex, victim = creature.dex_score(rules), creature.victim
        debris = collapse.fall_on(fall, victim, dex, zone_state.weight, play.dice(name), rules)
        play.tell(DebrisFell(name, debris, victim))
        play.change("creatures", name, plight=collapse.after_fall(creature.plight, debris, victim))
        harm_creature(play, name, Harm(Damage(debris.damage), debris.drive, "bludgeoning"))


def buried_in(scene: Scene, zone: str) -> tuple[str, ...]:
    return tuple(name for name in scene.occupants(zone) if scene.creatures[name].plight.buried)


def _occupied(scene: Scene, zone: str) -> bool:
    # Players see the round, so a clock that stopped for a secret creature would give it away.
    alive = {name for name in scene.occupants(zone) if scene.creatures[name].state != "dead"}
    return bool(alive and alive - scene.secrets())


def _next_busy_round(scene: Scene, latest: int) -> int:
    fire_due = phase_end(scene.round)
    if fire_due < latest and any(each.burning for each in scene.structures.values()):
        return fire_due
    return max(scene.round + 1, latest)


def _burn(play: Play) -> None:
    burnt, events = {}, []
    for name, structure in play.scene.structures.items():
        if isinstance(section := structure.strength, ruin.Section) and section.burning:
            after = ruin.burn(section)
            burnt[name] = replace(structure, strength=after)
            events.append(SectionChanged(name, "fire", section, after))
    if burnt:
        play.tell(PhaseEnded("", play.scene.round), *events)
        give_way(play, burnt)


def _run_out_of_air(play: Play, zone: str) -> None:
    play.change(
        "zones",
        zone,
        collapse=replace(play.scene.zones[zone].collapse, air_ends=None, airless=True),
    )
    play.tell(AirRanOut(zone, play.scene.round, buried_in(play.scene, zone)))
