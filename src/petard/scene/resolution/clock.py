"""Time passing. Each round starts with fire, and then comes each zone's strike or failure."""

from collections.abc import Iterable

from msgspec.structs import replace

from petard.parsing.refusals import Refused
from petard.rules import collapse
from petard.scene.duration import next_multiple
from petard.scene.events import (
    AirRanOut,
    ClockStopped,
    Event,
    Fell,
    ObjectFell,
    SeenThrough,
    TimePassed,
)
from petard.scene.play import Play
from petard.scene.resolution.falling import DropDebris, Fail
from petard.scene.resolution.fire import Burn, Scorch, Spread, can_spread, in_the_flames
from petard.scene.resolution.queue import MOST_EVENTS, resolve
from petard.scene.resolution.steps import Step
from petard.scene.resolution.upkeep import keep_up
from petard.scene.visibility import sees_creature

_NEVER = 10**15
_CHANGES_SIGHT = Fell, ObjectFell, SeenThrough


def advance(play: Play, rounds: int, through: bool = False) -> bool:
    """Let some rounds pass, and return whether they all did.

    Without `through`, it stops after the first round in which something happens to a creature.
    """
    start, told = play.scene.round, len(play.events)
    now, end, agenda = start, start + rounds, _Agenda(play)
    play.tell(passed := TimePassed("", start, end, play.rules.collapse.minute))
    while (now := agenda.next_busy_round(now)) <= end:
        if (before := len(play.events)) > MOST_EVENTS // 2:
            raise Refused(
                f"over {MOST_EVENTS // 2:,} things would happen in that time. Wait in parts."
            )
        agenda.play_round(now)
        if play.watched and any(isinstance(e, _CHANGES_SIGHT) for e in play.events[before:]):
            play.start_span(before)
        if not through and _stops_the_wait(play, play.events[before:]):
            break
    play.set(round=min(now, end))
    if play.scene.round < end:
        play.events[told] = replace(passed, after=play.scene.round)
        play.tell(ClockStopped("", end - play.scene.round, play.rules.collapse.minute))
    return play.scene.round == end


def let_fall(play: Play, zones: Iterable[str]) -> None:
    """Bring down the zones that are bound to fall, in order, with any that their falls doom.

    Nothing else happens in that time, so no debris falls first and no fire spreads.
    """
    candidates = set(zones)
    while due := {
        name: round
        for name in candidates
        if (round := play.scene.zones[name].collapse.fails_in) and play.scene.takes_points(name)
    }:
        first = min(due, key=lambda name: (due[name], play.relations.order[name]))
        changes = len(play.changed)
        play.set(round=max(play.scene.round, due[first]))
        resolve(play, Fail(first))
        candidates.update(name for name in play.changed[changes:] if name in play.scene.zones)


class _Agenda:
    """Tracks what burns or shakes, so that a wait can ignore the rest and skip quiet rounds."""

    def __init__(self, play: Play) -> None:
        self.play = play
        self.due: dict[str, int] = {}
        """The round of each zone's next turn."""
        self.fires: dict[str, int] = {}
        """The structures that burn, each with the rounds between the harms of its fire."""
        self.contained: set[str] = set()
        """The burning structures that have nothing left to set alight."""
        self.rooms: dict[str, None] = {}
        """The rooms on fire."""
        self.holes: set[str] = set()
        """The structures that are known to have given way, which may open a way or a view."""
        self._note(play.active())

    def next_busy_round(self, now: int) -> int:
        """Return the first round after `now` in which anything can happen."""
        first = min(self.due.values()) if self.due else _NEVER
        if self.fires or self.rooms:
            play = self.play
            if self._in_the_flames():
                return now + 1
            spreading = self.rooms or play.rules.buildings.fire_spreads
            periods = {*self.fires.values(), *[play.rules.collapse.minute] * bool(spreading)}
            first = min(first, *[next_multiple(now, every) for every in periods])
        return first if first > now else now + 1

    def play_round(self, now: int) -> None:
        play = self.play
        play.set(round=now)
        holes, relations = len(self.holes), play.relations
        if self.fires or self.rooms:
            self._fire(now)
        due = [name for name, round in self.due.items() if round <= now]
        failed = False
        for name in self._in_order(due) if due[1:] else due:
            # An earlier zone's fall may have brought this one down, or changed its clock.
            if self.due.get(name, now + 1) <= now:
                failed |= self._play_zone(name, now)
        if (failed or len(self.holes) > holes) and (play.watched or relations.riders):
            changes = len(play.changed)
            keep_up(play)
            self._note(play.changed[changes:])
        if play.relations is not relations:  # A fallen object may be in reach of a fire.
            self.contained.clear()

    def _fire(self, now: int) -> None:
        play = self.play
        if now % play.rules.collapse.minute == 0:
            if names := [name for name, every in self.fires.items() if now % every == 0]:
                self._resolve(Burn(self._in_order(names)))
            self.contained.update(
                n for n in self.fires.keys() - self.contained if not can_spread(play, n)
            )
            sparks = self._in_order(self.fires.keys() - self.contained)
            self._resolve(Spread(sparks, self._in_order(self.rooms)))
        self._resolve(*map(Scorch, self._in_the_flames()))

    def _in_the_flames(self) -> list[str]:
        play = self.play
        rooms = self._in_order(self.rooms.keys() & play.occupied) if self.rooms else ()
        return [name for room in rooms for name in in_the_flames(play, room)]

    def _play_zone(self, name: str, now: int) -> bool:
        """Give a zone its turn, and return whether it failed."""
        play, state = self.play, self.play.scene.zones[name].collapse
        changes = len(play.changed)
        if state.air_ends is not None and state.air_ends <= now:
            state = replace(state, air_ends=None, airless=True)
            play.change("zones", name, collapse=state)
            play.tell(AirRanOut(name, now, _short_of_air(play, name)))
        fails = state.fails_by(now)
        if fails:
            resolve(play, Fail(name))
        elif not state.failed:
            after, strike = collapse.start_round(state, now, play.dice(name), play.rules.collapse)
            play.change("zones", name, collapse=after)
            if strike:
                resolve(play, DropDebris(name))
        self._note(play.changed[changes:] or [name])
        return fails

    def _resolve(self, *steps: Step) -> None:
        changes = len(self.play.changed)
        resolve(self.play, *steps)
        if len(self.play.changed) > changes:
            self._note(self.play.changed[changes:])

    def _note(self, names: Iterable[str]) -> None:
        """Bring the agenda up to date for some zones and structures. Other names are ignored."""
        play, scene = self.play, self.play.scene
        for name in names:
            if zone := scene.zones.get(name):
                if (round := play.next_due(name)) is not None and scene.can_collapse(name):
                    self.due[name] = round
                else:
                    self.due.pop(name, None)
                if zone.burning:
                    self.rooms[name] = None
                elif self.rooms:
                    self.rooms.pop(name, None)
            elif structure := scene.structures.get(name):
                if (strength := structure.strength).alight:
                    self.fires[name] = strength.burns_every(scene.rules)
                else:
                    self.fires.pop(name, None)
                if strength.times_given_way:
                    self.holes.add(name)

    def _in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        # The order must not depend on when they were noted, or a long wait would differ from
        # the same rounds played one by one.
        some = tuple(names)
        return tuple(sorted(some, key=self.play.relations.order.__getitem__)) if some[1:] else some


def buried_in(play: Play, zone: str) -> tuple[str, ...]:
    """Return the creatures that are buried in a zone."""
    return tuple(name for name in play.occupants(zone) if play.scene.creatures[name].plight.buried)


def _short_of_air(play: Play, zone: str) -> tuple[str, ...]:
    return tuple(play.occupants(zone)) if play.scene.zones[zone].cut_off else buried_in(play, zone)


def _stops_the_wait(play: Play, events: Iterable[Event]) -> bool:
    """Return whether any of these events should stop a wait."""

    def is_watched(name: str) -> bool:
        creature = play.scene.creatures.get(name)
        # Players see the round, so a clock that stopped for a secret creature would give it away.
        if creature and creature.state != "dead" and sees_creature(play.scene, name):
            return True
        return any(map(is_watched, play.relations.riders.get(name, ())))

    return any(event.stops_clock and is_watched(event.name) for event in events)
